package dev.rouse.transport;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.rouse.database.Ids;
import dev.rouse.delivery.Message;
import dev.rouse.delivery.OpenDelivery;
import dev.rouse.delivery.Trigger;
import dev.rouse.delivery.queue.StartedCall;
import dev.rouse.failure.Category;
import dev.rouse.failure.Failure;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a recipient is given. */
public record Call(
        UUID deliveryId,
        UUID triggerId,
        UUID idempotencyKey,
        int attempt,
        int maxAttempts,
        @Nullable LastError lastError,
        String from,
        String to,
        @JsonUnwrapped Message message,
        Instant createdAt,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Earlier> earlier,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String attemptToken) {

    public Call {
        // JSON leaves it out where it is empty.
        earlier = requireNonNullElse(earlier, List.of());
    }

    public record LastError(Category category, String message) {}

    /** A message that was merged into this call. It has the same sender and thread. */
    public record Earlier(
            UUID deliveryId, UUID triggerId, @JsonUnwrapped Message message, Instant createdAt) {}

    public static Call of(StartedCall started, String from, String to, @Nullable String attemptToken) {
        OpenDelivery delivery = started.delivery();
        Trigger trigger = started.trigger();
        Failure last = delivery.lastError();
        return new Call(
                delivery.id(),
                trigger.id(),
                delivery.id(),
                delivery.attempt(),
                delivery.policy().maxAttempts(),
                last == null ? null : new LastError(last.category(), last.message()),
                from,
                to,
                trigger.message(),
                trigger.createdAt(),
                started.earlier().stream()
                        .map(each -> new Earlier(
                                Ids.delivery(each.id(), delivery.recipientId()),
                                each.id(),
                                each.message(),
                                each.createdAt()))
                        .toList(),
                attemptToken);
    }

    /** The sender's own words, which are no evidence of a failure when a recipient echoes them. */
    public List<String> texts() {
        return earlier.isEmpty()
                ? message.texts()
                : Stream.concat(earlier.stream().map(Earlier::message), Stream.of(message))
                        .flatMap(each -> each.texts().stream())
                        .toList();
    }

    /** Oldest first, the merged ones included. */
    public List<UUID> triggerIds() {
        return Stream.concat(earlier.stream().map(Earlier::triggerId), Stream.of(triggerId))
                .toList();
    }
}
