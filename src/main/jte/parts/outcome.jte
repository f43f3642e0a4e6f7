@import dev.rouse.failure.Failure
@import dev.rouse.json.RawJson
@import dev.rouse.problem.Texts
<%-- The outcome of a task or one of its instances, in a line or two. --%>
@param Failure error
@param RawJson result
@template.parts.error(error = error)
@if(result != null)
  <code class="clamp quiet">${Texts.clip(result.plainText(), 160)}</code>
@endif
