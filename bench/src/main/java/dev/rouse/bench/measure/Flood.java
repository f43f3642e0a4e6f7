package dev.rouse.bench.measure;

import dev.rouse.bench.load.Load;

/** Requests by the clock, at twice the rate that the service was seen to deliver. */
public record Flood(double capacity) {
    private static final int CONNECTIONS = 5_000;

    public int offered() {
        return Math.max(1, (int) (2 * capacity));
    }

    public Load load() {
        return new Load().perSecond(offered()).connections(CONNECTIONS);
    }
}
