package dev.rouse.manual;

import dev.rouse.agent.Agent;
import dev.rouse.agent.AgentStore;
import dev.rouse.agent.Agents;
import dev.rouse.concurrent.BackgroundJobs;
import dev.rouse.concurrent.BackgroundLoop;
import dev.rouse.database.DatabaseClock;
import dev.rouse.database.Ids;
import dev.rouse.database.RetryingTransactions;
import dev.rouse.database.Rows;
import dev.rouse.delivery.Trigger;
import dev.rouse.delivery.alert.Alert;
import dev.rouse.delivery.alert.AlertType;
import dev.rouse.delivery.alert.Alerts;
import dev.rouse.delivery.queue.Triggers;
import dev.rouse.json.RawJson;
import dev.rouse.problem.Texts;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Announces a manual agent's deliveries as they fall due. Each is then set {@code behind}, which takes it out of the index
 * that nodes poll, so that waiting costs nothing.
 */
@Component
public class OpenQuestions {

    private static final int CHUNK = 1_000;
    private static final int QUOTED_CHARS = 1_000;

    // When a delivery ends, the next of its thread is put back in line. So one may come by here more than once.
    private static final String SET_ASIDE = """
            with due as materialized (
                select front.*
                from (values ('queued'), ('retrying')) as kind(state), generate_series(0, 3) as rank, lateral (
                    select id, announced, expires_at
                    from open_delivery
                    where recipient_id = :agent and state = kind.state and priority = rank and node is null and not behind
                      and due_time(due_at, state, delayed) <= rouse_now()
                    order by due_at, id
                    limit :chunk
                    for no key update skip locked) as front
            ), aside as (
                update open_delivery set behind = true, announced = true where id = any(array(select id from due))
            )
            select * from due order by id
            """;

    // A merged call comes apart, since each message gets an answer of its own.
    private static final String PUT_BACK = """
            update open_delivery as d
            set behind = exists(select from read_mark where delivery_id = d.id), announced = false, merged_into = null
            where recipient_id = ? and state <> 'running'
            """;

    private record Question(UUID id, boolean announced, Instant expiresAt) {}

    private record Details(
            UUID deliveryId,
            UUID triggerId,
            String from,
            @Nullable String threadKey,
            Instant expiresAt) {}

    private final Set<Integer> withDue = ConcurrentHashMap.newKeySet();
    private final Agents agents;
    private final AgentStore store;
    private final Triggers triggers;
    private final Alerts alerts;
    private final JdbcClient jdbc;
    private final RetryingTransactions transactions;
    private final DatabaseClock clock;
    private final BackgroundLoop loop;

    OpenQuestions(
            Agents agents,
            AgentStore store,
            Triggers triggers,
            Alerts alerts,
            JdbcClient jdbc,
            RetryingTransactions transactions,
            DatabaseClock clock,
            BackgroundJobs jobs) {
        this.agents = agents;
        this.store = store;
        this.triggers = triggers;
        this.alerts = alerts;
        this.jdbc = jdbc;
        this.transactions = transactions;
        this.clock = clock;
        this.loop = jobs.loop("questions", this::step);
    }

    /** Tells of any agent's delivery that is still in line. */
    public void remind(int agentId, Instant dueAt) {
        if (agents.get(agentId).spec().awaitsAnswers() && !dueAt.isAfter(clock.instant())) {
            withDue.add(agentId);
            loop.wake();
        }
    }

    /** Call it in the transaction that makes an agent manual, or gives a manual one another transport or none. */
    public void putBackInLine(int agentId) {
        jdbc.sql(PUT_BACK).param(agentId).update();
    }

    private Duration step() {
        for (int agentId : List.copyOf(withDue)) {
            withDue.remove(agentId);
            if (transactions.inTransaction(() -> announceChunk(agentId))) {
                withDue.add(agentId);
            }
        }
        return withDue.isEmpty() ? BackgroundLoop.UNTIL_WOKEN : Duration.ZERO;
    }

    /** Returns whether there may be more. */
    private boolean announceChunk(int agentId) {
        // The lock keeps a change of transport from missing what this sets aside.
        Agent agent = store.lock(agentId);
        if (!agent.spec().awaitsAnswers()) {
            return false;
        }
        List<Question> due = jdbc.sql(SET_ASIDE)
                .param("agent", agentId)
                .param("chunk", CHUNK)
                .query((row, number) ->
                        new Question(Rows.id(row, "id"), row.getBoolean("announced"), Rows.time(row, "expires_at")))
                .list();
        List<Question> fresh =
                due.stream().filter(question -> !question.announced()).toList();
        if (!fresh.isEmpty()) {
            // Alerts that come together are summed up under the text of the latest.
            alerts.raise(agent, Collections.nCopies(fresh.size(), alert(agent, fresh.get(fresh.size() - 1))));
        }
        return due.size() >= CHUNK;
    }

    private Alert alert(Agent agent, Question question) {
        Trigger trigger = triggers.find(Ids.triggerOf(question.id())).orElseThrow();
        String from = agents.nameOf(trigger.origin().senderId());
        String asked = trigger.message().texts().stream()
                .findFirst()
                .map(text -> ": " + Texts.clip(text, QUOTED_CHARS))
                .orElse("");
        return new Alert(
                AlertType.ANSWER_NEEDED,
                "Delivery %s from %s waits for an answer from %s%s".formatted(question.id(), from, agent.name(), asked),
                RawJson.of(new Details(
                        question.id(), trigger.id(), from, trigger.message().threadKey(), question.expiresAt())));
    }
}
