package dev.rouse.bench.load;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Makes blocking calls from several threads at once. */
public final class Crowd {
    private static final int THREADS = 16;

    private Crowd() {}

    /** Calls {@code action} with each number below {@code count}. */
    public static void forEach(int count, IntConsumer action) {
        int threads = Math.min(count, THREADS);
        of(
                threads,
                thread -> IntStream.iterate(thread, i -> i < count, i -> i + threads)
                        .forEach(action));
    }

    /** Has that many threads repeat the call for that time, and answers how often they did. */
    public static int repeat(int threads, Duration time, Runnable call) {
        var calls = new AtomicInteger();
        long end = Time.now() + time.toNanos();
        of(threads, thread -> {
            while (Time.now() < end) {
                call.run();
                calls.incrementAndGet();
            }
        });
        return calls.get();
    }

    /** Runs {@code work} on that many threads, each with its number, until all have ended. */
    public static void of(int threads, IntConsumer work) {
        CompletableFuture.allOf(IntStream.range(0, threads)
                        .mapToObj(
                                i -> CompletableFuture.runAsync(() -> work.accept(i), task -> new Thread(task).start()))
                        .toArray(CompletableFuture<?>[]::new))
                .join();
    }
}
