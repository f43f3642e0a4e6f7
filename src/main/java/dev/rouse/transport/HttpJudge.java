package dev.rouse.transport;

import dev.rouse.agent.Transport;
import dev.rouse.delivery.OpenDelivery;
import dev.rouse.delivery.Outcome;
import dev.rouse.failure.Category;
import dev.rouse.failure.Failure;
import dev.rouse.failure.Output;
import dev.rouse.failure.Progress;
import dev.rouse.failure.Verdict;
import dev.rouse.failure.classifier.Classifier;
import dev.rouse.transport.http.BrokenHead;
import dev.rouse.transport.http.Connection;
import dev.rouse.transport.http.NotSent;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Gives an HTTP exchange that has ended its outcome, which is empty if the recipient will report by token.
 *
 * @param connection null if the request was never handed to one
 */
record HttpJudge(
        Attempt attempt, HttpReply.Received reply, @Nullable Connection connection, Instant now) {

    private static final Duration AFTER_STALE_CONNECTION = Duration.ofSeconds(1);

    /** The whole reply has arrived. */
    Optional<Outcome> answered() {
        try {
            return byStatus(reply.status(), reply.body().read());
        } catch (IOException e) {
            return incomplete(reply.status(), unreadable(e));
        }
    }

    Optional<Outcome> stopped(Exchange.Stop reason) {
        Progress progress = connection == null ? Progress.NOT_STARTED : Progress.UNCERTAIN;
        if (reason != Exchange.Stop.INTERRUPT) {
            return incomplete(reply.status(), Exchange.timedOut(attempt.delivery(), progress, null));
        }
        return connection == null
                ? Optional.of(new Outcome.Unsent(attempt.delivery()))
                : incomplete(reply.status(), Exchange.interrupted(progress));
    }

    Optional<Outcome> broken(Exception failure, boolean requestBegun) {
        Verdict verdict = NotSent.verdictOn(failure).orElseGet(() -> Classifier.classify(failure, requestBegun));
        if (failure instanceof BrokenHead head) {
            return incomplete(head.status(), head.isOverLimit() ? unreadable(head) : verdict);
        }
        boolean stale = connection != null
                && connection.isReused()
                && reply.status() == 0
                && verdict.failure().category() == Category.NETWORK;
        return incomplete(reply.status(), stale ? withoutBackoff(verdict) : verdict);
    }

    /**
     * An error status decides even without its body. A 2xx does not: servers that stream send it before the work is
     * done, and the missing part may be a failure envelope.
     */
    private Optional<Outcome> incomplete(int status, Verdict cause) {
        if (status == 0) {
            return Optional.of(attempt.failed(cause));
        }
        return status / 100 != 2 || attempt.isAcknowledgement(status)
                ? byStatus(status, bodySoFar())
                : Optional.of(attempt.failed(withStatus(status, cause)));
    }

    private Optional<Outcome> byStatus(int status, Output body) {
        Outcome outcome = attempt.judge(body, new Output(), status, null, reply.retryAfter(), now);
        if (outcome instanceof Outcome.Failed failed && concernsOneResource(status)) {
            return Optional.of(attempt.failed(ofOneResource(failed.verdict())));
        }
        return attempt.isAcknowledgement(status) && outcome instanceof Outcome.Succeeded
                ? Optional.empty()
                : Optional.of(outcome);
    }

    /** Where the message chooses the URL, that it leads nowhere says nothing about the agent, and must not pause it. */
    private boolean concernsOneResource(int status) {
        return (status / 100 == 3 || status == 404 || status == 410)
                && attempt.transport() instanceof Transport.Http http
                && http.hasReferenceInUrl();
    }

    private static Verdict ofOneResource(Verdict verdict) {
        Failure cause = verdict.failure();
        var failure = new Failure(
                cause.category() == Category.CONFIG ? Category.INVALID : cause.category(),
                cause.retryable(),
                cause.mayHaveRun(),
                cause.message(),
                cause.detail(),
                cause.errorType(),
                cause.errorCode(),
                cause.httpStatus(),
                null,
                "resource");
        return new Verdict(failure, verdict.progress(), verdict.statedWait());
    }

    private Output bodySoFar() {
        try {
            return reply.body().read();
        } catch (IOException unreadable) {
            return new Output();
        }
    }

    // Most likely the recipient closed the pooled connection just as it was leased, which is no reason to back off.
    private Verdict withoutBackoff(Verdict verdict) {
        OpenDelivery delivery = attempt.delivery();
        Duration backoff = delivery.policy().backoff().after(delivery.attempt());
        return new Verdict(
                verdict.failure(), verdict.progress(), Collections.min(List.of(AFTER_STALE_CONNECTION, backoff)));
    }

    private static Verdict unreadable(IOException cause) {
        return Verdict.of(
                Category.CONTRACT,
                Progress.UNCERTAIN,
                "unreadable_reply",
                "The reply cannot be read: " + cause.getMessage());
    }

    private static Verdict withStatus(int status, Verdict verdict) {
        Failure cause = verdict.failure();
        var failure = new Failure(
                cause.category(),
                cause.retryable(),
                true,
                cause.message(),
                cause.detail(),
                null,
                null,
                status,
                null,
                cause.rule());
        return new Verdict(failure, Progress.UNCERTAIN, null);
    }
}
