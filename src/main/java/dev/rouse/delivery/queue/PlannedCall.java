package dev.rouse.delivery.queue;

import dev.rouse.agent.Agent;
import dev.rouse.agent.hold.Via;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A call that is about to start, under the id of its newest delivery.
 *
 * @param earlier the deliveries that are merged into it, oldest first
 * @param size of all its messages
 */
public record PlannedCall(
        UUID id,
        List<UUID> earlier,
        Agent agent,
        Via via,
        @Nullable String threadKey,
        int size) {

    boolean isMerged() {
        return !earlier.isEmpty();
    }

    Stream<UUID> deliveryIds() {
        return Stream.concat(earlier.stream(), Stream.of(id));
    }
}
