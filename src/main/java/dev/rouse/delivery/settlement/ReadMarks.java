package dev.rouse.delivery.settlement;

import dev.rouse.access.Caller;
import dev.rouse.agent.Agents;
import dev.rouse.database.Columns;
import dev.rouse.database.Rows;
import dev.rouse.database.Signals;
import dev.rouse.delivery.OpenDelivery;
import dev.rouse.delivery.Outcome;
import dev.rouse.delivery.State;
import dev.rouse.delivery.queue.OpenDeliveries;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/**
 * Marks messages read, within the caller's transaction. The marks of a running attempt are kept aside until it ends, and
 * the messages are kept from starting meanwhile, since that attempt is doing their work.
 */
@Repository
class ReadMarks {

    /** @param waiting those that still have to be settled */
    record Marked(List<UUID> ended, List<Outcome.Read> waiting) {}

    // "behind" keeps a marked row from starting, as it does a row that waits for its thread.
    // Running rows are not locked: two attempts that mark each other's message would deadlock.
    private static final String DEFER = """
            with waiting as (
                update open_delivery
                set behind = true
                where id = any(array(
                    select id from open_delivery
                    where id = any(:ids::uuid[]) and state <> 'running' and workflow_id is null and not reply
                    order by id
                    for no key update))
                returning id
            )
            insert into read_mark (attempt_of, serial, delivery_id)
            select :attempt, :serial, id
            from (table waiting union select id from ended_delivery where id = any(:ids::uuid[]) and read is false) as marked
            on conflict do nothing
            returning delivery_id as id
            """;
    private static final String RELEASE = """
            update open_delivery as d
            set behind = false
            where id = any(:ids::uuid[]) and behind and not exists(select from read_mark where delivery_id = d.id)
            """;

    private final OpenDeliveries open;
    private final Agents agents;
    private final Signals signals;
    private final JdbcClient jdbc;

    ReadMarks(OpenDeliveries open, Agents agents, Signals signals, JdbcClient jdbc) {
        this.open = open;
        this.agents = agents;
        this.signals = signals;
        this.jdbc = jdbc;
    }

    /** A running delivery is left to its attempt. A task, one with reply and a manual one need their answer, and go on. */
    Marked mark(Collection<UUID> ids) {
        List<Outcome.Read> waiting = open.lock(ids).stream()
                .filter(delivery -> delivery.state() != State.RUNNING
                        && !needsAnswer(delivery.recipientId(), delivery.workflowId(), delivery.reply()))
                .map(Outcome.Read::new)
                .toList();
        return new Marked(
                idsFrom(
                        on(
                                ids,
                                "update ended_delivery set read = true where id = any(:ids::uuid[]) and read is false returning id")),
                waiting);
    }

    /** The open deliveries among these that a mark does not end. */
    Set<UUID> needingAnswer(Collection<UUID> ids) {
        Set<UUID> found = new HashSet<>();
        on(ids, "select id, recipient_id, workflow_id, reply from open_delivery where id = any(:ids::uuid[])")
                .query(row -> {
                    if (needsAnswer(
                            row.getInt("recipient_id"),
                            row.getObject("workflow_id", UUID.class),
                            row.getBoolean("reply"))) {
                        found.add(Rows.id(row, "id"));
                    }
                });
        return found;
    }

    private boolean needsAnswer(int recipientId, @Nullable UUID workflowId, boolean reply) {
        return workflowId != null || reply || agents.get(recipientId).spec().awaitsAnswers();
    }

    /** Returns the messages that are newly marked, or nothing if the attempt has ended. */
    Optional<List<UUID>> defer(Caller.AttemptId attempt, Collection<UUID> ids) {
        // This locks the attempt's row, so its outcome is settled either before these marks or with them.
        int running = jdbc.sql(
                        "update open_delivery set has_read_marks = true where id = ? and serial = ? and node is not null")
                .params(attempt.deliveryId(), attempt.serial())
                .update();
        return running == 0
                ? Optional.empty()
                : Optional.of(idsFrom(
                        on(ids, DEFER).param("attempt", attempt.deliveryId()).param("serial", attempt.serial())));
    }

    /** Applies the marks of an attempt that succeeded and drops those of any other. Returns what is left to settle. */
    List<Outcome.Read> resolve(Transition ending) {
        OpenDelivery attempt = ending.delivery();
        List<UUID> ids = idsFrom(jdbc.sql("delete from read_mark where attempt_of = ? returning delivery_id as id")
                .param(attempt.id()));
        if (ending.state() == State.DELIVERED) {
            return mark(ids).waiting();
        }
        // After the lock, RELEASE sees that another attempt's mark on the same message was dropped just before.
        open.lock(ids);
        on(ids, RELEASE).update();
        signals.send(Signals.Kind.WORK, List.of(attempt.recipientId()));
        return List.of();
    }

    private JdbcClient.StatementSpec on(Collection<UUID> ids, String statement) {
        return jdbc.sql(statement).param("ids", Columns.idArray(ids));
    }

    private static List<UUID> idsFrom(JdbcClient.StatementSpec statement) {
        return statement.query((row, number) -> Rows.id(row, "id")).list();
    }
}
