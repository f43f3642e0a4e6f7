@import dev.rouse.dashboard.page.Formats
@import dev.rouse.dashboard.page.Links
@import dev.rouse.dashboard.page.PageContext
@import dev.rouse.delivery.api.DeliveryView
@import dev.rouse.paging.Page
@import dev.rouse.workflow.api.InstanceView
@import dev.rouse.workflow.run.TaskState
@import java.util.Map
@import java.util.UUID
@param PageContext context
@param UUID workflowId
@param String task
@param Page<InstanceView> page
@param Map<UUID, DeliveryView> deliveries
@param TaskState state = null
@template.parts.layout(context = context, section = "Workflows", title = "Instances of " + task, body = @`
<div class="heading">
  <h1><span class="quiet">Instances of</span> ${task}</h1>
  <a class="button" href="${Links.workflow(workflowId)}">Its workflow</a>
</div>
<section class="card">
  <header>@template.parts.taskStates(state = state, link = each -> Links.instances(workflowId, task, each))</header>
  @if(page.items().isEmpty() && state != null)
    <p class="empty quiet">No instance is ${Formats.word(state)}.</p>
  @elseif(page.items().isEmpty())
    @template.parts.empty(title = "No instances", body = @`
      <p>The task has not begun, or its list was empty. <a href="${Links.workflow(workflowId)}">Its workflow</a> shows which.</p>
    `)
  @else
    <table>
      <thead><tr><th>Index</th><th>State</th><th>Last error and result</th><th><span class="unseen">More</span></th></tr></thead>
      <tbody>
      @for(var instance : page.items())
        <tr id="instance-${instance.index()}">
          <td><b>${instance.index()}</b></td>
          <td>
            @template.parts.badge(state = instance.state())
            @template.parts.continued(failures = instance.continued() ? 1 : 0)
            @if(instance.attempt() > 0)
              <span class="sub">attempt ${instance.attempt()} of ${instance.maxAttempts()}</span>
            @endif
            @template.parts.waiting(delivery = instance.deliveryId() == null ? null : deliveries.get(instance.deliveryId()))
          </td>
          <td class="wide">@template.parts.outcome(error = instance.lastError(), result = instance.continued() && instance.lastError() != null ? null : instance.result())</td>
          <td class="tight">
            @if(instance.deliveryId() != null)
              <a href="${Links.delivery(instance.deliveryId())}">Delivery</a>
            @endif
          </td>
        </tr>
      @endfor
      </tbody>
    </table>
  @endif
</section>
@template.parts.pager(context = context, page = page)
`)
