package dev.rouse.bench;

import dev.rouse.bench.measure.Meter;
import dev.rouse.bench.measure.Options;
import dev.rouse.bench.measure.Table;
import dev.rouse.bench.measure.Workload;
import dev.rouse.bench.rig.Database;
import dev.rouse.bench.rig.Rig;
import dev.rouse.bench.rig.Service;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;

/**
 * Whether millions of rows slow anything: the start with its migration, throughput against a Rouse that started empty,
 * and every kind of read.
 */
record FullTables(Options options, Rig rig, Meter meter) {
    private static final String START = "start";
    private static final String THROUGHPUT = "throughput";
    private static final String READS = "reads";

    void run() throws IOException {
        List<String> parts = options.names(List.of(START, THROUGHPUT, READS));
        var history = new History(rig, options.scaled(5_000_000), options.scaled(1_000_000));
        Optional<Database> kept = rig.keptDatabase();
        Database database = kept.isPresent() ? kept.get() : history.fill(startSampler());
        long migrated = database.number("select max(installed_rank) from flyway_schema_history");
        Service full = history.startOn(database);
        if (parts.contains(START)) {
            printStart(full, migrated);
        }
        if (parts.contains(THROUGHPUT)) {
            var sides = new LinkedHashMap<String, Service>();
            sides.put("full", full);
            sides.put("empty", rig.startRouse());
            new Comparison(options, meter).run(sides, List.of(Workload.ONE, Workload.TEN, Workload.RETRY));
        }
        if (parts.contains(READS)) {
            new RecentWork(options, full).addOnce();
            new Reads(options, full).run();
        }
    }

    private Service startSampler() throws IOException {
        Optional<Path> older = options.otherBuild();
        return older.isPresent() ? rig.startBuild(older.get(), "") : rig.startRouse();
    }

    private static void printStart(Service full, long migratedBefore) {
        var table = new Table("start", "seconds");
        full.database()
                .jdbc()
                .sql(
                        "select script, execution_time from flyway_schema_history where installed_rank > ? order by installed_rank")
                .param(migratedBefore)
                .query(row -> {
                    table.add(row.getString(1), row.getInt(2) / 1000.0);
                });
        table.add("from the launch until it is healthy", full.node().startSeconds());
        table.print();
    }
}
