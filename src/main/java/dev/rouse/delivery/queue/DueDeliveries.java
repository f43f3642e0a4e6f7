package dev.rouse.delivery.queue;

import dev.rouse.agent.hold.Probe;
import dev.rouse.database.Columns;
import dev.rouse.database.Rows;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Finds each agent's next deliveries in the retry table. */
@Repository
public class DueDeliveries {

    /**
     * A waiting delivery near the front of its agent's queue.
     *
     * @param head no earlier delivery of its thread is open
     */
    public record Candidate(
            UUID id,
            int recipientId,
            @Nullable String threadKey,
            boolean head,
            boolean retrying,
            boolean due,
            Instant dueAt,
            int size) {}

    /** @param retriesFrom retries that were due before this are passed over */
    public record Front(int agentId, int wanted, Instant retriesFrom) {}

    // Each state and priority is one range of the index, in due order, so a long queue costs no more than a short one.
    // Retries fall due in another order than they were accepted in, so a few extra ones are read.
    private static final String CANDIDATES = """
            select next.*, coalesce(thread_head(recipient_id, thread_key) = id, true) as head
            from unnest(:agents, :limits, :retries_from) as queue(agent_id, wanted, retries_from),
                lateral (
                    select front.*, state = 'retrying' as retrying, due_at <= rouse_now() as due
                    from (values ('queued', 0), ('retrying', 8)) as kind(state, extra),
                        generate_series(0, 3) as rank,
                        lateral (
                            select id, recipient_id, thread_key, priority, position, expires_at, size,
                                   due_time(due_at, state, delayed or postponed) as due_at
                            from open_delivery
                            where recipient_id = agent_id and state = kind.state and priority = rank
                              and node is null and not behind
                              and due_at >= from_micros(case kind.state when 'retrying' then retries_from else 0 end)
                            order by open_delivery.due_at, id
                            limit wanted + extra) as front
                    where expires_at > rouse_now()
                    order by greatest(due_at, rouse_now()), priority desc, position, id
                    limit wanted) as next
            """;

    // Reads both ends of the queue. Probe explains the terms, and docs/holds.md the order.
    private static final String PROBE_CANDIDATES = """
            with ends as (
                select distinct id, recipient_id, sender_id, thread_key, type, size, position, serial,
                       due_time(due_at, d.state, delayed or postponed) as due_at,
                       d.state = 'queued'
                           or (attempt = 0 and due_at < from_micros(:held_since))
                           or :symptom <> concat(category, ' ', substring(last_error from '"http_status":(\\d+)'))
                           as promising
                from (values ('queued'), ('retrying')) as kind(state),
                    generate_series(0, 3) as rank,
                    lateral (
                        (select * from open_delivery
                         where recipient_id = :agent and state = kind.state and priority = rank and node is null and not behind
                         order by due_at, id limit 500)
                        union all
                        (select * from open_delivery
                         where recipient_id = :agent and state = kind.state and priority = rank and node is null and not behind
                           and due_at <= rouse_now()
                         order by due_at desc, id desc limit 5000)) as d
                where expires_at > rouse_now()
            ), ranked as (
                select id, recipient_id, thread_key, size, start_at as due_at, start_at <= rouse_now() as due
                from ends, lateral (
                    select greatest(due_at, case when not promising or position <= from_micros(:early_since)
                                                 then from_micros(:scheduled_at) end) as start_at) as allowed
                order by greatest(start_at, rouse_now()),
                         promising desc,
                         from_micros(:scheduled_at) <= rouse_now() and position > rouse_now() - interval '2 min' desc,
                         array_position(:senders, sender_id) nulls first,
                         case when serial = 0 and (:newest_first or position > from_micros(:previous_at)) then id end desc nulls last,
                         case when promising then (serial + 1) * count(*) over (partition by sender_id, type, size) end,
                         ends.due_at, id
                limit :limit
            )
            select *, false as retrying, coalesce(thread_head(recipient_id, thread_key) = id, true) as head from ranked
            """;

    // Locking the head keeps it from ending unseen, which would leave the marked delivery waiting for ever.
    private static final String SET_BEHIND = """
            update open_delivery as follower
            set behind = true
            where id = any(:ids::uuid[])
              and (select true
                   from open_delivery as head
                   where head.id = thread_head(follower.recipient_id, follower.thread_key) and head.id <> follower.id
                   for share skip locked)
            """;

    private final JdbcClient jdbc;

    DueDeliveries(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /** For each agent, so many of its next deliveries: first the due ones in starting order, then the soonest. */
    public Map<Integer, List<Candidate>> candidates(List<Front> fronts) {
        var wanted = new Columns<>(fronts)
                .ints("agents", Front::agentId)
                .ints("limits", Front::wanted)
                .times("retries_from", Front::retriesFrom);
        return jdbc.sql(CANDIDATES).params(wanted.arrays()).query(DueDeliveries::candidate).list().stream()
                .collect(Collectors.groupingBy(Candidate::recipientId));
    }

    /** The deliveries that could test a held agent, the best first. */
    public List<Candidate> probeCandidates(int agentId, Probe probe, int limit) {
        return jdbc.sql(PROBE_CANDIDATES)
                .param("agent", agentId)
                .param("held_since", Columns.micros(probe.heldSince()))
                .param("symptom", probe.symptom())
                .param("senders", Columns.intArray(probe.senders()))
                .param("scheduled_at", Columns.micros(probe.scheduledAt()))
                .param("early_since", Columns.micros(probe.earlySince()))
                .param("previous_at", Columns.micros(probe.previousAt()))
                .param("newest_first", probe.newestFirst())
                .param("limit", limit)
                .query(DueDeliveries::candidate)
                .list();
    }

    /** Takes deliveries that wait for their thread out of the index that is polled, until the head of that thread ends. */
    public void setBehind(List<Candidate> followers) {
        if (!followers.isEmpty()) {
            jdbc.sql(SET_BEHIND)
                    .param(
                            "ids",
                            Columns.idArray(
                                    followers.stream().map(Candidate::id).toList()))
                    .update();
        }
    }

    private static Candidate candidate(ResultSet row, int number) throws SQLException {
        return new Candidate(
                Rows.id(row, "id"),
                row.getInt("recipient_id"),
                row.getString("thread_key"),
                row.getBoolean("head"),
                row.getBoolean("retrying"),
                row.getBoolean("due"),
                Rows.time(row, "due_at"),
                row.getInt("size"));
    }
}
