package dev.rouse.delivery.queue;

import dev.rouse.database.Columns;
import dev.rouse.database.Ids;
import dev.rouse.database.Rows;
import dev.rouse.delivery.OpenDelivery;
import dev.rouse.delivery.Priority;
import dev.rouse.delivery.State;
import dev.rouse.json.EnumNames;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** The statements of merging: what could join a call, waiting for quiet, and the deliveries of a merged call. */
@Repository
public class MergedDeliveries {

    /**
     * An open delivery, as merging sees it.
     *
     * @param terms its timeout and its {@code rerun}, of which a call has one each
     * @param mergeable false for a workflow's task, one that asks for a reply, one that has expired or that a running attempt
     *     has read, and one that may have run in an earlier round, whose idempotency key its recipient may remember
     */
    public record Neighbour(
            UUID id,
            State state,
            boolean inThread,
            int senderId,
            int size,
            String terms,
            boolean mergeable,
            boolean urgent,
            Instant position,
            Instant expiresAt) {}

    // The delivery itself; the front of its thread; its sender's bare wake-ups; and the call that it retries with.
    private static final String NEIGHBOURS = """
            with self as materialized (select * from open_delivery where id = :id)
            select id, state, thread_key is not null as in_thread, sender_id, size, position, expires_at,
                   concat(timeout_ms, rerun) as terms, priority = :urgent as urgent,
                   workflow_id is null and not reply and expires_at > rouse_now()
                       and not (state = 'queued' and last_error is not null)
                       and not exists(select from read_mark where delivery_id = d.id offset 0) as mergeable
            from (table self
                  union
                  select other.* from self, lateral (
                      (select * from open_delivery
                       where self.state = 'queued' and thread_key = self.thread_key and recipient_id = self.recipient_id
                       order by state = 'queued', position, id
                       limit :limit)
                      union all
                      (select * from open_delivery
                       where self.state = 'queued' and self.size = 0 and self.thread_key is null
                         and state = 'queued' and size = 0 and thread_key is null
                         and recipient_id = self.recipient_id and sender_id = self.sender_id
                         and id <> all(:taken::uuid[])
                       order by position, id
                       limit :limit)
                      union all
                      (select * from open_delivery
                       where self.state = 'retrying' and merged_into = self.merged_into and id <> all(:taken::uuid[])
                       offset 0)) as other) as d
            where not delayed or postponed or state <> 'queued' or due_at <= rouse_now()
            order by position, id
            """;

    // The state is compared as an expression, so that a plan made on an empty table does not choose its index.
    private static final String POSTPONE = """
            update open_delivery
            set due_at = from_micros(?), postponed = true
            where id = any(array(select id from open_delivery where id = any(?::uuid[]) for no key update skip locked))
              and state || '' = 'queued'
            """;

    private static final String END_WAITS = """
            update open_delivery
            set due_at = least(position, rouse_now()), postponed = false
            where id = any(array(%s)) and postponed and state || '' = 'queued'
            """;

    private final JdbcClient jdbc;
    private final OpenDeliveries open;

    MergedDeliveries(JdbcClient jdbc, OpenDeliveries open) {
        this.jdbc = jdbc;
        this.open = open;
    }

    /** The delivery and those that it might merge with, in the order accepted, apart from any that are delayed. */
    public List<Neighbour> neighboursOf(UUID id, int limit, Collection<UUID> taken) {
        return jdbc.sql(NEIGHBOURS)
                .param("id", id)
                .param("limit", limit)
                .param("taken", Columns.idArray(taken))
                .param("urgent", Priority.URGENT.rank())
                .query((row, number) -> new Neighbour(
                        Rows.id(row, "id"),
                        EnumNames.parse(row.getString("state"), State.class),
                        row.getBoolean("in_thread"),
                        row.getInt("sender_id"),
                        row.getInt("size"),
                        row.getString("terms"),
                        row.getBoolean("mergeable"),
                        row.getBoolean("urgent"),
                        Rows.time(row, "position"),
                        Rows.time(row, "expires_at")))
                .list();
    }

