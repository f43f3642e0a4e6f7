package dev.rouse.bench;

import dev.rouse.bench.load.Answers;
import dev.rouse.bench.load.Load;
import dev.rouse.bench.load.Samples;
import dev.rouse.bench.load.Time;
import dev.rouse.bench.load.Traffic;
import dev.rouse.bench.rig.Rig;
import dev.rouse.bench.rig.Service;
import dev.rouse.bench.rig.Usage;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.function.IntSupplier;

/** Takes measurements, and prints a line for each with the processor time that a delivery cost. */
final class Meter {
    record Reading(double perSecond, Samples delays, Answers answers, Samples answerTimes) {}

    private record Counters(long at, int delivered, long serviceCpu, long postgresCpu, long loadCpu) {}

    private static final Duration WARMUP_TURN = Duration.ofSeconds(6);

    private final Options options;
    private final Rig rig;

    Meter(Options options, Rig rig) {
        this.options = options;
        this.rig = rig;
    }

    /** Runs the loads in turn, so that the JIT compiler has seen them all before any is measured. */
    void warmUp(Service service, Load... loads) throws IOException {
        Duration turn = Collections.min(List.of(WARMUP_TURN, options.warmup().dividedBy(loads.length)));
        long end = Time.now() + options.warmup().toNanos();
        for (int i = 0; Time.now() < end; i++) {
            try (Traffic traffic = service.start(loads[i % loads.length])) {
                Time.sleep(turn);
                traffic.finish();
            }
            service.settle();
        }
    }

    Reading measure(String label, Service service, Load load) throws IOException {
        return measure(label, service, load, () -> {});
    }

    /** {@code beforeDraining} runs once the senders have stopped. */
    Reading measure(String label, Service service, Load load, Runnable beforeDraining) throws IOException {
        try (Traffic traffic = service.start(load)) {
            traffic.rampUp(options.measuringTime());
            double perSecond = rate(label, service, traffic::delivered, () -> Time.sleep(options.measuringTime()));
            traffic.stopSending();
            beforeDraining.run();
            traffic.finish();
            if (!traffic.answers().allAccepted()) {
                System.out.println("    requests: " + traffic.answers());
            }
            service.settle();
            return new Reading(perSecond, traffic.delays(), traffic.answers(), traffic.answerTimes());
        }
    }

    /** The deliveries a second while {@code work} runs. */
    double rate(String label, Service service, IntSupplier delivered, Runnable work) {
        startProfiling(service);
        Counters before = read(service, delivered);
        work.run();
        Counters after = read(service, delivered);
        double deliveries = after.delivered() - before.delivered();
        double perSecond = deliveries * Time.SECOND / (after.at() - before.at());
        String cost = deliveries == 0
                ? ""
                : "CPU us each: service %.0f, PostgreSQL %.0f, load %.0f"
                        .formatted(
                                (after.serviceCpu() - before.serviceCpu()) / deliveries,
                                (after.postgresCpu() - before.postgresCpu()) / deliveries,
                                (after.loadCpu() - before.loadCpu()) / deliveries);
        System.out.printf("%-36s %,7.0f deliveries/s   %s%n", label, perSecond, cost);
        printProfiles(label, service);
        return perSecond;
    }

    private Counters read(Service service, IntSupplier delivered) {
        service.node().checkAlive();
        return new Counters(
                Time.now(), delivered.getAsInt(), service.cpuMicros(), rig.postgresCpuMicros(), Usage.ownCpuMicros());
    }

    private void startProfiling(Service service) {
        if (options.has("--jfr")) {
            service.node().startRecording();
        }
        if (options.has("--statements")) {
            service.database().forgetStatements();
        }
    }

    private void printProfiles(String label, Service service) {
        if (options.has("--statements")) {
            service.database().costliestStatements().forEach(line -> System.out.println("    " + line));
        }
        if (options.has("--jfr")) {
            System.out.println("    " + service.node().stopRecording(label.replaceAll("\\W+", "-")));
        }
    }
}
