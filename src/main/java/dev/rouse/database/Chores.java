package dev.rouse.database;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import org.springframework.context.SmartLifecycle;
import org.springframework.stereotype.Component;

/** The scheduled pollers. They run from the start until running attempts have drained, each on its own thread. */
@Component
public class Chores implements SmartLifecycle {

    private final List<Loop> loops = new CopyOnWriteArrayList<>();
    private volatile boolean running;

    /** Repeats a chore that works in chunks: at once while it returns true, and otherwise after the period. */
    public Loop every(Duration period, String name, BooleanSupplier chunk) {
        return add(name, () -> chunk.getAsBoolean() ? Duration.ZERO : period);
    }

    /** Repeats a chore whose cost grows with the tables: the longer it takes, the rarer it runs. */
    public Loop survey(Duration period, String name, Runnable chore) {
        var pace = new Pace(period);
        return add(name, () -> pace.run(chore));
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