    /** Takes them from the front of the queue, where they would keep ready work from being seen. */
    public void postpone(Collection<UUID> ids, Instant until) {
        jdbc.sql(POSTPONE)
                .param(Columns.micros(until))
                .param(Columns.idArray(ids))
                .update();
    }

    /** Has the wait of these deliveries' threads worked out again, since each new message bears on it. */
    public void reconsiderThreadsOf(Collection<UUID> ids) {
        jdbc.sql(END_WAITS.formatted(
                        "select thread_head(recipient_id, thread_key) from open_delivery where id = any(?::uuid[])"))
                .param(Columns.idArray(ids))
                .update();
    }

    /** Likewise for all of an agent's threads, after its {@code merge} has changed. */
    public void reconsiderAll(int agentId) {
        jdbc.sql(
                        END_WAITS.formatted(
                                "select id from open_delivery where recipient_id = ? and state <> 'running' and postponed for no key update skip locked"))
                .param(agentId)
                .update();
    }

    /** The deliveries that run as part of these calls, the calls' own included. */
    public List<OpenDelivery> lockRunningIn(Collection<UUID> callIds) {
        return open.lock(idsIn(callIds)).stream()
                .filter(delivery -> delivery.state() == State.RUNNING && callIds.contains(delivery.mergedInto()))
                .toList();
    }

    /** Copied by the database, since a result may be large and have a hundred copies. */
    public void shareResults(Collection<UUID> deliveredIds) {
        jdbc.sql("""
                update ended_delivery as earlier
                set result = (select result from ended_delivery where id = earlier.merged_into)
                where id = any(?::uuid[])
                """).param(Columns.idArray(deliveredIds)).update();
    }

    /** Locks the rest of their calls as well, so that it takes its locks in the order in which an outcome does. */
    public List<OpenDelivery> lockWithTheirCalls(Collection<UUID> ids) {
        Set<UUID> wanted = Set.copyOf(ids);
        return open
                .lock(Stream.concat(ids.stream(), sharingCallWith(wanted).stream())
                        .toList())
                .stream()
                .filter(delivery -> wanted.contains(delivery.id()))
                .toList();
    }

    /** The other deliveries in the merged calls of these. */
    public List<UUID> sharingCallWith(Collection<UUID> ids) {
        List<UUID> callIds = open.find(ids).stream()
                .map(OpenDelivery::mergedInto)
                .filter(Objects::nonNull)
                .distinct()
                .toList();
        return callIds.isEmpty()
                ? List.of()
                : idsIn(callIds).stream().filter(id -> !ids.contains(id)).toList();
    }

    /** The triggers of all the messages in a delivery's call. */
    public List<UUID> triggersInCallOf(OpenDelivery delivery) {
        return delivery.carriesOthers()
                ? idsIn(List.of(delivery.id())).stream().map(Ids::triggerOf).toList()
                : List.of(delivery.triggerId());
    }

    /** Returns those that may start, which no longer count as waiting behind their thread. */
    Set<UUID> lockForStart(Collection<UUID> ids) {
        List<UUID> waiting = open.lock(ids).stream()
                .filter(delivery -> delivery.state() != State.RUNNING)
                .map(OpenDelivery::id)
                .toList();
        // A statement of its own, so that it sees a mark that was made while the lock was awaited.
        return jdbc.sql("""
                update open_delivery as d
                set behind = false
                where id = any(?::uuid[]) and not exists(select from read_mark where delivery_id = d.id offset 0)
                returning id
                """)
                .param(Columns.idArray(waiting))
                .query((row, number) -> Rows.id(row, "id"))
                .set();
    }

    private List<UUID> idsIn(Collection<UUID> callIds) {
        return jdbc.sql("select id from open_delivery where merged_into = any(?::uuid[])")
                .param(Columns.idArray(callIds))
                .query((row, number) -> Rows.id(row, "id"))
                .list();
    }
}
