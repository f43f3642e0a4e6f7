@import dev.rouse.dashboard.page.PageContext
@import gg.jte.Content
<%-- A form that changes something and then goes to a page. By default it stays on this one. --%>
@param PageContext context
@param String action
@param Content body
@param String next = null
<form method="post" action="${action}" data-in-place="${next == null ? "true" : null}">
  <input type="hidden" name="_csrf" value="${context.csrf()}">
  <input type="hidden" name="next" value="${next == null ? context.url() : next}">
  ${body}
</form>
