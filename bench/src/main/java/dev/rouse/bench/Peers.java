package dev.rouse.bench;

import dev.rouse.bench.rig.Rig;
import dev.rouse.bench.rig.Service;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Rouse against db-scheduler, or against another build of itself. */
record Peers(Options options, Rig rig, Meter meter) {
    private static final String ROUSE = "rouse";
    private static final String PEER = "db-scheduler";

    void run() throws IOException {
        Optional<Path> other = options.otherBuild();
        List<String> known = Stream.of(Workload.values())
                .filter(workload -> workload != Workload.BATCH || other.isPresent())
                .map(Workload::option)
                .toList();
        List<Workload> workloads =
                options.names(known).stream().map(Workload::named).toList();
        var sides = new LinkedHashMap<String, Service>();
        for (String name : options.sides(List.of(ROUSE, other.isPresent() ? "other" : PEER))) {
            sides.put(
                    name,
                    switch (name) {
                        case ROUSE -> rig.startRouse();
                        case PEER -> rig.startPeer();
                        default -> rig.startBuild(other.orElseThrow(), "");
                    });
        }
        new Comparison(options, meter).run(sides, workloads);
    }
}
