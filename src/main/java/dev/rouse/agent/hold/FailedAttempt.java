package dev.rouse.agent.hold;

import dev.rouse.failure.Category;
import dev.rouse.failure.Failure;
import dev.rouse.failure.Progress;
import dev.rouse.failure.Verdict;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What an agent's hold needs to know of a failed attempt.
 *
 * @param previous the failure of the delivery's attempt before this one
 * @param rerunPermits whether the delivery's {@code rerun} would let it run again
 * @param givenBack how many of the delivery's earlier calls cost it no attempt
 * @param strandsThread it was the last attempt, the agent {@link #looksDown}, and others of its thread wait behind it
 *     or, for a subscriber, are to be expected
 */
public record FailedAttempt(
        UUID deliveryId,
        int senderId,
        Instant acceptedAt,
        Instant startedAt,
        Verdict verdict,
        @Nullable Failure previous,
        Blame blame,
        boolean rerunPermits,
        int givenBack,
        boolean strandsThread) {

    /** What a failure is evidence of. */
    public enum Blame {
        /** The agent may be down. */
        OUTAGE,
        /** The agent may need a person, as with an expired login. */
        SETUP,
        /** The agent answered, and nothing in its answer calls for the breaker. */
        MESSAGE,
        /** Rouse or the sender cut the attempt short or kept it from being made, which says nothing about the agent. */
        NOBODY;

        /**
         * @param senderSetDeadline the attempt's timeout was lower than the agent's own
         * @param refusedOften the agent has already told this delivery many times when to come back
         */
        public static Blame of(
                Verdict verdict, Thresholds thresholds, boolean senderSetDeadline, boolean refusedOften) {
            Failure failure = verdict.failure();
            boolean wentSilent = failure.rule().equals("heartbeat");
            if ((failure.category() == Category.INTERRUPTED && !wentSilent)
                    || failure.rule().equals("template")
                    || (senderSetDeadline && failure.rule().equals("deadline"))) {
                return NOBODY;
            }
            if ((refusalWait(verdict) != null && !refusedOften) || isGone(failure)) {
                return MESSAGE;
            }
            if (failure.retryable() || wentSilent) {
                return thresholds.outageAfter() > 0 ? OUTAGE : MESSAGE;
            }
            return NEED_A_PERSON.contains(failure.category()) && thresholds.pauseAfter() > 0 ? SETUP : MESSAGE;
        }
    }

    private static final Set<Category> NEED_A_PERSON = Set.of(Category.AUTH, Category.CONFIG, Category.QUOTA);

    // These come back as soon as a login or an allowance runs out again, whatever the message.
    private static final Set<Category> OF_THE_ACCOUNT = Set.of(Category.AUTH, Category.QUOTA, Category.RATE_LIMIT);

    private static final Set<Category> TYPICAL_OF_BAD_MESSAGES =
            Set.of(Category.TIMEOUT, Category.CRASH, Category.CONFIG, Category.INTERRUPTED);
    private static final int MAX_PROBE_MINUTES = 40;

    private static final Set<Integer> OF_A_GATEWAY = Set.of(502, 503, 504);
    public static final Duration LONG_DOWN = Duration.ofMinutes(5);

    /** Whether the message is very unlikely to be the cause, after failing like this for so long. */
    public static boolean looksDown(Verdict verdict, Duration failingFor) {
        Integer status = verdict.failure().httpStatus();
        return status == null
                ? verdict.progress() == Progress.NOT_STARTED
                        && verdict.failure().category() == Category.NETWORK
                : OF_A_GATEWAY.contains(status) && failingFor.compareTo(LONG_DOWN) >= 0;
    }

    /** The wait that a rate limit or a quota states, if that is what refused the attempt. */
    public static @Nullable Duration refusalWait(Verdict verdict) {
        Category category = verdict.failure().category();
        return category == Category.RATE_LIMIT || category == Category.QUOTA ? verdict.statedWait() : null;
    }

    static boolean isGone(Failure failure) {
        return Objects.equals(failure.httpStatus(), 410) && !failure.rule().equals("resource");
    }

    boolean pointsAtAgent() {
        return blame == Blame.OUTAGE || blame == Blame.SETUP;
    }

    /** If it was not, the message cannot be the cause. */
    boolean reachedAgent() {
        return verdict.progress() != Progress.NOT_STARTED;
    }

    boolean mayBeMessagesFault() {
        return reachedAgent() && !OF_THE_ACCOUNT.contains(verdict.failure().category());
    }

    /** A bad message must not be run for ever, or block its thread, just because no good one is there to expose it. */
    boolean hasProbedEnough(Instant now) {
        Failure failure = verdict.failure();
        boolean typical =
                TYPICAL_OF_BAD_MESSAGES.contains(failure.category()) || Objects.equals(failure.httpStatus(), 500);
        long minutesEach = Math.max(1, Duration.between(startedAt, now).toMinutes());
        return typical && mayBeMessagesFault() && failedAsBefore() && givenBack * minutesEach >= MAX_PROBE_MINUTES;
    }

    boolean failedAsBefore() {
        return previous != null && symptomOf(previous).equals(symptom());
    }

    String reason() {
        return verdict.failure().message();
    }

    String symptom() {
        return symptomOf(verdict.failure());
    }

    // The probe's query builds the same text from a stored error.
    private static String symptomOf(Failure failure) {
        return failure.category() + " " + Objects.toString(failure.httpStatus(), "");
    }
}
