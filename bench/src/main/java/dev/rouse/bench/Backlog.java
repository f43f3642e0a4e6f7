package dev.rouse.bench;

import dev.rouse.bench.measure.Meter;
import dev.rouse.bench.rig.Service;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/** A number of deliveries to one agent that is not called over HTTP, timed from the first POST to the last one's end. */
abstract class Backlog {
    private static final int LARGEST_BATCH = 1_000;

    /** Readies the agent, with nothing handled yet, and answers its name. */
    abstract String prepare(Service service);

    abstract void handle(Service service, int count);

    /** The id of each delivery handled so far. */
    abstract List<String> handled();

    /** Answers the deliveries a second. */
    final double workOff(String label, Meter meter, Service service, int count) {
        String trigger = "{\"to\":\"%s\",\"content\":\"%s\"}".formatted(prepare(service), "x".repeat(300));
        double perSecond = meter.rate(label, service, () -> handled().size(), () -> {
            for (int left = count; left > 0; left -= LARGEST_BATCH) {
                String triggers = String.join(",", Collections.nCopies(Math.min(left, LARGEST_BATCH), trigger));
                service.sender().post("/triggers/batch", "{\"triggers\":[" + triggers + "]}");
            }
            handle(service, count);
        });
        service.settle();
        List<String> ids = handled();
        int distinct = Set.copyOf(ids).size();
        if (ids.size() != count || distinct != count) {
            throw new IllegalStateException(
                    "Of %,d deliveries, %,d were handled, in %,d attempts".formatted(count, distinct, ids.size()));
        }
        return perSecond;
    }
}
