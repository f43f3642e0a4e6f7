package dev.rouse.hook;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.rouse.concurrent.BackgroundJobs;
import dev.rouse.database.Columns;
import dev.rouse.database.RetryingTransactions;
import dev.rouse.database.Rows;
import dev.rouse.json.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Each hook's latest verified requests. They are written in the background, so a crash may lose the last second's. */
@Component
public class RecentRequests {

    public record Entry(
            Instant at,
            @Nullable String eventId,
            @JsonUnwrapped HookOutcome result) {}

    private record Row(String hook, UUID id, Entry entry) {}

    private static final int KEPT = 20;

    private static final String INSERT = """
            insert into hook_request (hook, at, id, event_id, outcome)
            select hook, from_micros(at), id, event_id, outcome
            from unnest(:hook, :at, :id::uuid[], :event_id, :outcome) as added(hook, at, id, event_id, outcome)
            where exists(select from hook where name = added.hook for key share)
            on conflict do nothing
            """;

    private static final String TRIM = """
            delete from hook_request
            where ctid = any(array(
                select old.ctid
                from unnest(:hooks) as added(name),
                     lateral (select ctid from hook_request where hook = added.name order by at desc offset :kept) as old))
            """;

    private final Map<String, Deque<Entry>> unwritten = new ConcurrentHashMap<>();
    private final JdbcClient jdbc;
    private final RetryingTransactions transactions;

    RecentRequests(JdbcClient jdbc, RetryingTransactions transactions, BackgroundJobs jobs) {
        this.jdbc = jdbc;
        this.transactions = transactions;
        jobs.every(Duration.ofSeconds(1), "hook-requests", this::write);
    }

    void add(String hook, Entry entry) {
        unwritten.compute(hook, (name, entries) -> {
            Deque<Entry> latest = entries == null ? new ArrayDeque<>() : entries;
            latest.add(entry);
            if (latest.size() > KEPT) {
                latest.remove();
            }
            return latest;
        });
    }

    /** Newest first. */
    List<Entry> of(String hook) {
        return jdbc.sql("select * from hook_request where hook = ? order by at desc limit ?")
                .params(hook, KEPT)
                .query((row, number) -> new Entry(
                        Rows.time(row, "at"),
                        row.getString("event_id"),
                        Json.read(row.getString("outcome"), HookOutcome.class)))
                .list();
    }

    private boolean write() {
        String[] hooks = unwritten.keySet().toArray(String[]::new);
        if (hooks.length == 0) {
            return false;
        }
        List<Row> rows = Stream.of(hooks)
                .flatMap(hook -> requireNonNull(unwritten.remove(hook)).stream()
                        .map(entry -> new Row(hook, UUID.randomUUID(), entry)))
                .toList();
        var columns = new Columns<>(rows)
                .text("hook", Row::hook)
                .times("at", row -> row.entry().at())
                .ids("id", Row::id)
                .text("event_id", row -> row.entry().eventId())
                .text("outcome", row -> Json.write(row.entry().result()));
        transactions.inTransaction(() -> {
            jdbc.sql(INSERT).params(columns.arrays()).update();
            return jdbc.sql(TRIM).param("hooks", hooks).param("kept", KEPT).update();
        });
        return false;
    }
}
