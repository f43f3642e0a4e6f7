@import dev.rouse.dashboard.DeliveryList
@import dev.rouse.dashboard.page.Links
@import dev.rouse.dashboard.page.PageContext
@import gg.jte.Content
@param PageContext context
@param String path
@param DeliveryList list
@param Content whenEmpty
@param boolean byState = false
!{var page = list.page();}
@template.parts.filters(path = path, list = list, byState = byState)
@if(!list.similarAgents().isEmpty())
  <p id="similar" class="quiet">
    Deliveries to agents with such a name:
    <span class="dotted">@for(var name : list.similarAgents())<span><a href="${Links.to(path, "to", name)}">${name}</a></span>@endfor</span>
  </p>
@endif
<section class="card">
  @if(!page.items().isEmpty())
    @template.parts.deliveryTable(context = context, deliveries = page.items())
  @elseif(list.isNarrowed(byState ? 0 : 1))
    @template.parts.empty(title = page.nextCursor() == null ? "Nothing matches" : "No match so far", body = @`
      @if(page.nextCursor() != null)
        <p>Text is searched a stretch at a time, newest first. A filter makes each stretch reach further back.</p>
      @else
        <p>In the filter, names and keys must be whole. <a href="${path}">Clear it</a> to see everything.</p>
      @endif
    `)
  @else
    ${whenEmpty}
  @endif
</section>
@template.parts.pager(context = context, page = page, next = list.query().isEmpty() ? "Next page" : "Search further back")
