@import dev.rouse.dashboard.StuckAgents
@import dev.rouse.dashboard.page.Formats
@import dev.rouse.dashboard.page.PageContext
@import dev.rouse.paging.Page
@param PageContext context
@param int total
@param Page<StuckAgents.StuckAgent> page
@template.parts.layout(context = context, section = "Agents", title = "Stuck agents", body = @`
<div>
  <h1>${Formats.count(total, "stuck agent", "stuck agents")}</h1>
  <p class="quiet">Those that are held come first. The others have pending retries, or a delivery that has waited for a minute.</p>
</div>
<section class="card">
  @if(page.items().isEmpty())
    @template.parts.empty(title = "Nothing is stuck", body = @`<p><a href="/ui/agents">See all agents</a>.</p>`)
  @else
    <ul class="rows">
      @for(var stuck : page.items())
        @template.parts.stuckAgent(context = context, stuck = stuck)
      @endfor
    </ul>
  @endif
</section>
@template.parts.pager(context = context, page = page)
`)
