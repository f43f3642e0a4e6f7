package dev.rouse.dispatch;

import dev.rouse.concurrent.BackgroundJobs;
import dev.rouse.concurrent.BackgroundLoop;
import dev.rouse.concurrent.MonotonicClock;
import dev.rouse.database.DatabaseClock;
import dev.rouse.delivery.OpenDelivery;
import dev.rouse.delivery.Outcome;
import dev.rouse.failure.Category;
import dev.rouse.failure.Progress;
import dev.rouse.failure.Verdict;
import dev.rouse.transport.Exchange;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/**
 * Writes outcomes, on a thread of its own, and then releases their slots. Whatever has ended since the last commit goes
 * into the next. The write is retried, never the work.
 */
@Component
class Recorder {

    private static final Logger log = LoggerFactory.getLogger(Recorder.class);
    private static final Executor LATER = CompletableFuture.delayedExecutor(5, TimeUnit.SECONDS);

    // Both are bounded by the slots, whose memory stays reserved until the outcome is written.
    private final Queue<FinishedAttempt> finished = new LinkedBlockingQueue<>();
    private final List<FinishedAttempt> batch = new ArrayList<>();
    private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
    private final OutcomeWriter writer;
    private final RunningAttempts attempts;
    private final Slots slots;
    private final Reconciler reconciler;
    private final BatchingPolicy batching;
    private final DatabaseClock clock;
    private final MonotonicClock monotonic;
    private final BackgroundLoop loop;
    private volatile boolean gathering;
    private volatile boolean hurried;

    Recorder(
            OutcomeWriter writer,
            RunningAttempts attempts,
            Slots slots,
            Reconciler reconciler,
            BatchingPolicy batching,
            DatabaseClock clock,
            MonotonicClock monotonic,
            BackgroundJobs jobs) {
        this.writer = writer;
        this.attempts = attempts;
        this.slots = slots;
        this.reconciler = reconciler;
        this.batching = batching;
        this.clock = clock;
        this.monotonic = monotonic;
        this.loop = jobs.loop("recorder", this::step);
    }

    void onRecorded(Runnable listener) {
        listeners.add(listener);
    }

    /** Counts a launched attempt as running, and records its outcome when it comes. */
    void follow(Slot slot, OpenDelivery delivery, Exchange exchange) {
        var attempt = new RunningAttempt(slot, delivery, exchange, monotonic.nanos());
        slot.queue().launched(attempt, clock.instant());
        attempts.add(attempt);
        var unused = exchange.end().whenComplete((outcome, fault) -> {
            var ended = new FinishedAttempt(
                    attempt,
                    fault == null ? outcome.orElse(null) : unreadable(delivery, fault),
                    monotonic.nanos() - attempt.launchedAt());
            slot.queue().finished(ended);
            enqueue(ended);
        });
    }

    /** Work is waiting for slots, so outcomes gather only until half of the running attempts have ended. */
    void hurry() {
        hurried = true;
        wakeIfWorthACommit();
    }

    int unwritten() {
        return finished.size();
    }

    private void enqueue(FinishedAttempt ended) {
        finished.add(ended);
        if (ended.attempt().delivery().workflowId() != null) {
            // Its workflow starts nothing in its place until this is written.
            loop.wake();
        } else {
            wakeIfWorthACommit();
        }
    }

    private void wakeIfWorthACommit() {
        if (!finished.isEmpty() && (!gathering || (hurried && unwritten() * 2 >= attempts.count()))) {
            loop.wake();
        }
    }

    // A batch whose write fails is kept for the next step.
    private Duration step() {
        int bytes = batch.stream().mapToInt(FinishedAttempt::resultSize).sum();
        while (!BatchingPolicy.isFull(batch.size(), bytes) && !finished.isEmpty()) {
            bytes += finished.element().resultSize();
            batch.add(finished.remove());
        }
        boolean full = BatchingPolicy.isFull(batch.size(), bytes);
        hurried = false;
        gathering = batching.gathersOutcomesAfter(batch.size());
        List<Outcome> refused = writer.write(batch.stream()
                .map(FinishedAttempt::outcome)
                .filter(Objects::nonNull)
                .toList());
        batching.countOutcomes(batch.size());
        for (FinishedAttempt ended : batch) {
            if (ended.outcome() != null && refused.contains(ended.outcome())) {
                // It keeps its slot, so that its work is not repeated, and holds up nothing else.
                LATER.execute(() -> enqueue(ended));
            } else {
                release(ended);
            }
        }
        batch.clear();
        listeners.forEach(Runnable::run);
        if (full || (!gathering && !finished.isEmpty())) {
            return Duration.ZERO;
        }
        return gathering ? BatchingPolicy.GATHER_OUTCOMES : BackgroundLoop.UNTIL_WOKEN;
    }

    private void release(FinishedAttempt ended) {
        RunningAttempt attempt = ended.attempt();
        attempts.remove(attempt);
        attempt.exchange().release();
        slots.release(
                attempt.slot(), ended.outcome() == null ? attempt.delivery().attemptId() : null);
        if (ended.outcome() == null) {
            // Its report may have come already.
            reconciler.checkSoon(attempt.delivery().recipientId());
        }
    }

    private static Outcome unreadable(OpenDelivery delivery, Throwable fault) {
        log.error("The reply for delivery {} could not be read", delivery.id(), fault);
        return new Outcome.Failed(
                delivery,
                Verdict.of(Category.UNKNOWN, Progress.UNCERTAIN, "unreadable", "Rouse could not read the reply"));
    }
}
