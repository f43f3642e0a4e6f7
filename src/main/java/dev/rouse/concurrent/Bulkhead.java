package dev.rouse.concurrent;

import dev.rouse.problem.Problem;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** A limit on what runs at once. Requests wait for their share in turn, and get a 503 if it does not come in time. */
public final class Bulkhead {

    private final Semaphore free;
    private final Duration timeout;

    public Bulkhead(int amount, Duration timeout) {
        this.free = new Semaphore(amount, true);
        this.timeout = timeout;
    }

    public <T> T run(Supplier<T> work) {
        enter(1);
        try {
            return work.get();
        } finally {
            leave(1);
        }
    }

    public void enter(int amount) {
        if (!tryEnter(amount)) {
            throw Problem.saturated();
        }
    }

    /** False if the share did not come in time. */
    public boolean tryEnter(int amount) {
        WithoutBlocking.beforeWaiting();
        try {
            return free.tryAcquire(amount, timeout.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    public void leave(int amount) {
        free.release(amount);
    }
}
