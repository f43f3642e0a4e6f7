package dev.rouse.bench.load;

import java.time.Duration;
import java.util.function.BooleanSupplier;

/** The benchmark's monotonic clock, in nanoseconds from its start, and its waits. */
public final class Time {
    public static final long SECOND = 1_000_000_000;

    private static final long ORIGIN = System.nanoTime();
    private static final Duration GLANCE = Duration.ofMillis(20);

    private Time() {}

    public static long now() {
        return System.nanoTime() - ORIGIN;
    }

    public static double secondsSince(long start) {
        return (double) (now() - start) / SECOND;
    }

    public static void sleep(Duration duration) {
        try {
            Thread.sleep(duration.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    /** Waits for the condition, and answers whether it came within the limit. */
    public static boolean within(Duration limit, BooleanSupplier condition) {
        long deadline = now() + limit.toNanos();
        while (!condition.getAsBoolean()) {
            if (now() > deadline) {
                return false;
            }
            sleep(GLANCE);
        }
        return true;
    }

    public static void await(String what, Duration limit, BooleanSupplier condition) {
        if (!within(limit, condition)) {
            throw new IllegalStateException("Waited " + limit.toSeconds() + " s in vain for " + what);
        }
    }
}
