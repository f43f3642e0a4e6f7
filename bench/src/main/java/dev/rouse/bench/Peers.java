package dev.rouse.bench;

import dev.rouse.bench.measure.Meter;
import dev.rouse.bench.measure.Options;
import dev.rouse.bench.measure.Workload;
import dev.rouse.bench.rig.Kind;
import dev.rouse.bench.rig.Rig;
import dev.rouse.bench.rig.Service;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Rouse against its peers, or against another build of itself. */
record Peers(Options options, Rig rig, Meter meter) {

    private interface Starter {
        Service start() throws IOException;
    }

    void run() throws IOException {
        Optional<Path> other = options.otherBuild();
        List<String> known = Stream.of(Workload.values())
                .filter(workload -> workload != Workload.BATCH || other.isPresent())
                .map(Workload::option)
                .toList();
        List<Workload> workloads =
                options.names(known).stream().map(Workload::named).toList();
        var starters = new LinkedHashMap<String, Starter>();
        starters.put(Kind.ROUSE.option(), rig::startRouse);
        if (other.isPresent()) {
            starters.put("other", () -> rig.startBuild(other.get(), ""));
        } else {
            starters.put(Kind.EMBEDDED.option(), () -> rig.startEmbedded(""));
            Stream.of(Kind.values())
                    .filter(Kind::isPeer)
                    .forEach(peer -> starters.put(peer.option(), () -> rig.startPeer(peer)));
        }
        starters.keySet().retainAll(options.sides(starters.keySet()));
        var sides = new LinkedHashMap<String, Service>();
        for (var starter : starters.entrySet()) {
            sides.put(starter.getKey(), starter.getValue().start());
        }
        new Comparison(options, meter).run(sides, workloads);
    }
}
