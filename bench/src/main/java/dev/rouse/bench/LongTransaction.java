package dev.rouse.bench;

import dev.rouse.bench.load.Time;
import dev.rouse.bench.load.Traffic;
import dev.rouse.bench.measure.Findings;
import dev.rouse.bench.measure.Meter;
import dev.rouse.bench.measure.Options;
import dev.rouse.bench.measure.Workload;
import dev.rouse.bench.rig.Service;
import java.io.IOException;
import java.time.Duration;

/** Retries alone, and then while another session's transaction keeps their dead rows from being removed. */
record LongTransaction(Options options, Meter meter, Service service, Findings findings) {
    void run() throws IOException {
        Duration time = options.measuringTime();
        meter.warmUp(service, options.warmup().dividedBy(2), Workload.RETRY.load());
        try (Traffic traffic = service.start(Workload.RETRY.load())) {
            traffic.rampUp(time);
            double alone = rate("plain retry", traffic, time);
            findings.add("plain retry", alone, "deliveries/s");
            service.database().whileHoldingTransaction(() -> {
                double early = rate("long transaction, first half", traffic, time.dividedBy(2));
                double late = rate("long transaction, second half", traffic, time.dividedBy(2));
                double whole = (early + late) / 2;
                String name = "retry beside a transaction of %d s".formatted(time.toSeconds());
                findings.add(name, whole, "deliveries/s", whole / alone, "plain retry");
                findings.add("the same, in its second half", late, "deliveries/s", late / alone, "plain retry");
            });
            traffic.finish();
        }
        service.settle();
    }

    private double rate(String label, Traffic traffic, Duration time) {
        return meter.rate(label, service, traffic::delivered, () -> Time.sleep(time));
    }
}
