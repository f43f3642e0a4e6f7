package dev.rouse.agent.hold;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * An agent's failures since its last success.
 *
 * @param deliveries the first few that the transient failures belong to
 * @param afterResume the breaker was closed by hand, and not by a success
 */
record Streak(
        int transientFailures,
        int finalFailures,
        @JsonSetter(nulls = Nulls.AS_EMPTY) List<UUID> deliveries,
        boolean afterResume) {

    static final Streak NONE = new Streak(0, 0, List.of(), false);
    static final Streak AFTER_RESUME = new Streak(0, 0, List.of(), true);

    private static final int MAX_DELIVERIES = 20;

    Streak after(FailedAttempt failed) {
        return switch (failed.blame()) {
            case OUTAGE ->
                isKnownBad(failed)
                        ? this
                        : new Streak(transientFailures + 1, 0, with(failed.deliveryId()), afterResume);
            case SETUP -> isKnownBad(failed) ? this : new Streak(0, finalFailures + 1, List.of(), afterResume);
            case MESSAGE -> NONE;
            case NOBODY -> this;
        };
    }

    boolean includes(FailedAttempt failed) {
        return deliveries.contains(failed.deliveryId());
    }

    /** The rest of a lone thread cannot be tried, so its head's failures count twice. */
    boolean opensBreaker(Thresholds thresholds, FailedAttempt latest) {
        return (deliveries.size() > 1 && transientFailures >= thresholds.outageAfter())
                || (latest.strandsThread() && 2 * transientFailures >= thresholds.outageAfter())
                || (finalFailures > 0 && finalFailures >= thresholds.pauseAfter());
    }

    /** The message failed in the same way before, and the agent has answered another since. So the message is at fault. */
    private boolean isKnownBad(FailedAttempt failed) {
        return failed.mayBeMessagesFault() && failed.failedAsBefore() && !afterResume && !includes(failed);
    }

    private List<UUID> with(UUID delivery) {
        return Stream.concat(deliveries.stream(), Stream.of(delivery))
                .distinct()
                .limit(MAX_DELIVERIES)
                .toList();
    }
}
