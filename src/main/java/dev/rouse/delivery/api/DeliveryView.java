package dev.rouse.delivery.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.rouse.agent.Agent;
import dev.rouse.agent.hold.Via;
import dev.rouse.codingcli.Usage;
import dev.rouse.delivery.NewDelivery;
import dev.rouse.delivery.State;
import dev.rouse.delivery.Trigger;
import dev.rouse.delivery.admission.HeldBy;
import dev.rouse.failure.Failure;
import dev.rouse.json.RawJson;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A delivery as the API shows it. Lists leave out {@code attempts}. */
public record DeliveryView(
        UUID id,
        UUID triggerId,
        String key,
        String from,
        String to,
        @JsonUnwrapped @Nullable Heading heading,
        State state,
        int attempt,
        int maxAttempts,
        @Nullable Instant nextAttemptAt,
        @Nullable HeldBy heldBy,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable UUID mergedInto,
        @Nullable Failure lastError,
        @Nullable RawJson result,
        boolean resultTruncated,
        boolean read,
        @Nullable String threadKey,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable UUID workflowId,
        Instant createdAt,
        @Nullable Instant expiresAt,
        @Nullable Instant endedAt,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<Attempt> attempts) {

    /** Left out within a trigger, which states it once for all its deliveries. */
    public record Heading(
            @Nullable String sourceId,
            String type,
            @Nullable String subject) {}

    public record Attempt(
            int attempt,
            Instant startedAt,
            @Nullable Instant endedAt,
            String node,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            Via via,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            UUID mergedInto,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            String sessionId,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            List<String> deniedTools,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            String answeredBy,

            @Nullable Usage usage,

            @Nullable Failure error) {}

    /** The view of a delivery that was just accepted, built without a query. */
    public static DeliveryView of(NewDelivery delivery, String from) {
        Trigger trigger = delivery.trigger();
        Agent recipient = delivery.recipient();
        boolean queued = delivery.state() == State.QUEUED;
        return new DeliveryView(
                delivery.id(),
                trigger.id(),
                key(trigger.id(), trigger.origin().sourceId(), recipient.name()),
                from,
                recipient.name(),
                null,
                delivery.state(),
                delivery.state() == State.RUNNING ? 1 : 0,
                delivery.policy().maxAttempts(),
                queued ? delivery.dueAt() : null,
                queued ? HeldBy.holdOf(recipient, trigger.createdAt()) : null,
                null,
                null,
                null,
                false,
                false,
                trigger.message().threadKey(),
                trigger.origin().workflowId(),
                trigger.createdAt(),
                delivery.state().isOpen() ? delivery.expiresAt() : null,
                delivery.state().isOpen() ? null : trigger.createdAt(),
                null);
    }

    static String key(UUID triggerId, @Nullable String sourceId, String recipient) {
        return (sourceId == null ? triggerId.toString() : sourceId) + "::" + recipient;
    }
}
