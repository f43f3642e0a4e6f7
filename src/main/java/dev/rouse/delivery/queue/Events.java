package dev.rouse.delivery.queue;

import dev.rouse.access.Caller;
import dev.rouse.agent.Agent;
import dev.rouse.agent.AgentSpec;
import dev.rouse.database.AfterCommit;
import dev.rouse.database.Columns;
import dev.rouse.database.Rows;
import dev.rouse.json.Json;
import dev.rouse.web.LongPolls;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Adds the events that are no outcome of a delivery to the activity feed, and reads its attempt records. */
@Repository
public class Events {

    public static final String TOPIC = "activity";
    /** A delivery that had ended was given a fresh round. */
    public static final String REOPENED = "trigger_reopened";
    /** A pending retry was made due by hand. */
    public static final String RETRY_NOW = "trigger_retry_now";

    private final JdbcClient jdbc;
    private final LongPolls longPolls;

    Events(JdbcClient jdbc, LongPolls longPolls) {
        this.jdbc = jdbc;
        this.longPolls = longPolls;
        keepFeedAscending();
    }

    public void add(String type, int agentId, @Nullable String threadKey, Object detail) {
        jdbc.sql(
                        "insert into event (feed, at, type, agent_id, thread_key, detail) values (feed_position(), rouse_now(), ?, ?, ?, ?)")
                .param(type)
                .param(agentId)
                .param(threadKey)
                .param(Json.write(detail))
                .update();
        AfterCommit.run(() -> longPolls.signal(TOPIC));
    }

    /** Adds one event for each of these open deliveries. */
    public void add(String type, Collection<UUID> deliveryIds) {
        jdbc.sql("""
            insert into event (feed, at, type, delivery_id, agent_id, sender_id, thread_key, attempt)
            select (select feed_position()), rouse_now(), ?, id, recipient_id, sender_id, thread_key, attempt
            from open_delivery
            where id = any(?::uuid[])
            order by id
            """).param(type).param(Columns.idArray(deliveryIds)).update();
        AfterCommit.run(() -> longPolls.signal(TOPIC));
    }

    public boolean succeeded(Caller.AttemptId attempt) {
        return jdbc.sql("""
                select exists(select from event
                              where delivery_id = ? and serial = ? and started_at is not null and error is null)
                """)
                .params(attempt.deliveryId(), attempt.serial())
                .query(Boolean.class)
                .single();
    }

    /** When the attempts started that the agent's rate limit has to remember, oldest first. */
    public List<Instant> latestStarts(Agent agent) {
        AgentSpec.RateLimit limit = agent.spec().rateLimit();
        if (limit == null) {
            return List.of();
        }
        // Records are in order of ending, so a slow attempt may hide a later start.
        int count = limit.count() + agent.concurrency();
        // "between" makes the planner use the agent's index, however few events the agent has.
        return jdbc.sql("""
                (select started_at from event where agent_id between :agent and :agent and started_at is not null
                   and merged_into is null
                 order by agent_id desc, feed desc, id desc limit :count)
                union all
                select started_at from open_delivery
                where recipient_id = :agent and state = 'running' and coalesce(merged_into, id) = id
                order by started_at
                """)
                .param("agent", agent.id())
                .param("count", count)
                .query((row, number) -> Rows.time(row, "started_at"))
                .list();
    }

    // After a restore, the new server's transaction ids may lie below the positions that were written on the old one.
    private void keepFeedAscending() {
        jdbc.sql("""
                update installation
                set feed_offset = latest
                from (select max(feed) as latest from event) as feed
                where latest >= pg_snapshot_xmax(pg_current_snapshot())::text::bigint + feed_offset
                """).update();
    }
}
