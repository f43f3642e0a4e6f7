package dev.rouse.transport;

import dev.rouse.delivery.Outcome;
import dev.rouse.failure.Category;
import dev.rouse.failure.Progress;
import dev.rouse.failure.Verdict;
import dev.rouse.problem.Problem;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** An attempt that ended before anything was sent, since its message does not fit the transport's templates. */
record UnsentCall(CompletableFuture<Optional<Outcome>> end) implements Exchange {

    UnsentCall(Attempt attempt, Problem cause) {
        this(CompletableFuture.completedFuture(Optional.of(attempt.failed(Verdict.of(
                Category.INVALID, Progress.NOT_STARTED, "template", "The call was not sent: " + cause.detail())))));
    }

    @Override
    public void stop(Stop reason) {}
}
