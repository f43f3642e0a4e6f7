@import dev.rouse.dashboard.page.Links
@import dev.rouse.delivery.api.DeliveryView
@import dev.rouse.inbox.Threads
@import dev.rouse.json.EnumNames
<%-- What became of a message at one of its recipients. There are details only while it is open or failed. --%>
@param Threads.Delivery delivery
@param DeliveryView details
<div id="d-${delivery.id().toString()}" class="response ${EnumNames.of(delivery.state())}">
  <header>
    <a class="name" href="${Links.delivery(delivery.id())}"><span class="quiet">→</span> ${delivery.to()}</a>
    @template.parts.badge(state = delivery.state())
    @template.parts.waiting(delivery = details)
    @if(delivery.mergedInto() != null)
      <a class="sub" href="${Links.delivery(delivery.mergedInto())}">merged into a later message's call</a>
    @endif
  </header>
  @if(details != null)
    @template.parts.error(error = details.lastError())
  @elseif(delivery.result() != null && delivery.mergedInto() == null)
    @template.parts.text(text = delivery.result().plainText(), limit = 2_000, code = !delivery.result().isString())
  @endif
</div>
