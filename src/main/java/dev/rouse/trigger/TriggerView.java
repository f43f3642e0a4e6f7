package dev.rouse.trigger;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.rouse.delivery.Message;
import dev.rouse.delivery.Trigger;
import dev.rouse.delivery.api.DeliveryView;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A trigger as the API shows it, with the deliveries that the caller may see. */
public record TriggerView(
        UUID id,
        String from,
        List<String> to,
        @Nullable String topic,
        @Nullable String sourceId,
        @JsonUnwrapped Message message,
        boolean wake,
        boolean reply,
        @Nullable Instant notBefore,
        Instant createdAt,
        List<DeliveryView> deliveries) {

    static TriggerView of(Trigger trigger, String from, List<DeliveryView> deliveries) {
        return new TriggerView(
                trigger.id(),
                from,
                deliveries.stream().map(DeliveryView::to).toList(),
                trigger.options().topic(),
                trigger.origin().sourceId(),
                trigger.message(),
                trigger.options().wake(),
                trigger.options().reply(),
                trigger.options().notBefore(),
                trigger.createdAt(),
                deliveries);
    }
}
