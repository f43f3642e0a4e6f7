package dev.rouse.dispatch;

import static java.util.Objects.requireNonNull;

import dev.rouse.delivery.queue.StartedCall;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The slots of one commit. Closing releases those that were not launched, so no failure can leak one. */
final class Reservations implements AutoCloseable {

    private final Map<UUID, Slot> byDelivery = new HashMap<>();
    private final Slots slots;
    private final Launcher launcher;

    Reservations(Slots slots, Launcher launcher) {
        this.slots = slots;
        this.launcher = launcher;
    }

    /** False if there is no slot to add. */
    boolean add(@Nullable Slot slot) {
        return slot != null && byDelivery.put(slot.deliveryId(), slot) == null;
    }

    boolean isEmpty() {
        return byDelivery.isEmpty();
    }

    void launch(StartedCall call) {
        UUID id = call.delivery().id();
        if (launcher.launch(requireNonNull(byDelivery.get(id)), call)) {
            byDelivery.remove(id);
        }
    }

    @Override
    public void close() {
        byDelivery.values().forEach(slots::release);
        byDelivery.clear();
    }
}
