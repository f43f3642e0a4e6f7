package dev.rouse.delivery.settlement;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.rouse.agent.Agents;
import dev.rouse.database.Ids;
import dev.rouse.delivery.Lineage;
import dev.rouse.delivery.Message;
import dev.rouse.delivery.OpenDelivery;
import dev.rouse.delivery.Origin;
import dev.rouse.delivery.Outcome;
import dev.rouse.delivery.Trigger;
import dev.rouse.delivery.queue.Chains;
import dev.rouse.delivery.queue.Notices;
import dev.rouse.delivery.queue.Triggers;
import dev.rouse.json.RawJson;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;

/** Sends a delivery's result to a sender that asked for it, in the transaction that stores the success. */
@Component
class Replies {

    private record Payload(
            UUID deliveryId,
            UUID triggerId,
            @Nullable RawJson result,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean resultTruncated) {}

    private final Notices notices;
    private final Triggers triggers;
    private final Chains chains;
    private final Agents agents;

    Replies(Notices notices, Triggers triggers, Chains chains, Agents agents) {
        this.notices = notices;
        this.triggers = triggers;
        this.chains = chains;
        this.agents = agents;
    }

    // A round succeeds only once, so a reply needs no idempotency key.
    @EventListener
    void onSettled(Settlement.Settled settled) {
        List<Outcome.Succeeded> answered = new ArrayList<>();
        for (Transition transition : settled.transitions()) {
            if (transition.delivery().reply()
                    && transition.outcome() instanceof Outcome.Succeeded success
                    && !agents.get(transition.delivery().senderId()).deleted()) {
                answered.add(success);
            }
        }
        if (!answered.isEmpty()) {
            send(answered);
        }
    }

    private void send(List<Outcome.Succeeded> answered) {
        List<UUID> ids =
                answered.stream().map(success -> success.delivery().id()).toList();
        Map<UUID, Lineage> lineages = chains.after(ids);
        Map<UUID, Trigger> questions =
                triggers.findHeads(ids.stream().map(Ids::triggerOf).toList());
        notices.reply(answered.stream()
                .map(success -> reply(
                        success,
                        requireNonNull(questions.get(success.delivery().triggerId())),
                        requireNonNull(lineages.get(success.delivery().id()))))
                .toList());
    }

    private Notices.Reply reply(Outcome.Succeeded success, Trigger question, Lineage lineage) {
        OpenDelivery delivery = success.delivery();
        RawJson result = success.result();
        var message = new Message(
                "trigger_reply",
                question.message().priority(),
                delivery.threadKey(),
                null,
                result != null && result.isString() ? result.plainText() : null,
                RawJson.of(new Payload(delivery.id(), delivery.triggerId(), result, success.truncated())));
        var origin = new Origin(
                delivery.recipientId(), null, lineage, question.origin().trace(), null);
        return new Notices.Reply(origin, agents.get(delivery.senderId()), message);
    }
}
