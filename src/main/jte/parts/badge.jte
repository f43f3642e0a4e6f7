@import dev.rouse.api.Words
@import dev.rouse.dashboard.Wording
@param Enum<?> state
<span class="badge ${Words.of(state)}">${Wording.word(state)}</span>
