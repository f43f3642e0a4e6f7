@import dev.rouse.agent.Agent
@import dev.rouse.dashboard.page.Formats
@import dev.rouse.dashboard.page.Links
@import dev.rouse.dashboard.page.PageContext
@import dev.rouse.delivery.Message
@import dev.rouse.delivery.State
@import dev.rouse.delivery.admission.HeldBy
@import dev.rouse.delivery.api.DeliveryView
@import java.util.List
@param PageContext context
@param List<DeliveryView> deliveries
<table class="deliveries">
  <thead>
  <tr><th>Delivery</th><th>State</th><th>Last error</th><th>When</th><th><span class="unseen">Actions</span></th></tr>
  </thead>
  <tbody>
  @for(var delivery : deliveries)
    !{var heading = delivery.heading();}
    <tr id="d-${delivery.id().toString()}">
      <td>
        <a class="name" href="${Links.delivery(delivery.id())}"><span class="quiet">${delivery.from()} →</span> ${delivery.to()}</a>
        @if(heading.subject() != null)
          <span class="clamp">${Formats.about(delivery)}</span>
        @endif
        <span class="sub dotted">
          @if(heading.sourceId() != null && !delivery.from().equals(Agent.SYSTEM))<span>${heading.sourceId()}</span>@endif
          @if(!heading.type().equals(Message.DEFAULT_TYPE))<span>${heading.type()}</span>@endif
          @if(delivery.workflowId() != null)<span><a href="${Links.workflow(delivery.workflowId())}">a workflow's task</a></span>@endif
          @if(delivery.threadKey() != null)<span><a href="${Links.thread(delivery.threadKey())}">${delivery.threadKey()}</a></span>@endif
        </span>
      </td>
      <td class="tight">
        @template.parts.badge(state = delivery.state())
        @if(delivery.attempt() > 0)
          <span class="sub">attempt ${delivery.attempt()} of ${delivery.maxAttempts()}</span>
        @endif
        @if(delivery.mergedInto() != null)
          <a class="sub" href="${Links.delivery(delivery.mergedInto())}">merged</a>
        @elseif(delivery.state() == State.FAILED && delivery.read())
          <span class="sub">marked read</span>
        @endif
      </td>
      <td class="wide">@template.parts.error(error = delivery.lastError())</td>
      <td class="tight">
        @if(delivery.heldBy() == HeldBy.ANSWER)
          <a class="held" href="${Links.delivery(delivery.id())}#answer">awaits an answer</a>
          <span class="sub">asked @template.parts.time(at = delivery.createdAt())</span>
        @elseif(delivery.heldBy() != null)
          <a class="held" href="${Links.agent(delivery.to())}" title="${Formats.reason(delivery.heldBy())}">held: ${Formats.word(delivery.heldBy())}</a>
          <span class="sub">due @template.parts.time(at = delivery.nextAttemptAt())</span>
        @elseif(delivery.nextAttemptAt() != null)
          @template.parts.time(at = delivery.nextAttemptAt(), countdown = true)
        @else
          @template.parts.time(at = delivery.endedAt() == null ? delivery.createdAt() : delivery.endedAt())
        @endif
      </td>
      <td class="tight">
        <div class="actions">
          @if(delivery.state() == State.FAILED && delivery.workflowId() != null)
            <a class="button" href="${Links.workflow(delivery.workflowId())}">Workflow</a>
          @elseif(delivery.state() == State.RETRYING || delivery.state() == State.FAILED)
            @template.parts.post(context = context, action = Links.delivery(delivery.id()) + "/retry", body = @`
              <button>${delivery.state().isOpen() ? "Retry now" : "Retry"}</button>
            `)
          @endif
          @if(delivery.state().isOpen())
            @template.parts.post(context = context, action = Links.delivery(delivery.id()) + "/cancel", body = @`
              <button class="plain">Cancel</button>
            `)
          @endif
        </div>
      </td>
    </tr>
  @endfor
  </tbody>
</table>
