package dev.rouse.dispatch;

import dev.rouse.agent.Agent;
import dev.rouse.agent.policy.Rerun;
import dev.rouse.concurrent.MonotonicClock;
import dev.rouse.delivery.Outcome;
import dev.rouse.delivery.Trigger;
import dev.rouse.delivery.queue.StartedCall;
import dev.rouse.json.Times;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Component;

/**
 * When to trade latency for larger commits. A commit costs as much as twenty rows, so under load triggers and outcomes
 * gather for a few milliseconds before they are written. At other times nothing waits.
 */
@Component
class BatchingPolicy {

    static final Duration GATHER_TRIGGERS = Duration.ofMillis(3);
    static final Duration GATHER_OUTCOMES = Duration.ofMillis(32);

    private static final int MAX_ROWS = 1_000;
    private static final int MAX_BYTES = 2 << 20;
    private static final int OUTCOMES_WORTH_GATHERING = 8;
    private static final Duration LOAD_SAMPLE = Duration.ofMillis(16);
    private static final Duration LOAD_LASTS = Duration.ofMillis(250);
    private static final Duration MAX_DEFERRAL = Duration.ofMillis(250);
    private static final Duration FAST_ATTEMPT = Duration.ofMillis(50);
    private static final Duration SHORT_BACKLOG = Duration.ofSeconds(1);
    private static final long POLL_TICK_MILLIS = 32;
    private static final Duration GATHER_POLLS = Duration.ofMillis(POLL_TICK_MILLIS);
    private static final double SENDERS_DECAY = 0.98;
    private static final int FLOOD_SENDERS = 750;
    private static final Duration FLOOD_LASTS = Duration.ofSeconds(1);

    private final MonotonicClock clock;
    private final Counter underLoad;
    private final long heavySample;
    private volatile long heavyAt;
    private volatile long floodAt;
    private volatile long nextPollAt;
    private long sampleStart;
    private int inSample;
    private double usualSenders;

    /** @param threshold in outcomes a second; the fault suite lowers it */
    BatchingPolicy(
            MonotonicClock clock, MeterRegistry meters, @Value("${dispatch.load-threshold:2000}") int threshold) {
        this.clock = clock;
        this.underLoad = Counter.builder("rouse.outcomes.batched")
                .description("Outcomes recorded under load, when commits wait a few milliseconds to grow")
                .register(meters);
        this.heavySample = threshold * LOAD_SAMPLE.toMillis() / 1_000;
        this.sampleStart = clock.nanos();
        this.nextPollAt = sampleStart;
        this.heavyAt = sampleStart - 2 * LOAD_LASTS.toNanos();
        this.floodAt = sampleStart - 2 * FLOOD_LASTS.toNanos();
    }

    boolean isUnderLoad() {
        return !clock.hasPassed(LOAD_LASTS, heavyAt);
    }

    /** Only the recorder's thread calls this. */
    void countOutcomes(int count) {
        if (clock.hasPassed(LOAD_SAMPLE, sampleStart)) {
            sampleStart = clock.nanos();
            inSample = 0;
        }
        inSample += count;
        if (inSample >= heavySample) {
            heavyAt = clock.nanos();
        }
        underLoad.increment(isUnderLoad() ? count : 0);
    }

    /** How many triggers are worth a commit: under load, half of the usual senders. Only intake's thread calls this. */
    int triggersWorthACommit(int waitingSenders) {
        if (waitingSenders >= FLOOD_SENDERS) {
            floodAt = clock.nanos();
        }
        usualSenders = Math.max(waitingSenders, usualSenders * SENDERS_DECAY);
        return isUnderLoad() ? (int) (usualSenders / 2) : 0;
    }

    /** Under load, a trigger may wait for a slot: queuing it only to start it a moment later would double its writes. */
    boolean mayDefer(Trigger trigger, long arrivedAt) {
        return isUnderLoad()
                && !clock.hasPassed(MAX_DEFERRAL, arrivedAt)
                && trigger.options().wake()
                && trigger.options().notBefore() == null
                && !trigger.message().priority().isRaised();
    }

    /** Whether the agent answers so fast, and has so little waiting, that one of its slots will be free in a moment. */
    boolean freesSlotSoon(AgentQueue queue, Instant now) {
        if (!clock.hasPassed(FLOOD_LASTS, floodAt)) {
            // Accepting a flood faster than it is delivered would take the processor from the deliveries.
            return answersPromptly(queue);
        }
        return queue.lastAttemptNanos() < FAST_ATTEMPT.toNanos()
                && !queue.wasDueBefore(now.minus(SHORT_BACKLOG))
                && !queue.runsSinceBefore(clock.nanos() - 2 * FAST_ATTEMPT.toNanos());
    }

    boolean answersPromptly(AgentQueue queue) {
        return queue.lastAttemptNanos() < MAX_DEFERRAL.toNanos()
                && !queue.runsSinceBefore(clock.nanos() - SHORT_BACKLOG.toNanos());
    }

    /**
     * Under load, delays the next poll if this one started only new deliveries, such as those that another node has queued.
     * Retries are gathered by their ticks already, and a thread would suffer the delay once for each message.
     */
    void gatherAfter(List<StartedCall> started) {
        if (isUnderLoad()
                && !started.isEmpty()
                && started.stream()
                        .map(StartedCall::delivery)
                        .allMatch(delivery -> delivery.serial() == 1 && delivery.threadKey() == null)) {
            nextPollAt = clock.nanos() + GATHER_POLLS.toNanos();
        }
    }

    Duration untilNextPoll() {
        return Duration.ofNanos(Math.max(0, nextPollAt - clock.nanos()));
    }

    /** Whether a new delivery may start ahead of those that gather for a poll: only where calls run in no fixed order. */
    boolean mayPassDueWork(AgentQueue queue, Agent agent, Instant now) {
        return !untilNextPoll().isZero()
                && !agent.takesTurns()
                && queue.lastAttemptNanos() < FAST_ATTEMPT.toNanos()
                && !queue.wasDueBefore(now.minus(GATHER_POLLS));
    }

    static boolean isFull(int rows, int bytes) {
        return rows >= MAX_ROWS || bytes >= MAX_BYTES;
    }

    boolean gathersOutcomesAfter(int lastBatch) {
        return isUnderLoad() && lastBatch >= OUTCOMES_WORTH_GATHERING;
    }

    /**
     * Whether, under load, the attempt's slot may be used again before its outcome is written. A success brings no hold,
     * and a crash before the write would only repeat work that may be repeated.
     */
    static boolean freesSlotEarly(@Nullable Outcome outcome) {
        return outcome instanceof Outcome.Succeeded
                && outcome.delivery().policy().rerun() == Rerun.ALWAYS
                && outcome.delivery().attempt() < outcome.delivery().policy().maxAttempts();
    }

    /** Retries that fall due within one tick are started together, by one statement for all agents. */
    static Instant nextPoll(Instant dueAt, Instant now) {
        Instant tick = Instant.ofEpochMilli((now.toEpochMilli() / POLL_TICK_MILLIS + 1) * POLL_TICK_MILLIS);
        return dueAt.isAfter(now) ? Times.later(dueAt, tick) : dueAt;
    }
}
