package dev.rouse.workflow.api;

import dev.rouse.failure.Failure;
import dev.rouse.json.EnumNames;
import dev.rouse.json.Json;
import dev.rouse.json.RawJson;
import dev.rouse.paging.Listing;
import dev.rouse.paging.Page;
import dev.rouse.paging.Pages;
import dev.rouse.paging.Paging;
import dev.rouse.workflow.run.TaskState;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Reads instances together with their deliveries. */
@Repository
class InstanceReader {

    private static final String ATTEMPTS = """
            select task, attempt, max_attempts, bytes, first_delivery[1] as delivery_id,
                   (select last_error from delivery where id = with_error[1] limit 1) as last_error
            from (select task, max(attempt) as attempt, max(max_attempts) as max_attempts,
                         sum(octet_length(result)) as bytes,
                         array_agg(delivery_id) filter (where index = 0) as first_delivery,
                         array_agg(delivery_id order by state <> 'failed', state = 'canceled', index desc)
                             filter (where last_error is not null) as with_error
                  from instance_outcome
                  where workflow_id = ?
                  group by task) as tasks
            """;
    private static final String INSTANCES =
            "select *, coalesce(octet_length(result), 0) + coalesce(octet_length(last_error), 0) as bytes from %s as i";

    /** A summary of one task's deliveries. */
    record Attempts(
            @Nullable UUID deliveryId,
            int attempt,
            int maxAttempts,
            @Nullable Failure lastError,
            long bytes) {

        static final Attempts NONE = new Attempts(null, 0, 0, null, 0);
    }

    private final JdbcClient jdbc;
    private final Pages pages;

    InstanceReader(JdbcClient jdbc, Pages pages) {
        this.jdbc = jdbc;
        this.pages = pages;
    }

    Page<InstanceView> page(UUID workflowId, String task, @Nullable TaskState state, Paging paging) {
        Listing listing = new Listing(List.of("instance_outcome"), "index")
                .where("workflow_id = ? and task = ?", workflowId, task)
                .where(
                        state == TaskState.FAILED ? "(state = ? or continued)" : "state = ?",
                        EnumNames.ofNullable(state))
                .where("index > ?", paging.<Integer>after(0, Integer::valueOf));
        return pages.read(
                INSTANCES, listing, paging, InstanceReader::instance, instance -> Paging.cursorAt(instance.index()));
    }

    /** The size of all the workflow's results, and of its largest error once for each task. */
    long bytesOf(UUID workflowId) {
        return jdbc.sql("""
                select coalesce(sum(octet_length(result)), 0) + coalesce(max(octet_length(last_error)), 0) * count(distinct task)
                from instance_outcome
                where workflow_id = ?
                """).param(workflowId).query(Long.class).single();
    }

    Map<String, Attempts> attemptsByTask(UUID workflowId) {
        Map<String, Attempts> attempts = new HashMap<>();
        jdbc.sql(ATTEMPTS).param(workflowId).query(row -> {
            attempts.put(
                    row.getString("task"),
                    new Attempts(
                            row.getObject("delivery_id", UUID.class),
                            row.getInt("attempt"),
                            row.getInt("max_attempts"),
                            Json.readIfPresent(row.getString("last_error"), Failure.class),
                            row.getLong("bytes")));
        });
        return attempts;
    }

    private static InstanceView instance(ResultSet row, int number) throws SQLException {
        return new InstanceView(
                row.getInt("index"),
                EnumNames.parse(row.getString("state"), TaskState.class),
                row.getBoolean("continued"),
                row.getObject("delivery_id", UUID.class),
                row.getInt("attempt"),
                row.getInt("max_attempts"),
                Json.readIfPresent(row.getString("last_error"), Failure.class),
                RawJson.ofStored(row.getString("result")));
    }
}
