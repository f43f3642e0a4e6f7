package dev.rouse.transport;

import dev.rouse.delivery.OpenDelivery;
import dev.rouse.delivery.Outcome;
import dev.rouse.failure.Category;
import dev.rouse.failure.Progress;
import dev.rouse.failure.Verdict;
import dev.rouse.json.Durations;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** An attempt under way. */
public interface Exchange {

    enum Stop {
        TIMEOUT,
        IDLE,
        /** Rouse is shutting down, or the delivery was canceled or taken over. */
        INTERRUPT
    }

    /**
     * Completes once nothing of the attempt is left on this node. It is empty when the recipient has taken the work on
     * and will report by token.
     */
    CompletableFuture<Optional<Outcome>> end();

    /** Does not block, and does nothing the second time. */
    void stop(Stop reason);

    /** Whether it should be stopped for having nothing more to say. Time that the machine slept does not count. */
    default boolean isIdle() {
        return false;
    }

    /** How long Rouse has kept the recipient from sending, for lack of memory. That time is not the attempt's. */
    default Duration heldBack() {
        return Duration.ZERO;
    }

    /** Gives the outcome's memory back to the budget, once the outcome has been stored. */
    default void release() {}

    static Verdict interrupted(Progress progress) {
        return Verdict.interrupted(progress);
    }

    static Verdict timedOut(OpenDelivery delivery, Progress progress, @Nullable String detail) {
        return timedOut(delivery.policy().timeout(), progress, detail);
    }

    static Verdict timedOut(Duration timeout, Progress progress, @Nullable String detail) {
        return Verdict.of(
                Category.TIMEOUT, progress, "deadline", "Timed out after " + Durations.format(timeout), detail);
    }
}
