package dev.rouse.bench;

import dev.rouse.bench.load.Load;
import dev.rouse.bench.load.Time;
import dev.rouse.bench.load.Traffic;
import dev.rouse.bench.measure.Findings;
import dev.rouse.bench.measure.Meter;
import dev.rouse.bench.measure.Options;
import dev.rouse.bench.rig.Service;
import java.io.IOException;
import java.time.Duration;

/** Triggers to many agents in turn: the round in which each gets its first, and the later ones. */
record ManyAgents(Options options, Meter meter, Service service, Findings findings) {

    void run(int agents, double plainRate) throws IOException {
        // First deliveries take code that no other load warms. Every start of a load has new agents.
        meter.warmUp(service, options.warmup().dividedBy(3), new Load().agents(agents / 4 + 1));
        try (Traffic traffic = service.start(new Load().agents(agents))) {
            measure(
                    "agents: %,d, first deliveries".formatted(agents),
                    traffic,
                    plainRate,
                    () -> Time.await("the first round", Duration.ofMinutes(5), () -> traffic.delivered() >= agents));
            measure(
                    "agents: %,d, later deliveries".formatted(agents),
                    traffic,
                    plainRate,
                    () -> Time.sleep(options.measuringTime()));
            traffic.finish();
        }
        service.settle();
    }

    private void measure(String name, Traffic traffic, double plainRate, Runnable window) {
        double rate = meter.rate(name, service, traffic::delivered, window);
        findings.add(name, rate, "deliveries/s", rate / plainRate, "plain one");
    }
}
