@import dev.rouse.admin.Summaries
@import dev.rouse.dashboard.Chart
@import dev.rouse.dashboard.Period
@import dev.rouse.dashboard.StuckAgents
@import dev.rouse.dashboard.page.Formats
@import dev.rouse.dashboard.page.Links
@import dev.rouse.dashboard.page.PageContext
@import dev.rouse.delivery.api.DeliveryView
@import dev.rouse.json.EnumNames
@import java.util.List
@import java.util.stream.Collectors
@param PageContext context
@param Summaries.Summary summary
@param StuckAgents.Found stuck
@param Chart chart
@param List<DeliveryView> failed
@param long questions
@param boolean hasAgents
!{var open = summary.open();}
!{var fallingBack = summary.held().stream().filter(Summaries.Held::fallsBack).toList();}
!{String stuckNow = Formats.count(stuck.total(), "agent is", "agents are") + (stuck.total() == stuck.held() ? " held" : " stuck");}
!{String failedNow = Formats.count(summary.failed(), "delivery has", "deliveries have") + " failed";}
!{String verdict = stuck.total() > 0 ? stuckNow + (summary.failed() > 0 ? ", and " + failedNow : "")
    : summary.failed() > 0 ? failedNow
    : "Nothing is stuck";}
@template.parts.layout(context = context, section = "Overview", title = verdict, body = @`
<div class="heading">
  <h1 class="verdict ${stuck.held() > 0 ? "bad" : stuck.total() == 0 && summary.failed() == 0 ? "good" : "warn"}">${verdict}</h1>
  <p class="sub dotted">
    <span title="${summary.nodes().stream().map(Summaries.LiveNode::name).collect(Collectors.joining(", "))}">${Formats.count(summary.nodes().size(), "live node", "live nodes")}</span>
    @if(summary.countedAt().isBefore(context.now().minusSeconds(10)))
      <span>counted @template.parts.time(at = summary.countedAt())</span>
    @endif
  </p>
</div>
@for(var warning : summary.warnings())
  <p class="callout warn">${warning}</p>
@endfor
<div id="tiles" class="tiles">
  <a class="card" href="/ui/deliveries?state=running">Running <b>${Formats.number(open.running())}</b></a>
  <a class="card" href="/ui/deliveries?state=queued">Queued <b>${Formats.number(open.queued())}</b></a>
  <a class="card" href="/ui/retries">Pending retries <b>${Formats.number(open.retrying())}</b></a>
  <a class="card" href="/ui/failed?now=true">Failed now <b>${Formats.number(summary.failed())}</b></a>
  <a class="card" href="/ui/answers">Await an answer <b>${Formats.number(questions)}</b></a>
  <div class="card">Oldest wait <b>${open.oldestWait() == null || open.oldestWait().isZero() ? "none" : Formats.span(open.oldestWait())}</b></div>
</div>
@if(!hasAgents)
  <section id="welcome" class="card">@template.parts.firstAgent(context = context)</section>
@endif
@if(stuck.total() > 0)
  <section id="troubles" class="card">
    <header>
      <h2>Needs attention</h2>
      @if(stuck.total() > stuck.listed().size())
        <a href="/ui/held">See all ${Formats.number(stuck.total())}</a>
      @endif
    </header>
    <ul class="rows">
      @for(var agent : stuck.listed())
        @template.parts.stuckAgent(context = context, stuck = agent)
      @endfor
    </ul>
  </section>
@endif
@if(!fallingBack.isEmpty())
  <section id="fallbacks" class="card">
    <header><h2>${Formats.count(fallingBack.size(), "agent goes by its fallback", "agents go by their fallbacks")}</h2></header>
    <ul class="rows">
      @for(var agent : fallingBack.stream().limit(6).toList())
        <li id="fallback-${agent.name()}" class="trouble">
          <div>
            <a class="name" href="${Links.agent(agent.name())}">${agent.name()}</a>
            @template.parts.badge(state = agent.status().state())
          </div>
          <p class="clamp reason">${agent.status().reason()}</p>
        </li>
      @endfor
    </ul>
  </section>
@endif
<div id="trends" class="columns">
  <section id="outcomes" class="card">
    <header>
      <h2>Outcomes</h2>
      <nav class="tabs" aria-label="Period">
        @for(Period period : Period.values())
          <a href="${Links.to("/", "period", EnumNames.of(period))}" aria-current="${period == chart.period() ? "true" : null}">${Formats.word(period)}</a>
        @endfor
      </nav>
    </header>
    <div class="padded">@template.parts.chart(chart = chart)</div>
  </section>
  <section class="card">
    <header><h2>Failed attempts in the last hour</h2></header>
    @if(summary.recentFailures().isEmpty())
      @template.parts.empty(title = "None", body = @`<p>Failed attempts are counted here by category.</p>`)
    @else
      !{long most = summary.recentFailures().values().iterator().next();}
      <ul class="ranking padded">
        @for(var category : summary.recentFailures().entrySet())
          <li id="category-${category.getKey()}">
            <a href="${Links.to("/ui/deliveries", "category", category.getKey())}">${category.getKey().replace('_', ' ')}</a>
            <b>${Formats.number(category.getValue())}</b>
            <svg aria-hidden="true"><rect width="${Math.max(1, category.getValue() * 100 / most)}%" height="100%" rx="2"></rect></svg>
          </li>
        @endfor
      </ul>
    @endif
  </section>
</div>
@if(!failed.isEmpty())
  <section id="failed" class="card">
    <header><h2>Latest failed deliveries</h2><a href="/ui/failed?now=true">See all</a></header>
    @template.parts.deliveryTable(context = context, deliveries = failed)
  </section>
@endif
`)
