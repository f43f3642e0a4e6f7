package dev.rouse.manual;

import dev.rouse.access.Caller;
import dev.rouse.agent.AgentStore;
import dev.rouse.agent.Agents;
import dev.rouse.cluster.Membership;
import dev.rouse.database.DatabaseClock;
import dev.rouse.database.Ids;
import dev.rouse.database.RetryingTransactions;
import dev.rouse.delivery.OpenDelivery;
import dev.rouse.delivery.Outcome;
import dev.rouse.delivery.State;
import dev.rouse.delivery.queue.OpenDeliveries;
import dev.rouse.delivery.settlement.Settlement;
import dev.rouse.failure.Category;
import dev.rouse.failure.Failure;
import dev.rouse.failure.Progress;
import dev.rouse.failure.Verdict;
import dev.rouse.json.EnumNames;
import dev.rouse.json.RawJson;
import dev.rouse.problem.Problem;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Ends a manual agent's delivery. An answer is an attempt that starts and ends in one transaction. */
@Component
public class Answers {

    // The unique index allows one running delivery in a thread, and one from an earlier transport may still be there.
    private static final String START = """
            update open_delivery as d
            set (state, attempt, serial, node_id, node, started_at, heard_at, heartbeat_ms) =
                    (select * from attempt_start(d.attempt, d.serial, null, :node, null)),
                merged_into = null, fallback = false
            where id = :id and state <> 'running'
              and not exists(select from open_delivery
                             where recipient_id = d.recipient_id and thread_key = d.thread_key and state = 'running')
            returning *
            """;

    private static final String ENDED = """
            select state, answered_by, fingerprint
            from ended_delivery as d left join answer as a on a.delivery_id = :id and a.serial = d.serial and d.attempt > 0
            where id = :id
            """;

    private record Ended(State state, @Nullable String answeredBy, long fingerprint) {}

    private final Agents agents;
    private final AgentStore store;
    private final OpenDeliveries open;
    private final Settlement settlement;
    private final Membership membership;
    private final JdbcClient jdbc;
    private final RetryingTransactions transactions;
    private final DatabaseClock clock;

    Answers(
            Agents agents,
            AgentStore store,
            OpenDeliveries open,
            Settlement settlement,
            Membership membership,
            JdbcClient jdbc,
            RetryingTransactions transactions,
            DatabaseClock clock) {
        this.agents = agents;
        this.store = store;
        this.open = open;
        this.settlement = settlement;
        this.membership = membership;
        this.jdbc = jdbc;
        this.transactions = transactions;
        this.clock = clock;
    }

    /** Whether a report under this key is meant as an answer, and not as an attempt's word on itself. */
    public boolean comeFrom(Caller caller) {
        return caller.attempt() == null
                && (caller.isAdmin() || agents.get(caller.agentId()).spec().awaitsAnswers());
    }

    /** A failure that is final, whatever the policy. */
    public static Verdict refusal(
            Caller by, @Nullable String reason, @Nullable String errorType, @Nullable String errorCode) {
        String message = reason == null || reason.isBlank() ? "Refused by " + by.name() : reason;
        var failure = new Failure(
                Category.REFUSED, false, false, message, reason, errorType, errorCode, null, null, "answer");
        return new Verdict(failure, Progress.FAILED, null);
    }

    /**
     * Returns the delivery's state after its first answer.
     *
     * @param said what tells this answer from a different one
     */
    public State give(Caller caller, String typedId, RawJson said, Function<OpenDelivery, Outcome> outcome) {
        UUID id = Ids.parse("delivery", typedId);
        if (!caller.actsFor(Ids.recipientOf(id)) || !exists(id)) {
            throw Problem.notFound("delivery", typedId);
        }
        return transactions.inTransaction(() -> {
            // Answers take turns with one another, and with a change of transport.
            if (!store.lock(Ids.recipientOf(id)).spec().awaitsAnswers()) {
                throw Problem.forbidden(
                        "This needs the attempt's own token as the bearer key, since the recipient is not manual");
            }
            List<OpenDelivery> waiting = open.lock(List.of(id));
            if (waiting.isEmpty()) {
                return repeat(id, said);
            }
            if (waiting.get(0).state() != State.RUNNING
                    && !waiting.get(0).expiresAt().isAfter(clock.instant())) {
                throw endedAs(State.FAILED);
            }
            OpenDelivery attempt = start(id);
            jdbc.sql("insert into answer (delivery_id, serial, answered_by, fingerprint) values (?, ?, ?, ?)")
                    .params(id, attempt.serial(), caller.name(), said.fingerprint())
                    .update();
            return settlement.settle(List.of(outcome.apply(attempt))).get(0).state();
        });
    }

    private boolean exists(UUID id) {
        return jdbc.sql("select exists(select from delivery where id = ?)")
                .param(id)
                .query(Boolean.class)
                .single();
    }

    private OpenDelivery start(UUID id) {
        return jdbc.sql(START)
                .param("id", id)
                .param("node", membership.startingNode().nodeName())
                .query((row, number) -> OpenDelivery.read(row))
                .optional()
                .orElseThrow(() -> Problem.conflict(
                        "attempt_running",
                        "An attempt by the agent's earlier transport still runs for this delivery or its thread"));
    }

    private State repeat(UUID id, RawJson said) {
        // A retry by hand may have reopened it this very moment.
        Ended ended = jdbc.sql(ENDED)
                .param("id", id)
                .query((row, number) -> new Ended(
                        EnumNames.parse(row.getString("state"), State.class),
                        row.getString("answered_by"),
                        row.getLong("fingerprint")))
                .optional()
                .orElseThrow(Problem::saturated);
        if (ended.answeredBy() == null) {
            throw endedAs(ended.state());
        }
        if (ended.fingerprint() != said.fingerprint()) {
            throw Problem.conflict(
                    "already_answered",
                    "%s has already given a different answer, and the delivery is %s"
                            .formatted(ended.answeredBy(), EnumNames.of(ended.state())));
        }
        return ended.state();
    }

    private static Problem endedAs(State state) {
        return Problem.conflict(
                "delivery_ended",
                "The delivery has already ended as %s, with no answer".formatted(EnumNames.of(state)));
    }
}
