package dev.rouse.bench.load;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Timings, every one of them kept. */
public final class Samples {
    private final List<Long> nanos = new ArrayList<>();

    /** Adds the time from {@code start} until now. */
    public synchronized void addSince(long start) {
        nanos.add(Time.now() - start);
    }

    public synchronized int count() {
        return nanos.size();
    }

    /** The percentile by nearest rank, in milliseconds; NaN when nothing was timed. */
    public synchronized double millis(int percentile) {
        if (nanos.isEmpty()) {
            return Double.NaN;
        }
        Collections.sort(nanos);
        return nanos.get((int) Math.ceil(nanos.size() * percentile / 100.0) - 1) / 1e6;
    }
}
