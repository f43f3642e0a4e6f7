package dev.rouse.trigger;

import dev.rouse.database.AdvisoryLocks;
import dev.rouse.database.RetryingTransactions;
import dev.rouse.database.Rows;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** The tables behind the SQL function {@code rouse_send}. */
@Repository
class SqlSendTable {

    record Send(long number, UUID triggerId, int senderId, String body) {}

    private static final int MAX_BYTES = 1 << 20;
    private static final String OLDEST = """
            select number, trigger_id, sender_id, body
            from (select *, sum(size) over (order by number) - size as bytes_before
                  from (select * from sql_send order by number limit ?) as oldest) as sized
            where bytes_before < ?
            order by number
            """;

    private final JdbcClient jdbc;
    private final AdvisoryLocks locks;

    SqlSendTable(JdbcClient jdbc, AdvisoryLocks locks, RetryingTransactions transactions) {
        this.jdbc = jdbc;
        this.locks = locks;
        transactions.inTransaction(() -> {
            locks.lock("sql send setup");
            Stream.of(TriggerRequest.class.getRecordComponents())
                    .map(FieldOutline::of)
                    .forEach(this::declare);
            revokeFromPublic();
            return true;
        });
    }

    boolean isEmpty() {
        return jdbc.sql("select number from sql_send order by number limit 1")
                .query()
                .listOfRows()
                .isEmpty();
    }

    /**
     * The oldest that have been committed, or none while another node is at them: taking turns keeps threads in order.
     * A repeat of one of them is left for the next turn, since it has the same id.
     */
    List<Send> lockOldest(int limit) {
        if (!locks.tryLock("sql sends")) {
            return List.of();
        }
        Set<UUID> ids = new HashSet<>();
        return jdbc
                .sql(OLDEST)
                .params(limit, MAX_BYTES)
                .query((row, index) -> new Send(
                        row.getLong("number"),
                        Rows.id(row, "trigger_id"),
                        row.getInt("sender_id"),
                        row.getString("body")))
                .list()
                .stream()
                .takeWhile(send -> ids.add(send.triggerId()))
                .toList();
    }

    /** Returns how many were still there. */
    int delete(List<Send> sends) {
        return jdbc.sql("delete from sql_send where number = any(?)")
                .param(sends.stream().mapToLong(Send::number).toArray())
                .update();
    }

    private void declare(FieldOutline field) {
        jdbc.sql("""
        insert into trigger_field values (?, ?, ?)
        on conflict (name) do update set pattern = excluded.pattern, expected = excluded.expected
        """)
                .param(field.name())
                .param(field.pattern())
                .param(field.expected())
                .update();
    }

    // A dump that is loaded without its privileges leaves every function open to all.
    private void revokeFromPublic() {
        if (jdbc.sql("select has_function_privilege('public', 'rouse_send(json)', 'execute')")
                .query(Boolean.class)
                .single()) {
            jdbc.sql("revoke all on function rouse_send from public").update();
        }
    }
}
