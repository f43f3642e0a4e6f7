package dev.rouse.concurrent;

import dev.rouse.problem.Problem;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** A limit on what runs at once. Requests wait for their share in turn, and get a 503 if it does not come in time. */
public final class Bulkhead {

    private static final Duration NO_WAITING_AFTER_A_TIMEOUT = Duration.ofSeconds(1);

    private final Semaphore free;
    private final Duration timeout;
    private volatile long noWaitingUntil = System.nanoTime();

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
        if (!acquire(amount)) {
            throw Problem.saturated();
        }
    }

    /** For work that can also go another way. Once a caller has waited in vain, the next ones do not wait at all. */
    public boolean tryEnter(int amount) {
        if (System.nanoTime() - noWaitingUntil < 0) {
            return free.tryAcquire(amount);
        }
        boolean entered = acquire(amount);
        if (!entered) {
            noWaitingUntil = System.nanoTime() + NO_WAITING_AFTER_A_TIMEOUT.toNanos();
        }
        return entered;
    }

    public void leave(int amount) {
        free.release(amount);
    }

    private boolean acquire(int amount) {
        WithoutBlocking.beforeWaiting();
        try {
            return free.tryAcquire(amount, timeout.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
