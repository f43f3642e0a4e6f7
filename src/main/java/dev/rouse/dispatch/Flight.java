package dev.rouse.dispatch;

import dev.rouse.access.Caller;
import dev.rouse.delivery.OpenDelivery;
import dev.rouse.transport.Exchange;

/**
 * An attempt that this node runs. It keeps its slot and its thread until it has ended and its outcome is written.
 *
 * @param weight the memory that it takes
 * @param launchedAt by {@link System#nanoTime}
 */
record Flight(OpenDelivery delivery, Exchange exchange, long weight, long launchedAt) {

    Caller.AttemptId attemptId() {
        return new Caller.AttemptId(delivery.id(), delivery.serial());
    }
}
