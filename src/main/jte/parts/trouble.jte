@import dev.rouse.agent.Hold
@import dev.rouse.dashboard.Frame
@import dev.rouse.dashboard.Links
@import dev.rouse.dashboard.Troubles
@import dev.rouse.dashboard.Wording
@import dev.rouse.delivery.State
@param Frame frame
@param Troubles.Trouble trouble
!{var open = trouble.open();}
<li id="trouble-${trouble.agent()}" class="trouble">
  <div>
    <a class="name" href="${Links.agent(trouble.agent())}">${trouble.agent()}</a>
    @template.parts.badge(state = trouble.kind())
  </div>
  <div>
    <p class="clamp">${trouble.reason()}</p>
    <p class="sub dotted">
      @if(open != null && open.retrying() > 0)
        <span><a href="${Links.to("/ui/retries", "to", trouble.agent())}">${Wording.number(open.retrying())} retrying</a></span>
      @endif
      @if(open != null && open.queued() > 0)
        <span><a href="${Links.to("/ui/deliveries", "state", "queued", "to", trouble.agent())}">${Wording.number(open.queued())} queued</a></span>
      @endif
      @if(open != null && open.oldestWait() != null)
        <span>oldest ${Wording.span(open.oldestWait())}</span>
      @endif
      @if(trouble.until() != null)
        <span>${trouble.kind() == Hold.State.OUTAGE ? "next probe" : "ends"} @template.parts.time(at = trouble.until(), countdown = true)</span>
      @endif
    </p>
  </div>
  <div class="actions">
    @if(trouble.isHold())
      @template.parts.post(frame = frame, action = Links.agent(trouble.agent()) + "/resume", body = @`
        <button class="primary">Resume</button>
      `)
    @elseif(trouble.kind() == State.RETRYING)
      <a class="button" href="${Links.to("/ui/bulk/retry", "state", "retrying", "to", trouble.agent())}">Retry now…</a>
    @endif
  </div>
</li>
