package dev.rouse.dispatch;

import dev.rouse.cluster.Membership;
import dev.rouse.concurrent.BackgroundJobs;
import dev.rouse.database.DatabaseClock;
import dev.rouse.delivery.StartingNode;
import dev.rouse.delivery.queue.StalePlanException;
import dev.rouse.delivery.queue.StartedCall;
import dev.rouse.json.Times;
import dev.rouse.settings.Settings;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.springframework.context.SmartLifecycle;
import org.springframework.stereotype.Component;

/** The loop that takes ownership of agents with work and starts what is due, and the node's orderly shutdown. */
@Component
class Dispatcher implements SmartLifecycle {

    // Timers follow the database's clock, which may be set while the loop sleeps.
    private static final Duration LONGEST_SLEEP = Duration.ofMillis(100);
    // Five seconds between SIGTERM and SIGKILL, and time to write the outcome.
    private static final Duration AFTER_GRACE = Duration.ofSeconds(10);
    private static final int QUEUES_PER_STEP = 500;

    private final AgentQueues queues;
    private final Ownership ownership;
    private final Poller poller;
    private final Recorder recorder;
    private final RunningAttempts attempts;
    private final Membership membership;
    private final BatchingPolicy batching;
    private final DatabaseClock clock;

    private final Duration grace;
    private volatile boolean running;

    Dispatcher(
            AgentQueues queues,
            Ownership ownership,
            Poller poller,
            Recorder recorder,
            RunningAttempts attempts,
            Membership membership,
            BatchingPolicy batching,
            DatabaseClock clock,
            Settings settings,
            BackgroundJobs jobs) {
        this.queues = queues;
        this.ownership = ownership;
        this.poller = poller;
        this.recorder = recorder;
        this.attempts = attempts;
        this.membership = membership;
        this.batching = batching;
        this.clock = clock;

        this.grace = settings.grace();
        queues.onDirty(jobs.loop("dispatcher", this::step)::wake);
        jobs.adaptive(Duration.ofSeconds(1), "idle-queues", this::markIdleQueues);
    }

    private Duration step() {
        Duration gathering = batching.untilNextPoll();
        if (!gathering.isZero()) {
            return gathering;
        }
        Instant now = clock.instant();
        StartingNode node = membership.startingNode();
        List<AgentQueue> dirty = queues.takeDirty(now, QUEUES_PER_STEP);
        List<StartedCall> started = List.of();
        try {
            ownership.update(dirty, node, now);
            started = poller.startDue(dirty, node, now);
        } catch (RuntimeException | Error e) {
            dirty.forEach(queues::markDirty);
            ownership.dropIfTakenOver(e);
            if (!(e instanceof StalePlanException)) {
                throw e;
            }
        }
        if (dirty.stream().anyMatch(queue -> !queue.nextDue().isAfter(now) && queue.hasSlotsTaken())) {
            recorder.hurry();
        } else if (dirty.size() < QUEUES_PER_STEP) {
            batching.gatherAfter(started);
        }
        Instant end = clock.instant();
        return Duration.between(end, Times.later(end, Times.earlier(queues.nextDirtyAt(), end.plus(LONGEST_SLEEP))));
    }

    private void markIdleQueues() {
        Instant now = clock.instant();
        queues.all().stream().filter(queue -> Ownership.isIdle(queue, now)).forEach(queues::markDirty);
    }

    @Override
    public void start() {
        membership.join();
        running = true;
    }

    /** Lets running attempts finish while the API still answers, since commands report through it. */
    @Override
    public void stop() {
        membership.drain();
        awaitDrained(grace);
        attempts.interruptAll();
        awaitDrained(AFTER_GRACE);
        running = false;
    }

    // Giving up idle agents is not worth waiting for a database that is away.
    private void awaitDrained(Duration timeout) {
        long deadline = System.nanoTime() + timeout.toNanos();
        while (deadline - System.nanoTime() > 0
                && (attempts.count() > 0
                        || (membership.isConnected() && !queues.all().isEmpty()))) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
        }
    }

    @Override
    public boolean isRunning() {
        return running;
    }
}
