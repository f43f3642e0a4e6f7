package dev.rouse.dashboard;

import dev.rouse.access.Caller;
import dev.rouse.delivery.api.Deliveries;
import dev.rouse.delivery.api.DeliveryView;
import dev.rouse.json.Json;
import dev.rouse.json.JsonErrors;
import dev.rouse.trigger.Intake;
import dev.rouse.trigger.SendContext;
import dev.rouse.trigger.TriggerRequest;
import dev.rouse.trigger.TriggerView;
import dev.rouse.web.Problems;
import java.util.Map;
import java.util.concurrent.CompletionException;
import org.springframework.stereotype.Component;

/** Sends what the admin types into a page. */
@Component
class AdminMessages {

    private final Intake intake;
    private final Deliveries deliveries;

    AdminMessages(Intake intake, Deliveries deliveries) {
        this.intake = intake;
        this.deliveries = deliveries;
    }

    /** @param fields those of a trigger with one recipient, under the API's names */
    DeliveryView send(Map<String, String> fields) {
        TriggerRequest request = JsonErrors.read(Json.MAPPER.valueToTree(fields), TriggerRequest.class);
        try {
            TriggerView trigger =
                    intake.accept(SendContext.by(Caller.ADMIN), request).join().trigger();
            return deliveries.get(Caller.ADMIN, trigger.deliveries().get(0).id().toString());
        } catch (CompletionException refusal) {
            throw Problems.of(refusal);
        }
    }
}
