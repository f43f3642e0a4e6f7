package dev.rouse.bench;

import dev.rouse.bench.rig.Rig;
import dev.rouse.bench.rig.Service;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Rouse against db-scheduler. */
record Peers(Options options, Rig rig, Meter meter) {
    private static final String ROUSE = "rouse";
    private static final String PEER = "db-scheduler";

    void run() throws IOException {
        List<String> known = Stream.of(Workload.values()).map(Workload::option).toList();
        List<Workload> workloads = options.names(known).stream()
                .map(name -> Workload.valueOf(name.toUpperCase(Locale.ROOT)))
                .toList();
        var sides = new LinkedHashMap<String, Service>();
        for (String name : options.sides(List.of(ROUSE, PEER))) {
            sides.put(name, name.equals(ROUSE) ? rig.startRouse() : rig.startPeer());
        }
        new Comparison(options, meter).run(sides, workloads);
    }
}
