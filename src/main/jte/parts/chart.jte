@import dev.rouse.dashboard.Chart
@import dev.rouse.dashboard.page.Formats
@import dev.rouse.json.Durations
@param Chart chart
!{var total = chart.total();}
<p class="legend">
  <span class="delivered"><b>${Formats.number(total.delivered())}</b> delivered</span>
  <span class="retried"><b>${Formats.number(total.retried())}</b> retried</span>
  <span class="failed"><b>${Formats.number(total.failed())}</b> failed</span>
</p>
@if(chart.isEmpty())
  @template.parts.empty(title = "No attempts in the last " + Formats.word(chart.period()), body = @`
    <p>Choose a longer period, or send <a href="/ui/agents">an agent</a> a test trigger.</p>
  `)
@else
  <div class="chart">
    <div class="scale" aria-hidden="true">
      <span>${Formats.number(chart.top())}</span><span>${Formats.number(chart.top() / 2)}</span><span>0</span>
    </div>
    <svg viewBox="0 0 ${chart.counts().size() * Chart.PITCH} ${Chart.HEIGHT}" preserveAspectRatio="none" role="img"
         aria-label="${Chart.describe(total)}">
      @for(int y = 0; y <= Chart.HEIGHT; y += Chart.HEIGHT / 2)
        <line x1="0" x2="100%" y1="${y}" y2="${y}"></line>
      @endfor
      @for(int i = 0; i < chart.counts().size(); i++)
        <g transform="translate(${i * Chart.PITCH})">
          <title>${Chart.describe(chart.counts().get(i))}</title>
          <rect class="step" width="${Chart.PITCH}" height="${Chart.HEIGHT}"></rect>
          @for(var block : chart.stack(chart.counts().get(i)))
            <rect class="${block.outcome()}" x="1" y="${block.y()}" width="${Chart.PITCH - 2}" height="${block.height()}"></rect>
          @endfor
        </g>
      @endfor
    </svg>
    <div class="axis" aria-hidden="true">
      <span>${Durations.format(chart.period().length())} ago</span>
      <span>each bar is ${Durations.format(chart.period().step())}</span>
      <span>now</span>
    </div>
  </div>
@endif
