package dev.rouse.session;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.rouse.agent.hold.Via;
import dev.rouse.codingcli.Session;
import dev.rouse.codingcli.Usage;
import dev.rouse.concurrent.BackgroundJobs;
import dev.rouse.database.Columns;
import dev.rouse.database.RetryingTransactions;
import dev.rouse.database.Rows;
import dev.rouse.delivery.Message;
import dev.rouse.delivery.OpenDelivery;
import dev.rouse.json.Json;
import dev.rouse.maintenance.Retention;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** The tables {@code cli_session} and {@code attempt_session}. */
@Repository
class SessionStore {

    private static final int CHUNK = 500;

    // An attempt that began before its thread was started afresh does not bring its session back.
    private static final String SAVE = """
            with attempt as (
                insert into attempt_session values (:delivery, :serial, :session, :denied)
                on conflict (delivery_id, serial) do update
                set session_id = excluded.session_id, denied_tools = excluded.denied_tools
            )
            insert into cli_session as s (agent_id, scope, fallback, used_at, reset_at, place, session_id, totals, behind, known)
            values (:agent, :scope, :fallback, rouse_now(), :reset::timestamptz, :place, :session, :totals, :behind, :known::uuid[])
            on conflict (agent_id, scope, fallback) do update
            set used_at = excluded.used_at, place = excluded.place, session_id = excluded.session_id,
                totals = excluded.totals, behind = excluded.behind, known = excluded.known
            where s.reset_at is not distinct from excluded.reset_at
            """;

    private static final String RESET = """
            insert into cli_session (agent_id, scope, fallback, used_at, reset_at)
            select :agent, scope, fallback, rouse_now(), rouse_now()
            from (select scope from cli_session where agent_id = :agent and :thread::text is null
                  union select :thread::text where :thread::text is not null) as scopes,
                 (values (false), (true)) as transports (fallback)
            order by 2, 3
            on conflict (agent_id, scope, fallback) do update
            set used_at = excluded.used_at, reset_at = excluded.reset_at, place = null, session_id = null, totals = null,
                known = '{}'
            """;

    // A session stays as long as its thread has a message, or its delivery is kept.
    private static final String DELETE_UNUSED = """
            with old as (
                select ctid as row, exists(select from trigger where thread_key = s.scope offset 0)
                    or exists(select from delivery
                              where id = substring(s.scope from '^delivery:([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})$')::uuid
                              offset 0) as needed
                from cli_session as s
                where used_at < :before
                limit :chunk
                for update skip locked
            ), kept as (
                update cli_session set used_at = rouse_now() where ctid = any(array(select row from old where needed))
            ), gone as (
                delete from cli_session where ctid = any(array(select row from old where not needed))
            )
            select count(*) from old
            """;

    /** @param scope the thread's key; for a delivery with none, that of the thread in which its questions are answered */
    record Key(int agentId, String scope, boolean fallback) {

        static Key of(OpenDelivery delivery) {
            return new Key(
                    delivery.recipientId(),
                    requireNonNullElse(delivery.threadKey(), Message.threadOfDelivery(delivery.id())),
                    delivery.via() == Via.FALLBACK);
        }

        Map<String, Object> parameters() {
            return Map.of("agent", agentId, "scope", scope, "fallback", fallback);
        }
    }

    /** @param known the triggers that the session need not be told of */
    record Stored(
            @Nullable Instant resetAt,
            @Nullable String place,
            @Nullable Session session,
            Set<UUID> known) {}

    private final JdbcClient jdbc;
    private final RetryingTransactions transactions;

    SessionStore(JdbcClient jdbc, RetryingTransactions transactions, Retention retention, BackgroundJobs jobs) {
        this.jdbc = jdbc;
        this.transactions = transactions;
        jobs.every(Duration.ofMinutes(1), "session-retention", () -> deleteUnused(retention.horizon()));
    }

    Stored read(Key key) {
        return transactions.retry(() -> jdbc.sql("""
                        select * from cli_session
                        where agent_id = :agent and scope = :scope and fallback = :fallback
                        """)
                .params(key.parameters())
                .query((row, number) -> stored(row))
                .optional()
                .orElse(new Stored(null, null, null, Set.of())));
    }

    void save(OpenDelivery delivery, Stored stored, List<String> deniedTools) {
        Session session = requireNonNull(stored.session());
        transactions.retry(() -> jdbc.sql(SAVE)
                .params(Key.of(delivery).parameters())
                .param("delivery", delivery.id())
                .param("serial", delivery.serial())
                .param("denied", deniedTools.toArray(String[]::new))
                .param("reset", Objects.toString(stored.resetAt(), null))
                .param("place", stored.place())
                .param("session", session.id())
                .param("totals", Json.writeIfPresent(session.totals()))
                .param("behind", session.behind())
                .param("known", Columns.idArray(stored.known()))
                .update());
    }

    /** @param threadKey null for all of the agent's sessions */
    void reset(int agentId, @Nullable String threadKey) {
        transactions.retry(() -> jdbc.sql(RESET)
                .param("agent", agentId)
                .param("thread", threadKey)
                .update());
    }

    /** Returns whether there may be more. */
    boolean deleteUnused(Instant before) {
        return jdbc.sql(DELETE_UNUSED)
                        .param("before", before.atOffset(ZoneOffset.UTC))
                        .param("chunk", CHUNK)
                        .query(Integer.class)
                        .single()
                == CHUNK;
    }

    private static Stored stored(ResultSet row) throws SQLException {
        String id = row.getString("session_id");
        return new Stored(
                Rows.timeIfPresent(row, "reset_at"),
                row.getString("place"),
                id == null
                        ? null
                        : new Session(
                                id, Json.readIfPresent(row.getString("totals"), Usage.class), row.getBoolean("behind")),
                Set.copyOf(Rows.list(row, "known", UUID.class)));
    }
}
