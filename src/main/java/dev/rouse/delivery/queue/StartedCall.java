package dev.rouse.delivery.queue;

import dev.rouse.delivery.OpenDelivery;
import dev.rouse.delivery.Trigger;
import java.util.List;

/**
 * A call whose attempt has been counted.
 *
 * @param earlier the triggers that are merged into it, oldest first
 */
public record StartedCall(OpenDelivery delivery, Trigger trigger, List<Trigger> earlier) {}
