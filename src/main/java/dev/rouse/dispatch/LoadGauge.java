package dev.rouse.dispatch;

import java.util.concurrent.TimeUnit;

/** Tells whether outcomes come so thick that it pays to trade a few milliseconds for larger commits. */
final class LoadGauge {

    private static final int HEAVY = 32;
    private static final long MOMENT_NANOS = TimeUnit.MILLISECONDS.toNanos(16);
    private static final long HEAVY_FOR_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

    private volatile long heavyUntil = System.nanoTime();
    private long momentStart = System.nanoTime();
    private int inThisMoment;

    /** Called by one thread only. */
    void count(int outcomes) {
        long now = System.nanoTime();
        if (now - momentStart > MOMENT_NANOS) {
            momentStart = now;
            inThisMoment = 0;
        }
        inThisMoment += outcomes;
        if (inThisMoment >= HEAVY) {
            heavyUntil = now + HEAVY_FOR_NANOS;
        }
    }

    boolean isHeavy() {
        return heavyUntil - System.nanoTime() > 0;
    }
}
