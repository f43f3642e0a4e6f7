package dev.rouse.bench.measure;

import dev.rouse.bench.load.Load;
import dev.rouse.bench.load.Load.Manner;
import dev.rouse.bench.load.Traffic;
import dev.rouse.bench.rig.Kind;
import dev.rouse.bench.rig.Service;
import java.io.IOException;
import java.util.List;
import java.util.Locale;

/** What the sides are put through. */
public enum Workload {
    ONE("one recipient"),
    TEN("ten recipients"),
    RETRY("first attempt gets 503, retry after 1 s"),
    FLAKY("one first attempt in five gets 503"),
    ONE_4K("4 KB, 8 connections, one recipient"),
    TEN_4K("4 KB, 8 connections, ten recipients"),
    RETRY_4K("4 KB, 8 connections, 503 and retry"),
    BATCH("batches of 100"),
    LATENCY("POST to arrival at 100/s"),
    HANG("the same, with 1,000 on a recipient that hangs"),
    LATENESS("lateness of a due retry at 100/s");

    public record Figure(String name, double value, boolean higherIsBetter) {}

    private static final int GENTLE_PACE = 100;

    private final String title;

    Workload(String title) {
        this.title = title;
    }

    public String option() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public static Workload named(String option) {
        return valueOf(option.toUpperCase(Locale.ROOT).replace('-', '_'));
    }

    public Load load() {
        return switch (this) {
            case ONE -> new Load();
            case TEN -> new Load().recipients(10);
            case RETRY -> new Load().recipient(Manner.FAILS_FIRST).backlog(20_000);
            case FLAKY -> new Load().recipient(Manner.FAILS_SOME);
            case ONE_4K -> secondLoad(ONE);
            case TEN_4K -> secondLoad(TEN);
            case RETRY_4K -> secondLoad(RETRY);
            case BATCH -> new Load().batch(100);
            case LATENCY, HANG -> new Load().perSecond(GENTLE_PACE);
            case LATENESS -> new Load().perSecond(GENTLE_PACE).recipient(Manner.STATES_WAIT);
        };
    }

    /** A peer's backlog of retries is still seconds of its work. A larger one takes long to build up and to drain. */
    public Load loadFor(Kind kind) {
        return kind.isPeer() && (this == RETRY || this == RETRY_4K) ? load().backlog(8_000) : load();
    }

    /** The embedded side keeps its agents' circuit breaker, which opens if every first attempt fails. */
    public boolean suits(Kind kind) {
        return kind != Kind.EMBEDDED || !List.of(RETRY, RETRY_4K, LATENESS).contains(this);
    }

    private static Load secondLoad(Workload first) {
        return first.load().payloadBytes(4_096).connections(8);
    }

    /** The workload that takes the same code paths at full speed. */
    public Workload warmedBy() {
        return switch (this) {
            case ONE, LATENCY, HANG -> ONE;
            case TEN, FLAKY, ONE_4K, TEN_4K, RETRY_4K, BATCH -> this;
            case RETRY, LATENESS -> RETRY;
        };
    }

    public List<Figure> measure(Meter meter, String label, Service service) throws IOException {
        return switch (this) {
            case ONE, TEN, RETRY, FLAKY, ONE_4K, TEN_4K, RETRY_4K, BATCH ->
                throughput(meter.measure(label, service, loadFor(service.kind())));
            case LATENCY, LATENESS -> percentiles(meter.measure(label, service, load()));
            case HANG -> percentiles(besideAHang(meter, label, service));
        };
    }

    private Meter.Reading besideAHang(Meter meter, String label, Service service) throws IOException {
        try (Traffic stuck = service.start(new Load().agents(1).triggers(1_000).recipient(Manner.HANGS))) {
            stuck.awaitSent();
            return meter.measure(label, service, load(), stuck::finish);
        }
    }

    private List<Figure> throughput(Meter.Reading reading) {
        return List.of(new Figure(title + ", deliveries/s", reading.perSecond(), true));
    }

    private List<Figure> percentiles(Meter.Reading reading) {
        return List.of(
                new Figure(title + ", p50 ms", reading.delays().millis(50), false),
                new Figure(title + ", p99 ms", reading.delays().millis(99), false));
    }
}
