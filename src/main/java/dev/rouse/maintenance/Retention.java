package dev.rouse.maintenance;

import static java.util.Objects.requireNonNull;

import dev.rouse.concurrent.BackgroundJobs;
import dev.rouse.database.Columns;
import dev.rouse.database.DatabaseClock;
import dev.rouse.database.Ids;
import dev.rouse.database.RetryingTransactions;
import dev.rouse.database.Rows;
import dev.rouse.settings.Settings;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Deletes finished work once it is older than {@code rouse.retention}. Open work and unread mail stay. */
@Component
public class Retention {

    /** Published after each pass over the triggers, outside any transaction. */
    public record Passed(Instant horizon) {}

    private static final int CHUNK = 500;
    private static final Duration LONGEST_PERIOD = Duration.ofHours(1);

    // Runs after the triggers are locked, so that it sees a retry or a new recipient that committed just before.
    private static final String DELETE = """
            with gone as (
                delete from trigger as t
                where id = any(:ids::uuid[])
                  and not exists(select from open_delivery where id between t.id and delivery_id(t.id, -1) offset 0)
                  and not exists(select from ended_delivery
                                 where id between t.id and delivery_id(t.id, -1)
                                   and (ended_at >= :before or (not read and state <> 'canceled' and (state = 'stored' or sender_id = 0)))
                                 offset 0)
                returning id as first, delivery_id(id, -1) as last, thread_key
            ), deliveries as (
                delete from ended_delivery using gone where id between first and last
            ), lineages as (
                delete from retry_lineage using gone where delivery_id between first and last
            ), printed as (
                delete from attempt_output using gone where delivery_id between first and last
            ), sessions as (
                delete from attempt_session using gone where delivery_id between first and last
            ), answers as (
                delete from answer using gone where delivery_id between first and last
            ), events as (
                delete from event using gone where delivery_id between first and last
            )
            select distinct thread_key from gone where thread_key is not null
            """;
    // Intake locks the members that it relies on. So this skips those of a message that is being stored, and the next
    // statement, with its newer snapshot, sees a message that was committed just before the lock.
    private static final String LOCK_EMPTY_THREADS = """
            select ctid::text
            from thread_member
            where thread_key = any(array(
                select key from unnest(:keys) as key where not exists(select from trigger where thread_key = key offset 0)))
            for update skip locked
            """;
    private static final String DELETE_MEMBERS = """
            delete from thread_member as m
            where ctid = any(:rows::tid[]) and not exists(select from trigger where thread_key = m.thread_key offset 0)
            """;
    private static final String DELETE_OTHER_EVENTS = """
            delete from event
            where ctid = any(array(select ctid from event where delivery_id is null and at < ? limit ?))
            """;

    private final JdbcClient jdbc;
    private final RetryingTransactions transactions;
    private final DatabaseClock clock;
    private final ApplicationEventPublisher events;
    private final Duration retention;
    private UUID reached = Ids.FIRST;
    private Instant nextPass = Instant.EPOCH;

    Retention(
            JdbcClient jdbc,
            RetryingTransactions transactions,
            DatabaseClock clock,
            Settings settings,
            ApplicationEventPublisher events,
            BackgroundJobs jobs) {
        this.jdbc = jdbc;
        this.transactions = transactions;
        this.clock = clock;
        this.events = events;
        this.retention = settings.retention();
        jobs.every(Duration.ofSeconds(1), "retention", this::deleteChunk);
    }

    /** Work that ended before this time can be deleted. */
    public Instant horizon() {
        return clock.instant().minus(retention);
    }

    /** Deletes those of the triggers whose deliveries all ended before the horizon, with their deliveries and events. */
    public void delete(Collection<UUID> triggerIds) {
        String[] threads = jdbc.sql(DELETE)
                .param("ids", Columns.idArray(triggerIds))
                .param("before", horizon().atOffset(ZoneOffset.UTC))
                .query(String.class)
                .list()
                .toArray(String[]::new);
        if (threads.length > 0) {
            String[] locked = jdbc.sql(LOCK_EMPTY_THREADS)
                    .param("keys", threads)
                    .query(String.class)
                    .list()
                    .toArray(String[]::new);
            jdbc.sql(DELETE_MEMBERS).param("rows", locked).update();
        }
    }

    private boolean deleteChunk() {
        if (clock.instant().isBefore(nextPass)) {
            return false;
        }
        List<UUID> chunk = transactions.inTransaction(() -> {
            List<UUID> locked = lockNext();
            delete(locked);
            return locked;
        });
        if (chunk.size() == CHUNK) {
            reached = chunk.get(CHUNK - 1);
            return true;
        }
        OffsetDateTime before = horizon().atOffset(ZoneOffset.UTC);
        if (jdbc.sql(DELETE_OTHER_EVENTS).params(before, CHUNK).update() == CHUNK) {
            return true;
        }
        jdbc.sql("delete from chain where counted_at < ?").param(before).update();
        events.publishEvent(new Passed(before.toInstant()));
        reached = Ids.FIRST;
        nextPass = clock.instant().plus(Collections.min(List.of(LONGEST_PERIOD, retention.dividedBy(10))));
        return false;
    }

    // Skips workflow tasks, which are deleted with their workflow.
    private List<UUID> lockNext() {
        return jdbc.sql("""
                select id from trigger
                where id > ? and id < ? and workflow_id is null
                order by id
                limit ?
                for update skip locked
                """)
                .params(reached, requireNonNull(Ids.floor(horizon())), CHUNK)
                .query((row, number) -> Rows.id(row, "id"))
                .list();
    }
}
