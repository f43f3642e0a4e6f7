package dev.rouse.bench;

import dev.rouse.bench.load.Load;
import dev.rouse.bench.load.Load.Manner;
import dev.rouse.bench.load.LongPolls;
import dev.rouse.bench.load.Time;
import dev.rouse.bench.load.Traffic;
import dev.rouse.bench.measure.Flood;
import dev.rouse.bench.measure.Meter;
import dev.rouse.bench.measure.Options;
import dev.rouse.bench.measure.Table;
import dev.rouse.bench.measure.Workload;
import dev.rouse.bench.rig.Rig;
import dev.rouse.bench.rig.Service;
import java.io.IOException;
import java.time.Duration;

/** Rouse on 256 MB of heap, holding all that can be held at once, and then offered twice what it can take. */
record SmallHeap(Options options, Rig rig, Meter meter) {
    private static final int DEFAULT_CONCURRENCY = 16;

    void run() throws IOException {
        int hanging = options.scaled(4_000);
        int polling = options.scaled(2_000);
        Service service =
                new History(rig, 0, options.scaled(1_000_000)).start("-Xmx256m", "-XX:+ExitOnOutOfMemoryError");
        meter.warmUp(service, new Load());
        Load hang = new Load()
                .agents(hanging / DEFAULT_CONCURRENCY + 1)
                .triggers(hanging)
                .recipient(Manner.HANGS);
        try (Traffic stuck = service.start(hang);
                var polls = new LongPolls(service.admin(), polling)) {
            Time.await(hanging + " attempts to hang", Duration.ofMinutes(1), () -> stuck.holding() == hanging);
            Time.await(polling + " long-polls to open", Duration.ofMinutes(1), () -> polls.open() == polling);
            var table = new Table("-Xmx256m", "");
            double capacity = serveHealthyAgents(service, table);
            overload(service, capacity, table);
            table.add("attempts still hanging", stuck.holding());
            table.add("long-polls still open", polls.open());
            table.add("long-polls that broke", polls.broken());
            table.add("live heap at the end, MB", Table.megabytes(service.node().liveHeapBytes()));
            table.print();
            stuck.finish();
        }
        System.out.println("No delivery was lost or repeated.");
    }

    private double serveHealthyAgents(Service service, Table table) throws IOException {
        table.add("live heap, MB", Table.megabytes(service.node().liveHeapBytes()));
        Meter.Reading gentle = meter.measure("healthy at 100/s", service, Workload.LATENCY.load());
        table.add(
                "healthy agents, POST to arrival at 100/s, p99 ms",
                gentle.delays().millis(99));
        double capacity = meter.measure("capacity", service, new Load()).perSecond();
        table.add("healthy agents, capacity, deliveries/s", capacity);
        return capacity;
    }

    private void overload(Service service, double capacity, Table table) throws IOException {
        var overload = new Flood(capacity);
        Meter.Reading flood = meter.measure("overload", service, overload.load());
        table.add("overload, offered requests/s", overload.offered());
        table.add("overload, deliveries/s", flood.perSecond());
        table.add("overload, accepted", flood.answers().accepted());
        table.add("overload, refused with 503", flood.answers().refused());
        table.add("overload, dropped without an answer", flood.answers().dropped());
        table.add(
                "overload, unsent as all connections were waiting",
                flood.answers().unsent());
        table.add("overload, POST to answer, p99 ms", flood.answerTimes().millis(99));
        table.add("overload, POST to answer, longest ms", flood.answerTimes().millis(100));
        table.add(
                "afterwards, deliveries/s",
                meter.measure("afterwards", service, new Load()).perSecond());
    }
}
