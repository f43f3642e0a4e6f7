package dev.rouse.bench;

import dev.rouse.bench.load.Load;
import dev.rouse.bench.load.Load.Manner;
import dev.rouse.bench.load.Time;
import dev.rouse.bench.measure.Findings;
import dev.rouse.bench.measure.Flood;
import dev.rouse.bench.measure.Meter;
import dev.rouse.bench.measure.Options;
import dev.rouse.bench.measure.Workload;
import dev.rouse.bench.rig.Node;
import dev.rouse.bench.rig.Rig;
import dev.rouse.bench.rig.Service;
import java.io.IOException;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Rouse alone, feature by feature, each at a small size and at ten times that or more. */
final class Width {
    private interface Case {
        void run() throws IOException;
    }

    private final Options options;
    private final Rig rig;
    private final Meter meter;
    private final Commands commands;
    private final Findings findings = new Findings();
    private final Map<Workload, Double> plainRates = new EnumMap<>(Workload.class);
    private @Nullable Service warm;

    Width(Options options, Rig rig, Meter meter) {
        this.options = options;
        this.rig = rig;
        this.meter = meter;
        commands = new Commands(rig.folder().resolve("commands.log"));
    }

    private Map<String, Case> cases() {
        var cases = new LinkedHashMap<String, Case>();
        cases.put("idle", () -> new Idle(options, rig, findings).run());
        cases.put("source-id", () -> {
            againstPlain("source_id, 1 recipient", service(), new Load().withSourceIds(), Workload.ONE);
            againstPlain(
                    "source_id, 10 recipients", service(), Workload.TEN.load().withSourceIds(), Workload.TEN);
        });
        cases.put("threads", () -> vary("%,d thread keys", n -> new Load().threads(n), 100, 10_000));
        cases.put("batches", () -> vary("batches of %,d", n -> new Load().batch(n), 100, 1_000));
        cases.put("payload", () -> vary("payloads of %,d bytes", n -> new Load().payloadBytes(n), 6_554, 65_536));
        cases.put("connections", () -> vary("connections: %,d", n -> new Load().connections(n), 1, 512));
        cases.put("slow", () -> vary("%,d agents that take 1 s, 16 at once", Width::slowAgents, 20, 200));
        cases.put("commands", this::commands);
        cases.put("printing", () -> new Printing(options, meter, service(), findings).run());
        cases.put("pull", this::pull);
        cases.put("for-each", () -> new Workflows(options, service(), findings).forEach());
        cases.put("chain", () -> new Workflows(options, service(), findings).chain());
        cases.put("hooks", this::hooks);
        cases.put("schedules", () -> new Schedules(options, service(), findings).run());
        cases.put("sql", () -> new SqlSends(options, service(), findings).run());
        cases.put("flood", this::flood);
        cases.put("long-transaction", () -> new LongTransaction(options, meter, service(), findings).run());
        cases.put("interfaces", () -> new Interfaces(options, service(), findings).run());
        cases.put("nodes", this::twoNodes);
        // Last, since their agents stay.
        cases.put("topics", () -> new Topics(options, service(), findings).run());
        cases.put("agents", () -> {
            vary("agents: %,d", n -> new Load().agents(n), 1);
            new ManyAgents(options, meter, service(), findings).run(options.scaled(100_000), plainRate(Workload.ONE));
        });
        return cases;
    }

    void run() throws IOException {
        Map<String, Case> cases = cases();
        cases.keySet().retainAll(options.names(cases.keySet()));
        try {
            for (Case chosen : cases.values()) {
                chosen.run();
            }
        } finally {
            findings.print();
        }
    }

    private Service service() throws IOException {
        if (warm == null) {
            String yaml = commands.declaration() + Printing.DECLARATION;
            warm = options.has("--embedded") ? rig.startEmbedded(yaml) : rig.startRouseWith(yaml);
            meter.warmUp(
                    warm,
                    new Load(),
                    Workload.TEN.load().withSourceIds(),
                    new Load().threads(1_000),
                    new Load().batch(100));
        }
        return warm;
    }

