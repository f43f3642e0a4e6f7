package dev.rouse.agent;

import dev.rouse.failure.Category;
import dev.rouse.failure.Verdict;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What an agent's hold needs to know of a failed attempt. */
public record FailedAttempt(UUID deliveryId, Instant startedAt, Verdict verdict) {

    /** The wait that a rate limit or a quota states, if that is what refused the attempt. */
    public @Nullable Duration refusalWait() {
        Category category = verdict.failure().category();
        return category == Category.RATE_LIMIT || category == Category.QUOTA ? verdict.statedWait() : null;
    }

    /** A recipient that says when to come back is up, so that is no sign of an outage. */
    boolean isTransient() {
        return verdict.failure().retryable() && refusalWait() == null;
    }

    /** Every other delivery would fail the same way until a person steps in. */
    boolean needsOperator() {
        Category category = verdict.failure().category();
        return !verdict.failure().retryable()
                && (category == Category.AUTH || category == Category.CONFIG || category == Category.QUOTA);
    }
}
