package dev.rouse.delivery.queue;

import dev.rouse.database.Columns;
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
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** The statements of merging: what could join a call, waiting for quiet, and the deliveries of a merged call. */
@Repository
public class MergedDeliveries {

    /**
     * An open delivery, as merging sees it.
     *
     * @param mergeable it is no workflow's task, asks for no reply, has not expired, and no running attempt has read it
     * @param failedBefore it has an error to tell its recipient
     */
    public record Neighbour(
            UUID id,
            State state,
            boolean inThread,
            int senderId,
            int size,
            long timeoutMillis,
            boolean mergeable,
            boolean failedBefore,
            boolean urgent,
            Instant position) {}

    // The delivery itself; the front of its thread; its sender's bare wake-ups; and the call that it retries with.
    private static final String NEIGHBOURS = """
            with self as materialized (select * from open_delivery where id = :id)
            select id, state, thread_key is not null as in_thread, sender_id, size, timeout_ms, position,
                   last_error is not null as failed_before, priority = :urgent as urgent,
                   workflow_id is null and not reply and expires_at > rouse_now()
                       and not (behind and exists(select from read_mark where delivery_id = d.id offset 0)) as mergeable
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

    private static final String HURRY = """
            update open_delivery
            set due_at = least(position, rouse_now()), postponed = false
            where id = any(array(select thread_head(recipient_id, thread_key)
                                 from open_delivery
                                 where id = any(?::uuid[]) and priority = ?))
              and postponed and state || '' = 'queued'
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
                        row.getLong("timeout_ms"),
                        row.getBoolean("mergeable"),
                        row.getBoolean("failed_before"),
                        row.getBoolean("urgent"),
                        Rows.time(row, "position")))
                .list();
    }

    /** Takes them from the front of the queue, where they would keep ready work from being seen. */
    public void postpone(Collection<UUID> ids, Instant until) {
        jdbc.sql(POSTPONE)
                .param(Columns.micros(until))
                .param(Columns.idArray(ids))
                .update();
    }

    /** Ends the wait of each thread in which one of these is urgent. */
    public void hurryThreadsOf(Collection<UUID> ids) {
        jdbc.sql(HURRY)
                .param(Columns.idArray(ids))
                .param(Priority.URGENT.rank())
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

    /** The deliveries that are to be retried together with these, which are not among them. */
    public List<UUID> retryingWith(Collection<UUID> ids) {
        List<UUID> callIds = open.find(ids).stream()
                .map(OpenDelivery::mergedInto)
                .filter(Objects::nonNull)
                .distinct()
                .toList();
        return callIds.isEmpty()
                ? List.of()
                : idsIn(callIds).stream().filter(id -> !ids.contains(id)).toList();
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
