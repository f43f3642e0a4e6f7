package dev.rouse.concurrent;

import dev.rouse.problem.DatabaseErrors;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A background thread that repeats one step, and carries on after a failure or a database outage. */
public final class BackgroundLoop implements AutoCloseable {

    @FunctionalInterface
    public interface Step {
        /** Does what there is to do, and returns how long to rest unless woken. */
        Duration run() throws Exception;
    }

    public static final Duration UNTIL_WOKEN = Duration.ofMinutes(1);

    private static final Logger log = LoggerFactory.getLogger(BackgroundLoop.class);
    private static final Duration AFTER_FAILURE = Duration.ofMillis(250);
    private static final Duration STOP_TIMEOUT = Duration.ofSeconds(5);
    private static final ThreadLocal<Boolean> IN_LOOP = ThreadLocal.withInitial(() -> false);

    private final Thread thread;
    private final Step step;
    private final AtomicBoolean woken = new AtomicBoolean();
    private volatile boolean stopped;
    private volatile boolean broken;
    private boolean brokenIsLogged;
    private boolean failing;
    private boolean faultIsLogged;

    public BackgroundLoop(String name, Step step) {
        this.step = step;
        this.thread = new Thread(this::run, name);
        thread.setDaemon(true);
    }

    public static boolean isCurrentThread() {
        return IN_LOOP.get();
    }

    public void start() {
        thread.start();
    }

    /** Makes the step run again soon, even if it is running now. */
    public void wake() {
        if (!woken.get() && !woken.getAndSet(true)) {
            LockSupport.unpark(thread);
        }
    }

    /**
     * Whether the node needs a restart. The loop goes on after an error such as OutOfMemoryError, but that can strike
     * between any two lines, and leave a slot taken or a queue unwatched for good.
     */
    boolean isBroken() {
        return broken || (!stopped && thread.getState() == Thread.State.TERMINATED);
    }

    public void stop() {
        stopped = true;
        wake();
    }

    @Override
    public void close() {
        stop();
        try {
            thread.join(STOP_TIMEOUT.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void run() {
        IN_LOOP.set(true);
        Throwable failure = null;
        while (!stopped) {
            try {
                if (failure != null) {
                    Throwable last = failure;
                    failure = null;
                    recoverFrom(last);
                } else {
                    woken.set(false);
                    Duration rest = step.run();
                    failing = false;
                    faultIsLogged = false;
                    rest(rest);
                }
            } catch (Throwable e) {
                // Nothing here may allocate. Logging does, so it waits for the next turn, inside the try.
                failure = e;
                broken |= e instanceof Error && !(e instanceof StackOverflowError);
            }
        }
    }

    private void recoverFrom(Throwable failure) {
        boolean first = !failing;
        failing = true;
        try {
            if (!stopped) {
                report(failure, first);
            }
        } finally {
            rest(AFTER_FAILURE);
        }
        if (broken && !brokenIsLogged) {
            log.error(
                    "{} met {}. It goes on, but liveness is DOWN: restart this node",
                    thread.getName(),
                    failure.toString());
            brokenIsLogged = true;
        }
    }

    private void rest(Duration rest) {
        long end = System.nanoTime() + rest.toNanos();
        while (!stopped && (failing || !woken.get()) && end - System.nanoTime() > 0) {
            LockSupport.parkNanos(end - System.nanoTime());
            // A stray interrupt would otherwise end every later wait at once.
            Thread.interrupted();
        }
    }

    /** Once for a run of failures, but an outage must not hide a fault that follows it. */
    private void report(Throwable failure, boolean first) {
        boolean waiting = DatabaseErrors.isTransient(failure);
        if (waiting && first) {
            log.warn("{} waits for the database: {}", thread.getName(), DatabaseErrors.describe(failure));
        } else if (!waiting && !faultIsLogged) {
            faultIsLogged = true;
            log.error("{} failed and will try again", thread.getName(), failure);
        }
    }
}
