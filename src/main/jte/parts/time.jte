@import dev.rouse.dashboard.page.Formats
@import java.time.Instant
@param Instant at
@param boolean countdown = false
<time datetime="${at.toString()}" title="${Formats.time(at)}" data-countdown="${countdown ? "true" : null}">${Formats.time(at)}</time>
