package dev.rouse.output;

import dev.rouse.delivery.OpenDelivery;
import java.util.UUID;

/** The attempt that has printed something. */
record OutputOwner(UUID id, int serial, int attempt) {

    static OutputOwner of(OpenDelivery delivery) {
        return new OutputOwner(delivery.id(), delivery.serial(), delivery.attempt());
    }
}
