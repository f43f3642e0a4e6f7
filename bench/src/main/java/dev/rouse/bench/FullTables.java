package dev.rouse.bench;

import dev.rouse.bench.rig.Rig;
import dev.rouse.bench.rig.Service;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;

/** Whether millions of rows slow anything: throughput against a Rouse that started empty, and every kind of read. */
record FullTables(Options options, Rig rig, Meter meter) {
    private static final String THROUGHPUT = "throughput";
    private static final String READS = "reads";

    void run() throws IOException {
        List<String> parts = options.names(List.of(THROUGHPUT, READS));
        Service full = new History(rig, options.scaled(5_000_000), options.scaled(1_000_000)).start();
        if (parts.contains(THROUGHPUT)) {
            var sides = new LinkedHashMap<String, Service>();
            sides.put("full", full);
            sides.put("empty", rig.startRouse());
            new Comparison(options, meter).run(sides, List.of(Workload.ONE, Workload.TEN, Workload.RETRY));
        }
        if (parts.contains(READS)) {
            new Reads(options, full).run();
        }
    }
}
