package dev.rouse.database;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import org.springframework.context.SmartLifecycle;
import org.springframework.stereotype.Component;

/** The scheduled pollers. They run from the start until running attempts have drained, each on its own thread. */
@Component
public class Chores implements SmartLifecycle {

    // A survey of large tables takes at most a thirtieth of the time.
    private static final int SURVEY_REST_FACTOR = 30;

    private final List<Loop> loops = new CopyOnWriteArrayList<>();
    private volatile boolean running;

    /** Repeats a chore that works in chunks: at once while it returns true, and otherwise after the period. */
    public Loop every(Duration period, String name, BooleanSupplier chunk) {
        return add(name, () -> chunk.getAsBoolean() ? Duration.ZERO : period);
    }

    /**
     * Repeats a chore whose cost grows with the tables: the longer it takes, the rarer it runs. One slow run does not
     * count, since that is what a freeze or a stalled database looks like.
     */
    public Loop survey(Duration period, String name, Runnable chore) {
        var lastRun = new AtomicLong();
        return add(name, () -> {
            long start = System.nanoTime();
            chore.run();
            long took = System.nanoTime() - start;
            long cost = Math.min(took, lastRun.getAndSet(took));
            return Duration.ofNanos(Math.max(period.toNanos(), cost * SURVEY_REST_FACTOR));
        });
    }

    private Loop add(String name, Loop.Step step) {
        var loop = new Loop("rouse-" + name, step);
        loops.add(loop);
        return loop;
    }

    @Override
    public void start() {
        running = true;
        loops.forEach(Loop::start);
    }

    @Override
    public void stop() {
        running = false;
        loops.forEach(Loop::stop);
        loops.forEach(Loop::close);
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    @Override
    public int getPhase() {
        return DEFAULT_PHASE - 1;
    }
}
