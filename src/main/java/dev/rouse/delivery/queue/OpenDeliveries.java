package dev.rouse.delivery.queue;

import dev.rouse.access.Caller;
import dev.rouse.database.Columns;
import dev.rouse.database.DatabaseClock;
import dev.rouse.database.RetryingTransactions;
import dev.rouse.database.Signals;
import dev.rouse.delivery.OpenDelivery;
import dev.rouse.delivery.State;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Reads, locks and re-times the rows of the retry table. Locks last as long as the caller's transaction. */
@Repository
public class OpenDeliveries {

    private static final String BY_ID = "select * from open_delivery where id = any(?::uuid[]) order by id";

    private static final String LOCK_EXPIRED = """
            select expired.*
            from unnest(array['queued', 'retrying']) as waiting, lateral (
                select *
                from open_delivery
                where state = waiting and heard_at is null and expires_at <= rouse_now()
                order by expires_at
                limit ?
                for update skip locked) as expired
            limit ?
            """;

    private static final String LOCK_SILENT = """
            select *
            from open_delivery
            where heartbeat_ms is not null
              and least(heard_at + heartbeat_ms * interval '1 ms', started_at + timeout_ms * interval '1 ms') <= rouse_now()
            limit ?
            for update skip locked
            """;

    // Due as of their place in the queue, so that they start in their old order.
    private static final String END_BACKOFFS = """
            update open_delivery
            set due_at = position
            where id = any(array(
                select id
                from open_delivery
                where recipient_id = ? and state = (select 'retrying') and node is null and not behind
                  and due_at > rouse_now() and not stated_wait and started_at < from_micros(?)
                limit ?
                for update skip locked))
            """;

    private final OpenDeliveryRows rows;
    private final JdbcClient jdbc;
    private final RetryingTransactions transactions;
    private final Signals signals;
    private final DatabaseClock clock;

    OpenDeliveries(
            OpenDeliveryRows rows,
            JdbcClient jdbc,
            RetryingTransactions transactions,
            Signals signals,
            DatabaseClock clock) {
        this.rows = rows;
        this.jdbc = jdbc;
        this.transactions = transactions;
        this.signals = signals;
        this.clock = clock;
    }

    public List<OpenDelivery> find(Collection<UUID> ids) {
        return read(BY_ID, Columns.idArray(ids));
    }

    public List<OpenDelivery> lock(Collection<UUID> ids) {
        return read(BY_ID + " for update", Columns.idArray(ids));
    }

    public List<OpenDelivery> lockExpired(int limit) {
        return read(LOCK_EXPIRED, limit, limit);
    }

    /** Attempts that report by token and are past their heartbeat or their timeout. */
    public List<OpenDelivery> lockSilent(int limit) {
        return read(LOCK_SILENT, limit);
    }

    public boolean isRunning(Caller.AttemptId attempt) {
        return rows.findById(attempt.deliveryId())
                .filter(row -> row.runs(attempt))
                .isPresent();
    }

    public boolean hasAnyFor(int agentId) {
        return jdbc.sql("""
                select exists(select from open_delivery where recipient_id = :agent and state = 'running')
                    or exists(select from open_delivery where recipient_id = :agent and state <> 'running')
                """).param("agent", agentId).query(Boolean.class).single();
    }

    /** Whether a message of its thread waits behind a running delivery. */
    public boolean hasFollowers(OpenDelivery running) {
        return running.threadKey() != null
                && jdbc.sql("""
                select state = 'queued'
                from open_delivery
                where thread_key = ? and recipient_id = ?
                order by state = 'queued' desc
                limit 1
                """)
                        .params(running.threadKey(), running.recipientId())
                        .query(Boolean.class)
                        .optional()
                        .orElse(false);
    }

    /** Runs the pending retries among these now, and returns their ids. */
    public List<UUID> retryNow(Collection<UUID> ids) {
        return change(ids, row -> row.is(State.RETRYING), row -> {
                    row.makeDue(clock.instant());
                    signals.send(Signals.Kind.WORK, List.of(row.recipientId()));
                })
                .map(OpenDeliveryRow::id)
                .toList();
    }

    /** Returns those among these attempts that still run. */
    public Set<Caller.AttemptId> heartbeat(Set<Caller.AttemptId> attempts) {
        List<UUID> ids = attempts.stream().map(Caller.AttemptId::deliveryId).toList();
        return change(
                        ids,
                        row -> row.is(State.RUNNING) && attempts.contains(row.attemptId()),
                        row -> row.heartbeat(clock.instant()))
                .map(OpenDeliveryRow::attemptId)
                .collect(Collectors.toSet());
    }

    /** Cuts short up to {@code limit} backoffs of an agent that has recovered. */
    public int endBackoffs(int agentId, Instant failedBefore, int limit) {
        int count = jdbc.sql(END_BACKOFFS)
                .params(agentId, Columns.micros(failedBefore), limit)
                .update();
        signals.send(Signals.Kind.WORK, List.of(agentId));
        return count;
    }

    /**
     * For when Rouse itself was unreachable: the heartbeats that it missed must not count against their senders.
     *
     * @param asleep how long the machine was suspended, which does not count towards their timeouts either
     */
    public void renewHeartbeats(Duration asleep) {
        jdbc.sql("""
                update open_delivery
                set heard_at = rouse_now(), started_at = least(rouse_now(), started_at + ? * interval '1 ms')
                where id = any(array(select id from open_delivery where heartbeat_ms is not null for update skip locked))
                """).param(asleep.toMillis()).update();
    }

    private Stream<OpenDeliveryRow> change(
            Collection<UUID> ids, Predicate<OpenDeliveryRow> which, Consumer<OpenDeliveryRow> change) {
        return transactions.inTransaction(() -> {
            List<OpenDeliveryRow> chosen =
                    rows.findLockedByIdInOrderById(ids).stream().filter(which).toList();
            chosen.forEach(change);
            return chosen.stream();
        });
    }

    private List<OpenDelivery> read(String query, Object... parameters) {
        return jdbc.sql(query)
                .params(parameters)
                .query((row, number) -> OpenDelivery.read(row))
                .list();
    }
}
