@import dev.rouse.dashboard.page.Formats
@import dev.rouse.dashboard.page.Links
@import dev.rouse.dashboard.page.PageContext
@import dev.rouse.delivery.State
@import dev.rouse.delivery.api.DeliveryView
@import java.util.List
@param PageContext context
@param List<DeliveryView> deliveries
@param int total
@param String confirmed
@param String next
@template.parts.layout(context = context, section = "", title = "Run it again?", live = false, body = @`
<section class="card padded dialog">
  <h1>Run it again?</h1>
  @for(var delivery : deliveries)
    <div>
      <a class="name" href="${Links.delivery(delivery.id())}">${delivery.from()} → ${delivery.to()}</a>
      @template.parts.badge(state = delivery.state())
      <span class="sub">${Formats.about(delivery)}</span>
      @if(delivery.state() != State.DELIVERED)@template.parts.error(error = delivery.lastError())@endif
    </div>
  @endfor
  @if(total > deliveries.size())<p class="quiet">and ${Formats.number(total - deliveries.size())} more</p>@endif
  @if(deliveries.stream().anyMatch(delivery -> delivery.state() == State.DELIVERED))
    <p class="callout warn">It was delivered. Running it again repeats that work, and replaces its result.</p>
  @else
    @template.parts.rerunWarning(which = total == 1 ? "This delivery" : Formats.deliveries(total))
  @endif
  @template.parts.post(context = context, action = context.path(), next = next, body = @`
    <div class="actions">
      <button name="confirmed" value="${confirmed}">Retry anyway</button>
      <a class="button plain" href="${next}">Go back</a>
    </div>
  `)
</section>
`)
