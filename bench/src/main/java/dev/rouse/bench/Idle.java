package dev.rouse.bench;

import dev.rouse.bench.load.Time;
import dev.rouse.bench.measure.Findings;
import dev.rouse.bench.measure.Options;
import dev.rouse.bench.measure.Table;
import dev.rouse.bench.rig.Database;
import dev.rouse.bench.rig.Node;
import dev.rouse.bench.rig.Rig;
import dev.rouse.bench.rig.Service;
import java.io.IOException;

/** What Rouse costs when it has nothing to do. */
record Idle(Options options, Rig rig, Findings findings) {
    void run() throws IOException {
        Database database;
        try (Service first = rig.startRouse()) {
            findings.add("first start, with migrations", first.node().startSeconds(), "s");
            database = first.database();
        }
        try (Node node = rig.addNode(database)) {
            findings.add("later start", node.startSeconds(), "s");
            // The compiler is still busy for a while after a start.
            Time.sleep(options.measuringTime());
            database.forgetStatements();
            long start = Time.now();
            long cpuBefore = node.cpuMicros();
            Time.sleep(options.measuringTime());
            double seconds = Time.secondsSince(start);
            findings.add("idle queries", database.statementsRun() / seconds, "a second");
            findings.add("idle processor time", (node.cpuMicros() - cpuBefore) / 1e3 / seconds, "ms a second");
            findings.add("idle resident memory", Table.megabytes(node.residentBytes()), "MB");
            findings.add("idle live heap", Table.megabytes(node.liveHeapBytes()), "MB");
        }
    }
}
