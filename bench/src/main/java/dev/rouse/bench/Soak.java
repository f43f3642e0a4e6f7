package dev.rouse.bench;

import dev.rouse.bench.load.Load;
import dev.rouse.bench.load.Time;
import dev.rouse.bench.load.Traffic;
import dev.rouse.bench.measure.Meter;
import dev.rouse.bench.measure.Options;
import dev.rouse.bench.measure.Table;
import dev.rouse.bench.rig.Node;
import dev.rouse.bench.rig.Rig;
import dev.rouse.bench.rig.Service;
import java.io.IOException;
import java.time.Duration;

/** Full load while retention deletes, in twenty steps. For five of them an open transaction holds back vacuum. */
final class Soak {
    private static final int STEPS = 20;
    private static final int TRANSACTION_OPENS = 7;
    private static final int TRANSACTION_ENDS = 12;

    private final Meter meter;
    private final Duration step;
    private final Service service;
    private final Table table =
            new Table("minute", "long transaction", "deliveries/s", "live heap MB", "resident MB", "database MB");

    Soak(Options options, Rig rig, Meter meter) throws IOException {
        this.meter = meter;
        step = options.soakTime().dividedBy(STEPS);
        service = rig.startRouse("-Drouse.retention=" + step.toMillis() + "ms");
    }

    void run() throws IOException {
        try (Traffic traffic = service.start(new Load())) {
            measure(traffic, 0, TRANSACTION_OPENS, "");
            service.database()
                    .whileHoldingTransaction(() -> measure(traffic, TRANSACTION_OPENS, TRANSACTION_ENDS, "open"));
            measure(traffic, TRANSACTION_ENDS, STEPS, "");
            table.print();
            traffic.finish();
            System.out.println("Requests: " + traffic.answers() + ". No delivery was lost or repeated.");
        }
    }

    private void measure(Traffic traffic, int fromStep, int toStep, String transaction) {
        Node node = service.node();
        for (int done = fromStep + 1; done <= toStep; done++) {
            String minute = "%.2f".formatted(step.multipliedBy(done).toMillis() / 60_000.0);
            table.add(
                    minute,
                    transaction,
                    meter.rate("minute " + minute, service, traffic::delivered, () -> Time.sleep(step)),
                    Table.megabytes(node.liveHeapBytes()),
                    Table.megabytes(node.residentBytes()),
                    Table.megabytes(service.database().bytes()));
        }
    }
}
