package dev.rouse.bench.rig;

import java.util.List;
import java.util.Locale;

/** What a service is. */
public enum Kind {
    /** Its history is analyzed too, which autovacuum would otherwise do in another side's window. */
    ROUSE("vacuum", "analyze trigger, ended_delivery, event"),
    /** Rouse on the database that it brings along. */
    EMBEDDED(ROUSE.upkeepSql.toArray(String[]::new)),
    // A vacuum would tell the planner that the next two tables are empty, and their polls would then go quadratic.
    DB_SCHEDULER("truncate scheduled_tasks"),
    GRAPHILE_WORKER("truncate graphile_worker._private_jobs"),
    /** It keeps its history, as Rouse does, and plans well only with statistics. */
    PG_BOSS("vacuum analyze");

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    final List<String> upkeepSql;

    Kind(String... upkeepSql) {
        this.upkeepSql = List.of(upkeepSql);
    }

    /** The name on the command line. */
    public String option() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public boolean isPeer() {
        return this != ROUSE && this != EMBEDDED;
    }

    public boolean runsOnJvm() {
        return this != GRAPHILE_WORKER && this != PG_BOSS;
    }
}