    private static Load slowAgents(int count) {
        return new Load().agents(count).backlog(50 * count).recipient(Manner.TAKES_A_SECOND);
    }

    private void vary(String name, IntFunction<Load> load, int... sizes) throws IOException {
        for (int size : sizes) {
            againstPlain(name.formatted(size), service(), load.apply(size), Workload.ONE);
        }
    }

    private void againstPlain(String name, Service service, Load load, Workload plain) throws IOException {
        double plainRate = plainRate(plain);
        double rate = meter.measure(name, service, load).perSecond();
        findings.add(name, rate, "deliveries/s", rate / plainRate, "plain " + plain.option());
    }

    private double plainRate(Workload plain) throws IOException {
        Double rate = plainRates.get(plain);
        if (rate == null) {
            String name = "plain " + plain.option();
            rate = meter.measure(name, service(), plain.load()).perSecond();
            plainRates.put(plain, rate);
            findings.add(name, rate, "deliveries/s");
        }
        return rate;
    }

    private void commands() throws IOException {
        // Before and after, since the machine's speed drifts.
        service();
        double before = commands.bareRate(options.measuringTime().dividedBy(2));
        double rate = backlogs("%,d commands", commands, 2_000);
        double bare = (before + commands.bareRate(options.measuringTime().dividedBy(2))) / 2;
        findings.add("bare ProcessBuilder loop", bare, "commands/s");
        findings.add("commands", rate, "deliveries/s", rate / bare, "the bare loop");
    }

    private void pull() throws IOException {
        double plain = plainRate(Workload.ONE);
        double single = backlogs("%,d pulled singly", new Pulls(16, 1), 10_000);
        double batched = backlogs("%,d pulled in batches of 100", new Pulls(4, 100), 50_000);
        findings.add("pull, singly", single, "deliveries/s", single / plain, "plain one");
        findings.add("pull, in batches of 100", batched, "deliveries/s", batched / plain, "plain one");
    }

    /** Answers the rate at the large size. */
    private double backlogs(String name, Backlog backlog, int large) throws IOException {
        int size = options.scaled(large);
        int small = Math.max(1, size / 10);
        long warmAt = Time.now() + options.warmup().toNanos() / 2;
        do {
            backlog.workOff("warming", meter, service(), size);
        } while (Time.now() < warmAt);
        double smallRate = backlog.workOff(name.formatted(small), meter, service(), small);
        double rate = backlog.workOff(name.formatted(size), meter, service(), size);
        findings.add(name.formatted(small), smallRate, "deliveries/s");
        findings.add(name.formatted(size), rate, "deliveries/s", rate / smallRate, "the small size");
        return rate;
    }

    private void hooks() throws IOException {
        meter.warmUp(service(), new Load().throughHook(), new Load());
        againstPlain("GitHub hook, 300 bytes", service(), new Load().throughHook(), Workload.ONE);
        againstPlain(
                "GitHub hook, 6,554 bytes", service(), new Load().throughHook().payloadBytes(6_554), Workload.ONE);
    }

    private void flood() throws IOException {
        var flood = new Flood(plainRate(Workload.ONE));
        String name = "a flood of %,d requests/s".formatted(flood.offered());
        Meter.Reading reading = meter.measure(name, service(), flood.load());
        findings.add(name, reading.perSecond(), "deliveries/s", reading.perSecond() / flood.capacity(), "plain one");
        findings.add(name, 100 * reading.answers().shareSent(), "% sent; the others found no free connection");
    }

    private void twoNodes() throws IOException {
        List<Workload> workloads = List.of(Workload.ONE, Workload.TEN);
        for (Workload workload : workloads) {
            plainRate(workload);
        }
        try (Node second = rig.addNode(service().database())) {
            Service both = service().on(service().node(), second);
            meter.warmUp(both, workloads.stream().map(Workload::load).toArray(Load[]::new));
            for (Workload workload : workloads) {
                againstPlain("two nodes, " + workload.option(), both, workload.load(), workload);
            }
        }
    }
}
