@import dev.rouse.dashboard.page.Formats
@import dev.rouse.dashboard.page.Links
@import dev.rouse.delivery.admission.HeldBy
@import dev.rouse.delivery.api.DeliveryView
<%-- Why a delivery has not started, if it waits. --%>
@param DeliveryView delivery
@if(delivery != null && delivery.heldBy() != null)
  <a class="held sub" href="${delivery.heldBy() == HeldBy.ANSWER ? Links.delivery(delivery.id()) : Links.agent(delivery.to())}">${Formats.reason(delivery.heldBy())}</a>
@elseif(delivery != null && delivery.nextAttemptAt() != null)
  <span class="sub">${delivery.attempt() == 0 ? "Starts" : "Next attempt"} @template.parts.time(at = delivery.nextAttemptAt(), countdown = true)</span>
@endif
