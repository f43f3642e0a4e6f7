@import dev.rouse.dashboard.page.Formats
@import dev.rouse.problem.Texts
<%-- Someone else's text, as it was written. --%>
@param String text
@param int limit = 20_000
@param boolean code = true
<pre class="${code ? "code" : "prose"}">${Texts.clip(text, limit)}</pre>
@if(text.length() > limit)
  <p class="sub">Cut at ${Formats.number(limit)} of ${Formats.number(text.length())} characters. The API has all of it.</p>
@endif
