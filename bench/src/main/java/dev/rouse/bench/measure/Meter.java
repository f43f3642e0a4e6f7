package dev.rouse.bench.measure;

import dev.rouse.bench.load.Answers;
import dev.rouse.bench.load.Load;
import dev.rouse.bench.load.Samples;
import dev.rouse.bench.load.Time;
import dev.rouse.bench.load.Traffic;
import dev.rouse.bench.rig.Kind;
import dev.rouse.bench.rig.Service;
import dev.rouse.bench.rig.Usage;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.function.IntSupplier;

/** Takes measurements, and prints a line for each with the processor time that a delivery cost. */
public final class Meter {
    public record Reading(double perSecond, Samples delays, Answers answers, Samples answerTimes) {}

    private record Counters(long at, int delivered, long serviceCpu, long postgresCpu, long loadCpu) {}

    private static final Duration WARMUP_TURN = Duration.ofSeconds(4);

    private final Options options;

    public Meter(Options options) {
        this.options = options;
    }

    /** Runs the loads in turn, so that the JIT compiler has seen them all before any is measured. */
    public void warmUp(Service service, Load... loads) throws IOException {
        warmUp(service, options.warmup(), loads);
    }

    public void warmUp(Service service, Duration time, Load... loads) throws IOException {
        Duration turn = Collections.min(List.of(WARMUP_TURN, time.dividedBy(Math.max(1, loads.length))));
        long end = Time.now() + time.toNanos();
        for (int i = 0; loads.length > 0 && (i < loads.length || Time.now() < end); i++) {
            try (Traffic traffic = service.start(loads[i % loads.length])) {
                Time.sleep(turn);
                traffic.finish();
            }
            service.settle();
        }
    }

    public Reading measure(String label, Service service, Load load) throws IOException {
        return measure(label, service, load, () -> {});
    }

    /** {@code beforeDraining} runs once the senders have stopped. */
    public Reading measure(String label, Service service, Load load, Runnable beforeDraining) throws IOException {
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
    public double rate(String label, Service service, IntSupplier delivered, Runnable work) {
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
        System.out.printf("%-38s %,7.0f deliveries/s   %s%n", label, perSecond, cost);
        printProfiles(label, service);
        return perSecond;
    }

    private Counters read(Service service, IntSupplier delivered) {
        service.node().checkAlive();
        return new Counters(
                Time.now(),
                delivered.getAsInt(),
                service.cpuMicros(),
                service.database().cpuMicros(),
                Usage.ownCpuMicros());
    }

    private void startProfiling(Service service) {
        if (options.has("--jfr") && service.kind().runsOnJvm()) {
            service.node().startRecording();
        }
        if (options.has("--statements") && service.kind() != Kind.EMBEDDED) {
            service.database().forgetStatements();
        }
    }

    private void printProfiles(String label, Service service) {
        if (options.has("--statements") && service.kind() != Kind.EMBEDDED) {
            service.database().costliestStatements().forEach(line -> System.out.println("    " + line));
        }
        if (options.has("--jfr") && service.kind().runsOnJvm()) {
            System.out.println("    " + service.node().stopRecording(label.replaceAll("\\W+", "-")));
        }
    }
}
