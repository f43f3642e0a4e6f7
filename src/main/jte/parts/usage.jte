@import dev.rouse.dashboard.Spending
@import dev.rouse.dashboard.page.Formats
@import dev.rouse.json.Durations
@param Spending spending
<section id="usage" class="card">
  <header><h2>Usage</h2>@if(spending.budget() != null)@template.parts.budget(spending = spending)@endif</header>
  <div class="tiles padded">
    @for(var period : spending.byPeriod().entrySet())
      !{var usage = period.getValue();}
      <div>
        <span class="sub">Last ${Durations.format(period.getKey())}</span>
        <b>${usage.costUsd() == null ? Formats.number(usage.inputTokens() + usage.outputTokens()) : Formats.usd(usage.costUsd())}</b>
        <span class="sub">${Formats.number(usage.inputTokens())} tokens in, ${Formats.number(usage.outputTokens())} out</span>
        <span class="sub">${Formats.count(usage.attempts(), "attempt", "attempts")}</span>
      </div>
    @endfor
  </div>
</section>
