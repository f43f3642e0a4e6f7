@import dev.rouse.dashboard.TaskGraph
@import dev.rouse.dashboard.page.Formats
@import dev.rouse.dashboard.page.Links
@import dev.rouse.dashboard.page.PageContext
@import dev.rouse.delivery.api.DeliveryView
@import dev.rouse.json.EnumNames
@import dev.rouse.problem.Texts
@import dev.rouse.workflow.api.WorkflowView
@import dev.rouse.workflow.run.TaskState
@import dev.rouse.workflow.run.WorkflowState
@import java.util.Map
@param PageContext context
@param WorkflowView workflow
@param Map<String, DeliveryView> deliveries
@param TaskState state = null
!{var summary = workflow.summary();}
!{var graph = TaskGraph.of(workflow);}
!{var boxes = graph.boxes().stream().filter(box -> state == null || workflow.tasks().get(box.task()).state() == state
    || (state == TaskState.FAILED && workflow.tasks().get(box.task()).continuedFailures() > 0)).toList();}
!{String path = Links.workflow(summary.id());}
@template.parts.layout(context = context, section = "Workflows", title = Formats.name(summary), body = @`
<div class="heading">
  <div>
    <h1>
      ${Formats.name(summary)}
      @template.parts.badge(state = summary.state())
      @template.parts.continued(failures = summary.continuedFailures())
    </h1>
    <p class="sub dotted">
      <span>started by @template.parts.name(agent = summary.from()) @template.parts.time(at = summary.createdAt())</span>
      @if(summary.endedAt() != null)
        <span>ended @template.parts.time(at = summary.endedAt())</span>
      @endif
      @if(workflow.replacedBy() != null)
        <span><a href="${Links.workflow(workflow.replacedBy())}">replaced by a newer one</a></span>
      @endif
      @if(summary.threadKey() != null)
        <span><a href="${Links.thread(summary.threadKey())}">${summary.threadKey()}</a></span>
      @endif
    </p>
  </div>
  @if(summary.state() == WorkflowState.RUNNING)
    @template.parts.post(context = context, action = path + "/cancel", body = @`<button>Cancel</button>`)
  @elseif(summary.state() != WorkflowState.COMPLETED)
    @template.parts.post(context = context, action = path + "/retry", body = @`
      <button class="primary" title="Runs its failed and canceled tasks again">Retry</button>
    `)
  @endif
</div>
@if(!workflow.errors().isEmpty())
  !{var cause = workflow.errors().get(0);}
  <p id="cause" class="callout bad">
    <b>${cause.task() == null ? "The workflow" : cause.task()} failed:</b> ${cause.error()}
    @if(cause.task() != null && deliveries.containsKey(cause.task()))
      <a href="${Links.delivery(deliveries.get(cause.task()).id())}">Open the delivery</a>
    @endif
    <span class="sub">${Formats.word(cause.kind())} · ${cause.errorCode()}</span>
  </p>
@endif
<section class="card">@template.parts.graph(workflow = workflow, graph = graph, deliveries = deliveries)</section>
<section id="tasks" class="card">
  <header>
    <h2>Tasks</h2>
    @template.parts.taskStates(state = state, link = each -> Links.to(path, "state", EnumNames.ofNullable(each)) + "#tasks")
  </header>
  <table>
    <thead><tr><th>Task</th><th>State</th><th>Last error and result</th><th><span class="unseen">More</span></th></tr></thead>
    <tbody>
    @for(var box : boxes)
      !{var task = workflow.tasks().get(box.task());}
      !{var telling = deliveries.get(box.task());}
      <tr id="task-${box.task()}">
        <td>
          <b>${box.task()}</b>
          <span class="sub dotted">
            <span>@if(task.agent() == null)timer@else@template.parts.name(agent = task.agent())@endif</span>
            @if(!task.dependsOn().isEmpty())
              <span>after ${Texts.clip(String.join(", ", task.dependsOn()), 120)}</span>
            @endif
          </span>
        </td>
        <td>
          @template.parts.badge(state = task.state())
          @template.parts.continued(failures = task.continuedFailures())
          @if(task.until() != null && task.state() == TaskState.RUNNING)
            <span class="sub">ends @template.parts.time(at = task.until())</span>
          @elseif(task.instances() != null)
            <span class="sub">${Formats.number(task.instances().done())} of ${Formats.number(task.instances().total())} done</span>
          @elseif(task.attempt() > 0)
            <span class="sub">attempt ${task.attempt()} of ${task.maxAttempts()}</span>
          @endif
          @template.parts.waiting(delivery = telling)
        </td>
        <td class="wide">@template.parts.outcome(error = task.lastError(), result = task.result())</td>
        <td class="tight">
          @if(task.deliveryId() != null)
            <a href="${Links.delivery(task.deliveryId())}">Delivery</a>
          @elseif(task.instances() != null)
            <a href="${Links.instances(summary.id(), box.task(), null)}">Instances</a>
            @if(task.state() == TaskState.FAILED || task.continuedFailures() > 0)
              <div><a href="${Links.instances(summary.id(), box.task(), TaskState.FAILED)}">Only the failed</a></div>
            @endif
          @endif
        </td>
      </tr>
    @endfor
    </tbody>
  </table>
  @if(boxes.isEmpty())<p class="empty quiet">No task is ${Formats.word(state)}.</p>@endif
</section>
@if(!workflow.output().text().equals("null"))
  <section id="result" class="card">
    <header><h2>Output</h2></header>
    <div class="padded">@template.parts.text(text = workflow.output().plainText())</div>
  </section>
@endif
<details>
  <summary>Input</summary>
  @template.parts.text(text = workflow.input().text())
</details>
`)
