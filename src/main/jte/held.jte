@import dev.rouse.dashboard.Frame
@import dev.rouse.dashboard.Troubles
@import dev.rouse.dashboard.Wording
@import java.util.List
@param Frame frame
@param int held
@param List<Troubles.Trouble> troubles
@template.parts.layout(frame = frame, section = "Agents", title = "Held agents", body = @`
<div class="heading">
  <div>
    <h1>Held agents</h1>
    <p class="quiet">
      Their deliveries wait, and spend no attempts.
      @if(held > troubles.size())These are ${troubles.size()} of ${Wording.number(held)}, the busiest first.@endif
    </p>
  </div>
</div>
<section class="card">
  @if(troubles.isEmpty())
    @template.parts.empty(title = "No agent is held", body = @`
      <p><a href="/ui/agents">An agent</a> is listed here while it is paused, throttled or in an outage.</p>
    `)
  @else
    <ul class="rows">
      @for(var trouble : troubles)
        @template.parts.trouble(frame = frame, trouble = trouble)
      @endfor
    </ul>
  @endif
</section>
`)
