@import dev.rouse.dashboard.page.Fields
@import dev.rouse.source.SourceSpec
<%-- The settings of a schedule or a hook. --%>
@param SourceSpec spec
@param boolean declared
<section id="settings" class="card">
  <header><h2>Settings</h2>@if(declared)<span class="tag">rouse.yaml</span>@endif</header>
  @template.parts.fields(fields = Fields.of(spec))
</section>
