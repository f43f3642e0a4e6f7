package dev.rouse.client;

import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Repeats a call that is safe to repeat while Rouse is unavailable. */
public record Patience(Duration limit, Consumer<String> notice) {

    private static final long FIRST_PAUSE_MILLIS = 100;
    private static final long LONGEST_PAUSE_MILLIS = 2_000;

    public <T> T call(Supplier<T> call) {
        long pause = FIRST_PAUSE_MILLIS;
        Long failingSince = null;
        while (true) {
            try {
                return call.get();
            } catch (ClientFailure.Unavailable e) {
                if (failingSince == null) {
                    failingSince = System.nanoTime();
                    notice.accept(e.getMessage() + ". Trying again");
                } else if (Duration.ofNanos(System.nanoTime() - failingSince).compareTo(limit) > 0) {
                    throw e;
                }
            }
            try {
                Thread.sleep(pause);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new ClientFailure("Interrupted");
            }
            pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS);
        }
    }
}
