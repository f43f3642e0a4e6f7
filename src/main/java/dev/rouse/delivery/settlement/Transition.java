package dev.rouse.delivery.settlement;

import dev.rouse.delivery.OpenDelivery;
import dev.rouse.delivery.Outcome;
import dev.rouse.delivery.State;
import dev.rouse.failure.Failure;
import dev.rouse.failure.Progress;
import dev.rouse.json.EnumNames;
import dev.rouse.json.RawJson;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Where an outcome takes its delivery.
 *
 * @param error the failure that this outcome brings, if it brings one
 * @param refund why the attempt is given back, if it is
 */
public record Transition(
        Outcome outcome,
        State state,
        @Nullable Failure error,
        @Nullable Instant nextAttemptAt,
        Refund refund) {

    public enum Refund {
        NONE,
        /** It was never sent, or the agent's hold explains its failure. */
        EXCUSED,
        /** A rate limit or quota said when to come back. These are counted, since they could go on for ever. */
        REFUSED
    }

    static Transition end(Outcome outcome, State state, @Nullable Failure error) {
        return new Transition(outcome, state, error, null, Refund.NONE);
    }

    Transition retryingAt(Instant time) {
        return state.isOpen() ? new Transition(outcome, state, error, time, refund) : this;
    }

    public OpenDelivery delivery() {
        return outcome.delivery();
    }

    public @Nullable RawJson result() {
        return outcome instanceof Outcome.Succeeded success ? success.result() : null;
    }

    /** After an attempt that never started, earlier work still may have run. Null where the error needs no change. */
    @Nullable
    Failure errorKeepingMayHaveRun() {
        Failure earlier = delivery().lastError();
        boolean neverStarted =
                outcome instanceof Outcome.Failed failed && failed.verdict().progress() == Progress.NOT_STARTED;
        return error != null && neverStarted && earlier != null && earlier.mayHaveRun()
                ? new Failure(
                        error.category(),
                        error.retryable(),
                        true,
                        error.message(),
                        error.detail(),
                        error.errorType(),
                        error.errorCode(),
                        error.httpStatus(),
                        error.exitCode(),
                        error.rule())
                : null;
    }

    @Nullable
    Duration statedWait() {
        return outcome instanceof Outcome.Failed failed ? failed.verdict().statedWait() : null;
    }

    @Nullable
    String eventType() {
        if (outcome instanceof Outcome.Unsent) {
            return null;
        }
        return state == State.RETRYING ? "trigger_retry" : "trigger_" + EnumNames.of(state);
    }
}
