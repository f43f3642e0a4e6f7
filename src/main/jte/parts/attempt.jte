@import dev.rouse.dashboard.page.Formats
@import dev.rouse.dashboard.page.Links
@import dev.rouse.delivery.api.DeliveryView
@import dev.rouse.problem.Texts
@param DeliveryView.Attempt attempt
@if(attempt.error() != null)
  @template.parts.failure(error = attempt.error())
@endif
<p class="sub dotted">
  @if(attempt.answeredBy() != null)<span>answered by ${attempt.answeredBy()}</span>@endif
  @if(attempt.via() != null)<span>via ${Formats.word(attempt.via())}</span>@endif
  @if(attempt.mergedInto() != null)<span><a href="${Links.delivery(attempt.mergedInto())}">merged into a later message's call</a></span>@endif
  !{var usage = attempt.usage();}
  @if(usage != null && usage.inputTokens() != null)<span>${Formats.number(usage.inputTokens())} tokens in</span>@endif
  @if(usage != null && usage.outputTokens() != null)<span>${Formats.number(usage.outputTokens())} out</span>@endif
  @if(usage != null && usage.costUsd() != null)<span>${Formats.usd(usage.costUsd())}</span>@endif
  @if(attempt.sessionId() != null)<span>session <code>${attempt.sessionId()}</code></span>@endif
</p>
@if(attempt.deniedTools() != null && !attempt.deniedTools().isEmpty())
  <p class="held">Denied tool calls: ${Texts.clip(String.join(", ", attempt.deniedTools()), 2_000)}</p>
@endif
