package dev.rouse.trigger;

import dev.rouse.access.Caller;
import dev.rouse.agent.Agent;
import dev.rouse.agent.Agents;
import dev.rouse.concurrent.BackgroundJobs;
import dev.rouse.concurrent.BackgroundLoop;
import dev.rouse.database.RetryingTransactions;
import dev.rouse.database.Signals;
import dev.rouse.delivery.Lineage;
import dev.rouse.delivery.Message;
import dev.rouse.delivery.Priority;
import dev.rouse.delivery.queue.Notices;
import dev.rouse.delivery.queue.StalePlanException;
import dev.rouse.failure.KnownSecrets;
import dev.rouse.json.Json;
import dev.rouse.json.JsonErrors;
import dev.rouse.json.RawJson;
import dev.rouse.problem.DatabaseErrors;
import dev.rouse.problem.Problem;
import dev.rouse.trigger.SqlSendTable.Send;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.databind.ObjectReader;

/** Hands what {@code rouse_send} was given to intake. One transaction removes a send and stores its trigger, or its notice. */
@Component
class SqlSends {

    private static final Logger log = LoggerFactory.getLogger(SqlSends.class);
    private static final int MAX_AT_ONCE = 500;
    private static final ObjectReader READER =
            Json.MAPPER.readerFor(TriggerRequest.class).with(StreamReadFeature.STRICT_DUPLICATE_DETECTION);

    /** @param body as text, since it may be no JSON that Rouse can read */
    private record Refusal(UUID triggerId, String errorCode, String error, String body) {}

    private final SqlSendTable table;
    private final Intake intake;
    private final Notices notices;
    private final Agents agents;
    private final RetryingTransactions transactions;

    /** Halved after a refusal, until the send that caused it stands alone. */
    private int atOnce = MAX_AT_ONCE;

    SqlSends(
            SqlSendTable table,
            Intake intake,
            Notices notices,
            Agents agents,
            RetryingTransactions transactions,
            Signals signals,
            BackgroundJobs jobs) {
        this.table = table;
        this.intake = intake;
        this.notices = notices;
        this.agents = agents;
        this.transactions = transactions;
        BackgroundLoop loop = jobs.every(Duration.ofSeconds(1), "sql-sends", this::acceptOldest);
        signals.on(Signals.Kind.SQL_SEND, nobody -> loop.wake());
    }

    private boolean acceptOldest() {
        if (table.isEmpty()) {
            return false;
        }
        List<Send> taken = new ArrayList<>();
        try {
            StalePlanException.replanning(() -> transactions.inTransaction(() -> {
                taken.clear();
                taken.addAll(table.lockOldest(atOnce));
                return accept(taken);
            }));
            atOnce = Math.min(MAX_AT_ONCE, atOnce * 2);
        } catch (RuntimeException e) {
            if (e instanceof Problem shed && shed.status() == HttpStatus.SERVICE_UNAVAILABLE) {
                return false;
            }
            if (taken.isEmpty() || DatabaseErrors.isTransient(e)) {
                throw e;
            }
            atOnce = Math.max(1, taken.size() / 2);
            if (taken.size() == 1) {
                refuse(taken.get(0), e);
            }
        }
        return !taken.isEmpty();
    }

    private int accept(List<Send> sends) {
        if (sends.isEmpty()) {
            return 0;
        }
        intake.acceptAs(
                sends.stream().map(Send::triggerId).toList(),
                sends.stream().map(SqlSends::read).toList());
        if (table.delete(sends) < sends.size()) {
            // Another node has just refused one of them. The rest are taken again.
            throw Problem.saturated();
        }
        return sends.size();
    }

    private static TriggerRequest read(Send send) {
        try {
            return READER.readValue(send.body());
        } catch (JacksonException e) {
            throw JsonErrors.describe(e);
        }
    }

    private void refuse(Send send, RuntimeException cause) {
        if (!(cause instanceof Problem)) {
            log.error("Trigger {} from rouse_send could not be stored", send.triggerId(), cause);
        }
        Problem problem = cause instanceof Problem stated ? stated : Problem.internal();
        String error = KnownSecrets.mask(problem.detail());
        var message = new Message(
                "send_failed",
                Priority.HIGH,
                null,
                "A trigger from rouse_send was refused",
                "A trigger from rouse_send was refused: " + error,
                RawJson.of(new Refusal(send.triggerId(), problem.code(), error, KnownSecrets.mask(send.body()))));
        transactions.inTransaction(() -> {
            boolean mine = table.delete(List.of(send)) == 1;
            if (mine) {
                Agent sender = agents.get(send.senderId());
                Agent reader = sender.deleted() ? agents.get(Caller.ADMIN.agentId()) : sender;
                notices.send(
                        List.of(new Notices.Notice(reader, reader.wakesOnNotice(), message, null, Lineage.UNCAUSED)));
            }
            return mine;
        });
    }
}
