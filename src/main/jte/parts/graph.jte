@import dev.rouse.dashboard.TaskGraph
@import dev.rouse.dashboard.page.Formats
@import dev.rouse.dashboard.page.Links
@import dev.rouse.delivery.api.DeliveryView
@import dev.rouse.json.EnumNames
@import dev.rouse.workflow.api.WorkflowView
@import dev.rouse.workflow.run.TaskState
@import java.util.Map
@param WorkflowView workflow
@param TaskGraph graph
@param Map<String, DeliveryView> deliveries
<div class="graph" tabindex="0" role="group" aria-label="Tasks and what they depend on">
  <svg width="${graph.width()}" height="${graph.height()}">
    <marker id="arrow" markerUnits="userSpaceOnUse" markerWidth="8" markerHeight="8" refX="8" refY="4">
      <path d="M0 0L8 4L0 8z"></path>
    </marker>
    @for(var box : graph.boxes())
      !{var task = workflow.tasks().get(box.task());}
      !{boolean continued = task.continuedFailures() > 0;}
      @if(box.column() > 0)
        <path d="${graph.arrowsTo(box)}" marker-end="url(#arrow)"></path>
      @endif
      <a href="${Links.workflow(workflow.summary().id())}#task-${box.task()}" transform="translate(${box.x()} ${box.y()})"
         class="${continued && task.state() == TaskState.COMPLETED ? "continued" : EnumNames.of(task.state())}">
        <rect width="${graph.boxWidth()}" height="${TaskGraph.BOX_HEIGHT}" rx="9"></rect>
        <text x="12" y="23">${box.task()}</text>
        <text x="12" y="42">
          @if(continued && task.state() == TaskState.COMPLETED)
            ${task.instances() == null ? "" : Formats.number(task.continuedFailures())} failed, continued
          @else
            ${Formats.progress(task, deliveries.get(box.task()))}
          @endif
        </text>
      </a>
    @endfor
  </svg>
</div>
