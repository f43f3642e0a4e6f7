@import dev.rouse.dashboard.page.Formats
@import dev.rouse.json.EnumNames
@param Enum<?> state
<span class="badge ${EnumNames.of(state)}">${Formats.word(state)}</span>
