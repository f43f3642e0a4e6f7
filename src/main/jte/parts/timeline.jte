@import dev.rouse.dashboard.TimelineStep
@import dev.rouse.dashboard.page.Formats
@import dev.rouse.dashboard.page.Links
@import dev.rouse.delivery.State
@import dev.rouse.delivery.admission.HeldBy
@import dev.rouse.delivery.api.DeliveryView
@import dev.rouse.failure.Category
@import dev.rouse.json.EnumNames
@import java.time.Duration
@import java.util.List
@param DeliveryView delivery
@param List<TimelineStep> steps
<ol class="timeline padded">
  <li><header><h3>Accepted</h3>@template.parts.time(at = delivery.createdAt())</header></li>
  @for(var step : steps)
    !{var attempt = step.attempt();}
    <li class="${step.tone()}">
      <header>
        <h3>${step.title()}</h3>
        @if(attempt != null)
          <span class="sub">
            @if(attempt.endedAt() != null)took ${Formats.span(Duration.between(attempt.startedAt(), attempt.endedAt()))}@endif
            on ${attempt.node()}
          </span>
        @endif
        @template.parts.time(at = step.at())
      </header>
      @if(attempt != null)
        @template.parts.attempt(attempt = attempt)
      @endif
    </li>
  @endfor
  @if(delivery.heldBy() == HeldBy.ANSWER)
    <li class="ahead"><header><h3>Awaiting an answer</h3></header></li>
  @elseif(delivery.nextAttemptAt() != null)
    <li class="ahead">
      <header>
        <h3>Next attempt</h3>
        <span class="sub">${delivery.attempt() + 1} of ${delivery.maxAttempts()}</span>
        @template.parts.time(at = delivery.nextAttemptAt(), countdown = true)
      </header>
      @if(delivery.heldBy() != null)
        <p><a class="held" href="${Links.agent(delivery.to())}">${Formats.reason(delivery.heldBy())}</a>. Waiting spends no attempt.</p>
      @endif
    </li>
  @elseif(delivery.endedAt() != null)
    <li class="${EnumNames.of(delivery.state())}">
      <header><h3>${Formats.word(delivery.state())}</h3>@template.parts.time(at = delivery.endedAt())</header>
      @if(delivery.state() == State.FAILED && delivery.lastError().category() == Category.EXPIRED)
        @template.parts.failure(error = delivery.lastError())
      @elseif(delivery.state() == State.STORED)
        <p class="quiet">It is in <a href="${Links.inbox(delivery.to())}">the inbox</a>${delivery.read() ? ", was marked read," : ","} and wakes nobody.</p>
      @endif
      @if(delivery.result() != null)
        @template.parts.text(text = delivery.result().plainText())
      @endif
    </li>
  @endif
</ol>
