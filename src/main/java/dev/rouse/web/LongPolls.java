package dev.rouse.web;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.rouse.json.Checks;
import dev.rouse.problem.Problem;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.context.SmartLifecycle;
import org.springframework.http.HttpStatus;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;
import org.springframework.stereotype.Component;

/**
 * Runs long polls without a thread or a database connection each. A waiter reads again when its topic is signalled,
 * and also at intervals, which catches changes on other nodes and times that fall due.
 */
@Component
public class LongPolls implements SmartLifecycle, AutoCloseable {

    public static final Duration MAX_WAIT = Duration.ofSeconds(60);
    private static final int MAX_WAITERS = 6_000;
    private static final long MIN_POLL_MILLIS = 100;
    // However many wait, their polls stay under 500 a second.
    private static final long POLL_MILLIS_PER_WAITER = 2;

    private record Waiter<T>(
            Object topic, long deadline, Supplier<T> read, Predicate<T> ready, CompletableFuture<T> answer) {
        long nanosLeft() {
            return deadline - System.nanoTime();
        }
    }

    private final Map<Object, Set<CompletableFuture<Boolean>>> byTopic = new ConcurrentHashMap<>();
    private final AtomicInteger count = new AtomicInteger();
    private final ExecutorService readers =
            Executors.newFixedThreadPool(4, new CustomizableThreadFactory("rouse-waiter-"));
    // A busy topic is signalled thousands of times a second.
    private final Executor debounced = CompletableFuture.delayedExecutor(5, MILLISECONDS, readers);
    private volatile boolean open;

    /**
     * Completes with the first reading that is ready, or with the last one when the wait is over.
     *
     * @param keyCheck runs before each later reading, so that revoking a key ends its waits
     */
    public <T> CompletableFuture<T> await(
            Runnable keyCheck, Object topic, @Nullable Duration wait, Supplier<T> read, Predicate<T> ready) {
        Checks.atMost("wait", wait, MAX_WAIT);
        if (wait == null || wait.isZero()) {
            return CompletableFuture.completedFuture(read.get());
        }
        // Subscribing before a read catches a signal that is sent during it.
        CompletableFuture<Boolean> signal = nextSignal(topic);
        try {
            T first = read.get();
            if (!open || ready.test(first)) {
                signal.complete(false);
                return CompletableFuture.completedFuture(first);
            }
            countWaiter();
        } catch (RuntimeException | Error e) {
            signal.complete(false);
            throw e;
        }
        Supplier<T> readAgain = () -> {
            keyCheck.run();
            return read.get();
        };
        var waiter =
                new Waiter<>(topic, System.nanoTime() + wait.toNanos(), readAgain, ready, new CompletableFuture<>());
        checkAfter(signal, waiter, readers);
        return waiter.answer();
    }

    private void countWaiter() {
        if (count.get() >= MAX_WAITERS) {
            throw new Problem(
                    HttpStatus.SERVICE_UNAVAILABLE,
                    "saturated",
                    "wait: this node already holds its limit of %d waiting requests".formatted(MAX_WAITERS));
        }
        count.incrementAndGet();
    }

    public void signal(Object topic) {
        byTopic.getOrDefault(topic, Set.of()).forEach(signal -> signal.complete(true));
    }

    @Override
    public void start() {
        open = true;
    }

    /** Answers everyone, so that long polls do not hold up a shutdown. */
    @Override
    public void stop() {
        open = false;
        byTopic.keySet().forEach(this::signal);
    }

    /** Runs after the server has stopped, since until then a request may begin to wait. */
    @Override
    public void close() {
        readers.shutdownNow();
    }

    @Override
    public boolean isRunning() {
        return open;
    }

    @Override
    public int getPhase() {
        return DEFAULT_PHASE - 2;
    }

    private <T> void check(Waiter<T> waiter) {
        CompletableFuture<Boolean> signal = nextSignal(waiter.topic());
        try {
            T reading = waiter.read().get();
            if (!waiter.ready().test(reading) && open && waiter.nanosLeft() > 0) {
                checkAfter(signal, waiter, signal.isDone() ? debounced : readers);
                return;
            }
            waiter.answer().complete(reading);
        } catch (RuntimeException | Error e) {
            waiter.answer().completeExceptionally(e);
        }
        count.decrementAndGet();
        signal.complete(false);
    }

    private void checkAfter(CompletableFuture<Boolean> signal, Waiter<?> waiter, Executor executor) {
        long interval = MILLISECONDS.toNanos(Math.max(MIN_POLL_MILLIS, count.get() * POLL_MILLIS_PER_WAITER));
        var unused = signal.completeOnTimeout(false, Math.min(interval, waiter.nanosLeft()), NANOSECONDS)
                .thenRunAsync(() -> check(waiter), executor);
    }

    /** The subscription ends when the future is completed, by anyone. */
    @SuppressWarnings("CollectionUndefinedEquality") // Identity is what is meant.
    private CompletableFuture<Boolean> nextSignal(Object topic) {
        var signal = new CompletableFuture<Boolean>();
        byTopic.compute(topic, (key, others) -> {
            Set<CompletableFuture<Boolean>> all = others == null ? ConcurrentHashMap.newKeySet() : others;
            all.add(signal);
            return all;
        });
        var unused = signal.thenRun(
                () -> byTopic.computeIfPresent(topic, (key, all) -> all.remove(signal) && all.isEmpty() ? null : all));
        return signal;
    }
}
