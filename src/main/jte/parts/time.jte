@import dev.rouse.dashboard.Wording
@import java.time.Instant
@param Instant at
@param boolean countdown = false
<time datetime="${at.toString()}" title="${Wording.time(at)}" data-countdown="${countdown ? "true" : null}">${Wording.time(at)}</time>
