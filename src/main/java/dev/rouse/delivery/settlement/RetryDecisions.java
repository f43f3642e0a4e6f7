package dev.rouse.delivery.settlement;

import static java.util.Objects.requireNonNullElse;

import dev.rouse.agent.hold.FailedAttempt;
import dev.rouse.agent.hold.Throttle;
import dev.rouse.agent.policy.Rerun;
import dev.rouse.delivery.OpenDelivery;
import dev.rouse.delivery.Outcome;
import dev.rouse.delivery.State;
import dev.rouse.failure.Category;
import dev.rouse.failure.Failure;
import dev.rouse.failure.Progress;
import dev.rouse.failure.Verdict;
import dev.rouse.settings.Settings;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.stereotype.Component;

/** Decides what follows from an outcome: an end, or a retry and its time. */
@Component
public class RetryDecisions {

    static final int MAX_REFUNDS = 10;

    private final boolean retriesEnabled;

    @Autowired
    RetryDecisions(Settings settings) {
        this(settings.retriesEnabled());
    }

    RetryDecisions(boolean retriesEnabled) {
        this.retriesEnabled = retriesEnabled;
    }

    public boolean mayRetry(Rerun rerun, Verdict verdict) {
        return retriesEnabled && rerun.permitsRetry(verdict);
    }

    boolean mayRepeat(Outcome.Failed failed) {
        return retriesEnabled
                && failed.delivery()
                        .policy()
                        .rerun()
                        .permitsRepeat(failed.verdict().progress());
    }

    Transition decide(Outcome outcome, Excuse excuse, Instant now) {
        OpenDelivery delivery = outcome.delivery();
        if (outcome instanceof Outcome.Failed failed) {
            return afterFailure(failed, excuse, now);
        }
        if (outcome instanceof Outcome.Unsent) {
            State before = delivery.lastError() == null ? State.QUEUED : State.RETRYING;
            return new Transition(outcome, before, null, delivery.dueAt(), Transition.Refund.EXCUSED);
        }
        if (outcome instanceof Outcome.Expired) {
            return Transition.end(outcome, State.FAILED, expiry(delivery));
        }
        if (outcome instanceof Outcome.Read) {
            return Transition.end(outcome, State.STORED, null);
        }
        if (outcome instanceof Outcome.Canceled) {
            Failure cutShort = delivery.state() == State.RUNNING
                    ? own(Category.INTERRUPTED, Progress.UNCERTAIN, "canceled", "Canceled while it ran")
                    : null;
            return Transition.end(outcome, State.CANCELED, cutShort);
        }
        if (outcome instanceof Outcome.Succeeded success && success.truncated() && delivery.workflowId() != null) {
            return Transition.end(
                    outcome,
                    State.FAILED,
                    own(
                            Category.CONTRACT,
                            Progress.UNCERTAIN,
                            "result_too_large",
                            "The result is over the limit of 1 MiB"));
        }
        return Transition.end(outcome, State.DELIVERED, null);
    }

    private Transition afterFailure(Outcome.Failed failed, Excuse excuse, Instant now) {
        OpenDelivery delivery = failed.delivery();
        Verdict verdict = failed.verdict();
        boolean handedOver = excuse.handedOver();
        // Refusals stay counted, or two transports could refuse one delivery in turn for ever.
        boolean excused = excuse.byHold() || (handedOver && FailedAttempt.refusalWait(verdict) == null);
        boolean retryable = excused || mayRetry(delivery.policy().rerun(), verdict);
        Failure error = verdict.failure().withRetryable(retryable);
        Transition.Refund refund = excused ? Transition.Refund.EXCUSED : refundForRefusal(failed);
        Duration stated = handedOver ? null : verdict.statedWait();
        boolean attemptsLeft = refund != Transition.Refund.NONE
                || delivery.attempt() < delivery.policy().maxAttempts();
        boolean backInTime = stated == null || now.plus(stated).isBefore(delivery.expiresAt());
        if (!retryable || !attemptsLeft || !backInTime) {
            return Transition.end(failed, State.FAILED, error);
        }
        Instant retryAt = handedOver ? now : now.plus(waitAfter(failed, excused));
        return new Transition(failed, State.RETRYING, error, retryAt, refund);
    }

    private static Duration waitAfter(Outcome.Failed failed, boolean excused) {
        Duration refusal = FailedAttempt.refusalWait(failed.verdict());
        if (refusal != null) {
            // The throttle holds it for the rest of the wait, and needs a due delivery to probe with.
            return Collections.min(List.of(refusal, Throttle.BETWEEN_PROBES));
        }
        OpenDelivery delivery = failed.delivery();
        // A hold spaces its probes itself.
        Duration backoff = excused
                ? Duration.ZERO
                : delivery.policy()
                        .backoff()
                        .jittered(
                                delivery.attempt(), ThreadLocalRandom.current().nextDouble());
        return requireNonNullElse(failed.verdict().statedWait(), backoff);
    }

    private static Transition.Refund refundForRefusal(Outcome.Failed failed) {
        return FailedAttempt.refusalWait(failed.verdict()) != null
                        && failed.delivery().refunds() < MAX_REFUNDS
                ? Transition.Refund.REFUSED
                : Transition.Refund.NONE;
    }

    private static Failure expiry(OpenDelivery delivery) {
        Failure last = delivery.lastError();
        if (last == null) {
            return own(Category.EXPIRED, Progress.NOT_STARTED, "ttl", "Its ttl ran out before it could start");
        }
        return own(
                Category.EXPIRED,
                last.mayHaveRun() ? Progress.UNCERTAIN : Progress.FAILED,
                "ttl",
                "Its ttl ran out; the last error was: " + last.message());
    }

    private static Failure own(Category category, Progress progress, String rule, String message) {
        return Verdict.of(category, progress, rule, message).failure();
    }
}
