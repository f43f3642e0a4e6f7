package dev.rouse.trigger;

import dev.rouse.json.Checks;
import dev.rouse.json.JsonLists;
import dev.rouse.problem.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.annotation.JsonDeserialize;

/** Triggers that are accepted together or not at all. */
record Batch(@JsonDeserialize(using = Batch.Reader.class) List<TriggerRequest> triggers) {

    private static final int MAX_TRIGGERS = 1_000;

    Batch {
        if (Checks.required("triggers", triggers).isEmpty()) {
            throw Problem.invalid("triggers", "needs at least one trigger");
        }
    }

    static final class Reader extends ValueDeserializer<List<TriggerRequest>> {
        @Override
        public List<TriggerRequest> deserialize(JsonParser parser, DeserializationContext context) {
            List<TriggerRequest> triggers = new ArrayList<>();
            var deliveries = new AtomicInteger();
            JsonLists.read(parser, context, TriggerRequest.class, trigger -> {
                triggers.add(trigger);
                JsonLists.limit(triggers.size(), MAX_TRIGGERS, "triggers");
                JsonLists.limit(
                        deliveries.addAndGet(trigger.namedRecipients().size()), Intake.MAX_DELIVERIES, "deliveries");
            });
            return triggers;
        }
    }
}
