package dev.rouse.pull;

import dev.rouse.access.Caller;
import dev.rouse.database.Columns;
import dev.rouse.database.DatabaseClock;
import dev.rouse.database.RetryingTransactions;
import dev.rouse.delivery.OpenDelivery;
import dev.rouse.delivery.State;
import dev.rouse.delivery.queue.OpenDeliveries;
import dev.rouse.dispatch.RemoteCommands;
import dev.rouse.json.Json;
import dev.rouse.maintenance.Retention;
import dev.rouse.session.Sessions;
import dev.rouse.transport.Attempt;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.context.event.EventListener;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** The attempts that runners have claimed, in the table {@code runner_attempt}. */
@Repository
public class RunnerAttempts implements RemoteCommands {

    /** A runner that has not begun by then never got the answer to its claim. */
    private static final Duration TIME_TO_BEGIN = Duration.ofSeconds(30);

    private static final String SHORTEN_SILENCE = """
            update open_delivery set heartbeat_ms = least(heartbeat_ms, ?) where id = ?
            """;

    // A runner keeps the timeout itself, and only it can tell how far the command had come. It gets time to say so.
    private static final String STANDING = """
            select begun, least(heard_at, started_at + timeout_ms * interval '1 ms') + heartbeat_ms * interval '1 ms' > rouse_now() as in_time
            from runner_attempt as r, open_delivery as d
            where r.delivery_id = :id and r.serial = :serial and d.id = :id
            """;

    /** @param triggerIds those of the call, the merged ones included */
    public record Claim(OpenDelivery delivery, List<UUID> triggerIds, Map<String, String> traceHeaders) {}

    /** @param session null for a plain command, and before it has begun */
    public record Run(Claim claim, Sessions.@Nullable Snapshot session) {}

    /** Of an attempt that is past its heartbeat or its timeout. */
    enum Standing {
        NEVER_BEGAN,
        MAY_STILL_REPORT,
        SILENT
    }

    private final OpenDeliveries open;
    private final JdbcClient jdbc;
    private final RetryingTransactions transactions;
    private final DatabaseClock clock;

    RunnerAttempts(OpenDeliveries open, JdbcClient jdbc, RetryingTransactions transactions, DatabaseClock clock) {
        this.open = open;
        this.jdbc = jdbc;
        this.transactions = transactions;
        this.clock = clock;
    }

    /** Within the claim's transaction. */
    void add(Attempt attempt) {
        OpenDelivery delivery = attempt.delivery();
        var claim =
                new Claim(delivery, attempt.call().triggerIds(), attempt.trace().headers());
        jdbc.sql("insert into runner_attempt (delivery_id, serial, claimed_at, claim) values (?, ?, rouse_now(), ?)")
                .params(delivery.id(), delivery.serial(), Json.write(claim))
                .update();
        jdbc.sql(SHORTEN_SILENCE)
                .params(TIME_TO_BEGIN.toMillis(), delivery.id())
                .update();
    }

    public Optional<Run> find(Caller.AttemptId attempt) {
        return transactions.retry(() -> jdbc.sql(
                        "select claim, session from runner_attempt where delivery_id = ? and serial = ?")
                .params(attempt.deliveryId(), attempt.serial())
                .query((row, number) -> new Run(
                        Json.read(row.getString("claim"), Claim.class),
                        Json.readIfPresent(row.getString("session"), Sessions.Snapshot.class)))
                .optional());
    }

    @Override
    public boolean mayStillRun(Caller.AttemptId attempt) {
        return find(attempt)
                .filter(run -> run.claim().delivery().deadline().isAfter(clock.instant()))
                .isPresent();
    }

    /** From now on the command may have run. False if the attempt is over. */
    public boolean begin(Caller.AttemptId attempt, Sessions.@Nullable Snapshot session, Duration heartbeatTimeout) {
        return transactions.inTransaction(() -> {
            if (open.lock(List.of(attempt.deliveryId())).stream()
                    .noneMatch(delivery -> delivery.state() == State.RUNNING
                            && delivery.attemptId().equals(attempt))) {
                return false;
            }
            jdbc.sql("update open_delivery set heard_at = rouse_now(), heartbeat_ms = ? where id = ?")
                    .params(heartbeatTimeout.toMillis(), attempt.deliveryId())
                    .update();
            return jdbc.sql("update runner_attempt set begun = true, session = ? where delivery_id = ? and serial = ?")
                            .param(Json.writeIfPresent(session))
                            .params(attempt.deliveryId(), attempt.serial())
                            .update()
                    == 1;
        });
    }

    public void remove(Caller.AttemptId attempt) {
        transactions.retry(() -> jdbc.sql("delete from runner_attempt where delivery_id = ? and serial = ?")
                .params(attempt.deliveryId(), attempt.serial())
                .update());
    }

    /** The caller has locked its row. An attempt of any other worker is simply silent. */
    Standing standingOf(OpenDelivery overdue) {
        return jdbc.sql(STANDING)
                .param("id", overdue.id())
                .param("serial", overdue.serial())
                .query((row, number) -> !row.getBoolean("begun")
                        ? Standing.NEVER_BEGAN
                        : row.getBoolean("in_time") ? Standing.MAY_STILL_REPORT : Standing.SILENT)
                .optional()
                .orElse(Standing.SILENT);
    }

    /** Those of runners that never came back. */
    @EventListener
    void onPass(Retention.Passed passed) {
        jdbc.sql("""
                delete from runner_attempt as r
                where claimed_at < from_micros(?)
                  and not exists(select from open_delivery where id = r.delivery_id and serial = r.serial offset 0)
                """).param(Columns.micros(passed.horizon())).update();
    }
}
