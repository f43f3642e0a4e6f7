@import dev.rouse.agent.hold.Hold
@import dev.rouse.dashboard.StuckAgents
@import dev.rouse.dashboard.page.Formats
@import dev.rouse.dashboard.page.Links
@import dev.rouse.dashboard.page.PageContext
@import dev.rouse.delivery.State
@param PageContext context
@param StuckAgents.StuckAgent stuck
!{var open = stuck.open();}
<li id="trouble-${stuck.agent()}" class="trouble">
  <div>
    <a class="name" href="${Links.agent(stuck.agent())}">${stuck.agent()}</a>
    @template.parts.badge(state = stuck.kind())
  </div>
  <div>
    <p class="clamp reason">${stuck.reason()}</p>
    <p class="sub dotted">
      @if(open != null && open.retrying() > 0)
        <span><a href="${Links.to("/ui/retries", "to", stuck.agent())}">${Formats.number(open.retrying())} retrying</a></span>
      @endif
      @if(open != null && open.queued() > 0)
        <span><a href="${Links.to("/ui/deliveries", "state", "queued", "to", stuck.agent())}">${Formats.number(open.queued())} queued</a></span>
      @endif
      @if(open != null && open.oldestWait() != null)
        <span>oldest ${Formats.span(open.oldestWait())}</span>
      @endif
      @if(stuck.until() != null)
        <span>${stuck.kind() == Hold.State.OUTAGE || stuck.kind() == Hold.State.PAUSED ? "next probe" : "ends"} @template.parts.time(at = stuck.until(), countdown = true)</span>
      @endif
    </p>
  </div>
  <div class="actions">
    @if(stuck.isHold())
      @template.parts.post(context = context, action = Links.agent(stuck.agent()) + "/resume", body = @`
        <button class="primary">Resume</button>
      `)
    @elseif(stuck.kind() == State.RETRYING)
      <a class="button" href="${Links.to("/ui/bulk/retry", "state", "retrying", "to", stuck.agent())}">Retry now…</a>
    @endif
  </div>
</li>
