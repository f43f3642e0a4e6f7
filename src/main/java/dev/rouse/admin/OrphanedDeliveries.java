package dev.rouse.admin;

import dev.rouse.concurrent.BackgroundJobs;
import dev.rouse.database.Columns;
import dev.rouse.database.Rows;
import dev.rouse.delivery.settlement.ManualActions;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Cancels what was queued for an agent in the very moment of its deletion. Intake takes no lock on recipients, so a
 * deletion cannot see a send that has not committed yet.
 */
@Component
class OrphanedDeliveries {

    private static final String WAITING = """
            select waiting.id
            from unnest(:agents) as agent_id,
                 lateral (select id from open_delivery where recipient_id = agent_id and state <> 'running' order by id limit 100) as waiting
            """;

    private final JdbcClient jdbc;
    private final ManualActions manualActions;

    OrphanedDeliveries(JdbcClient jdbc, ManualActions manualActions, BackgroundJobs jobs) {
        this.jdbc = jdbc;
        this.manualActions = manualActions;
        jobs.adaptive(Duration.ofSeconds(5), "orphans", this::cancel);
    }

    private void cancel() {
        List<Integer> deleted = jdbc.sql("select id from agent where deleted_at > rouse_now() - interval '1 hour'")
                .query((row, number) -> row.getInt("id"))
                .list();
        if (deleted.isEmpty()) {
            return;
        }
        List<UUID> orphans = jdbc.sql(WAITING)
                .param("agents", Columns.intArray(deleted))
                .query((row, number) -> Rows.id(row, "id"))
                .list();
        if (!orphans.isEmpty()) {
            manualActions.cancel(orphans);
        }
    }
}
