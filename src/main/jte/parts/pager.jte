@import dev.rouse.dashboard.page.PageContext
@import dev.rouse.paging.Page
@param PageContext context
@param Page<?> page
@param String first = "First page"
@param String next = "Next page"
@if(page.nextCursor() != null || !context.isFirstPage())
  <nav class="actions" aria-label="Pages">
    @if(!context.isFirstPage())
      <a class="button" href="${context.pageAt(null)}">${first}</a>
    @endif
    @if(page.nextCursor() != null)
      <a id="next-page" class="button" rel="next" href="${context.pageAt(page.nextCursor())}">${next}</a>
    @endif
  </nav>
@endif
