package dev.rouse.dispatch;

import java.time.Duration;
import org.springframework.stereotype.Component;

/**
 * Time that the dispatcher has spent waiting for others. A round counts for a millisecond at most, so a recipient does
 * not look slow just because the dispatcher is busy.
 */
@Component
class Pace {

    static final Duration ROUND = Duration.ofMillis(1);

    private long busyNanos;
    private long roundStart = System.nanoTime();

    void beginRound() {
        roundStart = System.nanoTime();
    }

    void endRound() {
        busyNanos += Math.max(0, System.nanoTime() - roundStart - ROUND.toNanos());
    }

    long now() {
        return roundStart - busyNanos;
    }

    boolean isWithin(int rounds, long since) {
        return now() - since <= rounds * ROUND.toNanos();
    }
}
