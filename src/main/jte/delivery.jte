@import dev.rouse.dashboard.TimelineStep
@import dev.rouse.dashboard.page.Links
@import dev.rouse.dashboard.page.PageContext
@import dev.rouse.delivery.State
@import dev.rouse.delivery.admission.HeldBy
@import dev.rouse.delivery.api.DeliveryView
@import dev.rouse.trigger.TriggerView
@import java.util.List
@param PageContext context
@param DeliveryView delivery
@param TriggerView trigger
@param List<TimelineStep> steps
@param boolean retryable
@template.parts.layout(context = context, section = "Deliveries", title = "Delivery to " + delivery.to(), body = @`
<div class="heading">
  <h1>Delivery to ${delivery.to()} @template.parts.badge(state = delivery.state())</h1>
  <div class="actions">
    @if(retryable)
      @template.parts.post(context = context, action = Links.delivery(delivery.id()) + "/retry", body = @`
        @if(delivery.state() == State.DELIVERED)
          <button>Run again…</button>
        @else
          <button class="primary">${delivery.state().isOpen() ? "Retry now" : delivery.state() == State.STORED ? "Run" : "Retry"}</button>
        @endif
      `)
    @endif
    @if(delivery.state() == State.FAILED && !delivery.read())
      @template.parts.post(context = context, action = Links.inbox(delivery.to()) + "/read", body = @`
        <button name="id" value="${delivery.id().toString()}" title="The overview and Retry all then leave it out">Mark read</button>
      `)
    @endif
    @if(delivery.state().isOpen())
      @template.parts.post(context = context, action = Links.delivery(delivery.id()) + "/cancel", body = @`<button>Cancel</button>`)
    @endif
  </div>
</div>
<div class="columns">
  <div class="stack">
    <section class="card">
      <header><h2>Timeline</h2></header>
      @template.parts.timeline(delivery = delivery, steps = steps)
    </section>
    @if(!delivery.attempts().isEmpty())
      <section id="printed" class="card">
        <header><h2>Output</h2><span class="sub">The last 256 KiB of each attempt</span></header>
        <pre id="output" class="code" tabindex="0" data-source="${Links.delivery(delivery.id())}/output"></pre>
      </section>
    @endif
    <section id="message" class="card">
      <header><h2>Message</h2><span>@template.parts.labels(message = trigger.message())</span></header>
      <div class="padded">@template.parts.message(from = trigger.from(), message = trigger.message(), limit = 20_000, unfolded = delivery.heldBy() == HeldBy.ANSWER)</div>
    </section>
    @if(delivery.heldBy() == HeldBy.ANSWER)
      <section id="answer" class="card padded">@template.parts.answer(context = context, delivery = delivery)</section>
    @endif
  </div>
  <section class="card">
    <header><h2>Details</h2></header>
    <dl class="padded">
      <dt>From</dt><dd>@template.parts.name(agent = delivery.from())</dd>
      <dt>To</dt><dd>@template.parts.name(agent = delivery.to())</dd>
      @if(delivery.threadKey() != null)
        <dt>Thread</dt><dd><a href="${Links.thread(delivery.threadKey())}">${delivery.threadKey()}</a></dd>
      @endif
      @if(delivery.workflowId() != null)
        <dt>Task of</dt><dd><a href="${Links.workflow(delivery.workflowId())}">a workflow</a></dd>
      @endif
      @if(delivery.mergedInto() != null)
        <dt>Merged into</dt><dd><a href="${Links.delivery(delivery.mergedInto())}">a later message's call</a></dd>
      @endif
      @if(trigger.topic() != null)
        <dt>Topic</dt><dd>${trigger.topic()}</dd>
      @endif
      @if(trigger.sourceId() != null)
        <dt>Source id</dt><dd><code>${trigger.sourceId()}</code></dd>
      @endif
      <dt>Attempts</dt><dd>${delivery.attempt()} of ${delivery.maxAttempts()}</dd>
      <dt>Inbox</dt><dd>${delivery.read() ? "read" : "unread"}</dd>
      @if(delivery.expiresAt() != null)
        <dt>Expires</dt><dd>@template.parts.time(at = delivery.expiresAt())</dd>
      @endif
      <dt>Id</dt><dd><code>${delivery.id().toString()}</code></dd>
      <dt>Key</dt><dd><code>${delivery.key()}</code></dd>
      @if(trigger.deliveries().size() > 1)
        <dt>Recipients</dt>
        <dd>
          @for(var sibling : trigger.deliveries().stream().limit(20).toList())
            <p><a href="${Links.delivery(sibling.id())}">${sibling.to()}</a> @template.parts.badge(state = sibling.state())</p>
          @endfor
          @if(trigger.deliveries().size() > 20)
            <p><a href="${Links.trigger(trigger.id())}">and ${trigger.deliveries().size() - 20} more</a></p>
          @endif
        </dd>
      @endif
    </dl>
  </section>
</div>
`)
