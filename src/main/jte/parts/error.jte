@import dev.rouse.dashboard.page.Formats
@import dev.rouse.failure.Failure
<%-- A failure in a line or a few. --%>
@param Failure error
@if(error != null)
  <span class="clamp reason"><span class="tag">${Formats.word(error.category())}</span> ${error.message()}</span>
@endif
