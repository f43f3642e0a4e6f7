package dev.rouse.trigger;

import dev.rouse.delivery.Message;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Where a model's sends go if they name no thread: into that of its attempt.
 *
 * @param key null if the attempt has no thread
 */
public record InheritedThread(UUID deliveryId, @Nullable String key) {

    /** A question always gets a thread, or its answer would reach a session that knows nothing of it. */
    @Nullable
    String keyFor(TriggerRequest request) {
        return key == null && Boolean.TRUE.equals(request.reply()) ? Message.threadOfDelivery(deliveryId) : key;
    }
}
