@import dev.rouse.problem.Texts
@import java.util.Map
<%-- Settings under their own names. --%>
@param Map<String, String> fields
<dl class="padded settings">
  @for(var field : fields.entrySet())
    <dt><code>${field.getKey()}</code></dt><dd>${Texts.clip(field.getValue(), 2_000)}</dd>
  @endfor
</dl>
