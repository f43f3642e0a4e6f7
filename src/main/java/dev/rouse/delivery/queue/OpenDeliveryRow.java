package dev.rouse.delivery.queue;

import dev.rouse.access.Caller;
import dev.rouse.delivery.State;
import dev.rouse.json.EnumNames;
import dev.rouse.json.Times;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;
import java.util.UUID;
import org.hibernate.annotations.DynamicUpdate;
import org.jspecify.annotations.Nullable;

/** One row of the retry table. Change it only under its lock: dispatch writes the same rows in bulk, past JPA. */
@Entity
@DynamicUpdate
@Table(name = "open_delivery")
class OpenDeliveryRow {

    @Id
    private UUID id;

    private int recipientId;
    private String state;
    private int serial;
    private Instant dueAt;

    @SuppressWarnings("UnusedVariable") // The query for silent attempts reads it.
    private @Nullable Instant heardAt;

    protected OpenDeliveryRow() {}

    UUID id() {
        return id;
    }

    int recipientId() {
        return recipientId;
    }

    Caller.AttemptId attemptId() {
        return new Caller.AttemptId(id, serial);
    }

    boolean runs(Caller.AttemptId attempt) {
        return is(State.RUNNING) && attemptId().equals(attempt);
    }

    boolean is(State wanted) {
        return state.equals(EnumNames.of(wanted));
    }

    void heartbeat(Instant now) {
        heardAt = now;
    }

    void makeDue(Instant now) {
        dueAt = Times.earlier(dueAt, now);
    }
}
