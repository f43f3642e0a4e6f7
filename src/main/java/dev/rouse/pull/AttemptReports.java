package dev.rouse.pull;

import dev.rouse.access.Caller;
import dev.rouse.agent.Agents;
import dev.rouse.agent.FailWhen;
import dev.rouse.agent.Transport;
import dev.rouse.database.ConnectionPools;
import dev.rouse.database.DatabaseClock;
import dev.rouse.database.Ids;
import dev.rouse.delivery.OpenDelivery;
import dev.rouse.delivery.Outcome;
import dev.rouse.delivery.State;
import dev.rouse.delivery.queue.Events;
import dev.rouse.delivery.queue.MergedDeliveries;
import dev.rouse.delivery.queue.OpenDeliveries;
import dev.rouse.delivery.queue.Triggers;
import dev.rouse.failure.Output;
import dev.rouse.failure.Verdict;
import dev.rouse.failure.classifier.Classifier;
import dev.rouse.failure.classifier.Evidence;
import dev.rouse.json.Json;
import dev.rouse.json.RawJson;
import dev.rouse.manual.Answers;
import dev.rouse.problem.Problem;
import dev.rouse.pull.AttemptEndings.Ending;
import dev.rouse.template.When;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** What recipients say of their own attempts, and manual agents of their deliveries. These are plain writes, so any node takes them. */
@Component
public class AttemptReports {

    private final OpenDeliveries open;
    private final Answers answers;
    private final AttemptEndings endings;
    private final Events events;
    private final Triggers triggers;
    private final MergedDeliveries merged;
    private final Agents agents;
    private final ConnectionPools pools;
    private final DatabaseClock clock;

    AttemptReports(
            OpenDeliveries open,
            Answers answers,
            AttemptEndings endings,
            Events events,
            Triggers triggers,
            MergedDeliveries merged,
            Agents agents,
            ConnectionPools pools,
            DatabaseClock clock) {
        this.open = open;
        this.answers = answers;
        this.endings = endings;
        this.events = events;
        this.triggers = triggers;
        this.merged = merged;
        this.agents = agents;
        this.pools = pools;
        this.clock = clock;
    }

    AttemptReported heartbeat(Caller caller, String deliveryId) {
        Caller.AttemptId attempt = attemptOf(caller, deliveryId);
        return heard(attempt, open.heartbeat(Set.of(attempt)));
    }

    /** The answer to a heartbeat. */
    static AttemptReported heard(Caller.AttemptId attempt, Set<Caller.AttemptId> running) {
        if (!running.contains(attempt)) {
            throw over();
        }
        return new AttemptReported(attempt.deliveryId(), State.RUNNING);
    }

    public AttemptReported complete(Caller caller, String deliveryId, @Nullable RawJson result) {
        if (answers.comeFrom(caller)) {
            return answer(
                    caller,
                    deliveryId,
                    Collections.singletonMap("result", result),
                    delivery -> meansFailure(delivery, result)
                            ? new Outcome.Failed(delivery, Answers.refusal(caller, plain(result), null, null))
                            : new Outcome.Succeeded(delivery, result, false));
        }
        Caller.AttemptId attempt = attemptOf(caller, deliveryId);
        return ended(attempt, true, settle(completing(attempt, result)));
    }

    public AttemptReported fail(Caller caller, String deliveryId, FailureReport report) {
        if (answers.comeFrom(caller)) {
            Verdict refusal = Answers.refusal(
                    caller, plain(report.error()), plain(report.errorType()), plain(report.errorCode()));
            return answer(caller, deliveryId, report, delivery -> new Outcome.Failed(delivery, refusal));
        }
        Caller.AttemptId attempt = attemptOf(caller, deliveryId);
        return ended(attempt, false, settle(failing(attempt, report)));
    }

    Ending completing(Caller.AttemptId attempt, @Nullable RawJson result) {
        return new Ending(attempt, delivery -> completion(delivery, result));
    }

    Ending failing(Caller.AttemptId attempt, FailureReport report) {
        return new Ending(attempt, delivery -> failure(delivery, Output.of(Json.write(report))));
    }

    /** The answer to a report of an attempt's end. That of a success may be repeated. */
    AttemptReported ended(Caller.AttemptId attempt, boolean success, AttemptEndings.Result result) {
        return result.stateOrThrow()
                .or(() -> success && events.succeeded(attempt) ? Optional.of(State.DELIVERED) : Optional.empty())
                .map(state -> new AttemptReported(attempt.deliveryId(), state))
                .orElseThrow(AttemptReports::over);
    }

    private AttemptReported answer(
            Caller caller, String deliveryId, Object said, Function<OpenDelivery, Outcome> outcome) {
        State state = pools.asDispatch(() -> answers.give(caller, deliveryId, RawJson.of(said), outcome));
        return new AttemptReported(Ids.parse("delivery", deliveryId), state);
    }

    private static @Nullable String plain(@Nullable RawJson value) {
        return value == null ? null : value.plainText();
    }

    private boolean meansFailure(OpenDelivery delivery, @Nullable RawJson result) {
        Transport transport = agents.get(delivery.recipientId()).transport(delivery.via());
        When failWhen = transport == null ? null : transport.failWhen();
        return failWhen != null && new FailWhen(failWhen).matches(result);
    }

    private Outcome completion(OpenDelivery delivery, @Nullable RawJson result) {
        return meansFailure(delivery, result)
                ? failure(delivery, Output.of(result == null ? "" : result.plainText()))
                : new Outcome.Succeeded(delivery, result, false);
    }

    private Outcome failure(OpenDelivery delivery, Output said) {
        List<String> senderTexts = merged.triggersInCallOf(delivery).stream()
                .flatMap(id -> triggers.find(id).stream())
                .flatMap(trigger -> trigger.message().texts().stream())
                .toList();
        var evidence = new Evidence(said, new Output(), null, null, null, senderTexts);
        return new Outcome.Failed(
                delivery,
                Classifier.classify(evidence, agents.get(delivery.recipientId()).rules(), clock.instant()));
    }

    /** Empty if the attempt is over. */
    public Optional<State> settle(Caller.AttemptId attempt, Function<OpenDelivery, Outcome> outcome) {
        return settle(new Ending(attempt, outcome)).stateOrThrow();
    }

    private AttemptEndings.Result settle(Ending ending) {
        return endings.settle(List.of(ending)).get(0);
    }

    public static Caller.AttemptId attemptOf(Caller caller, String deliveryId) {
        Caller.AttemptId attempt = caller.attempt();
        if (attempt == null) {
            throw Problem.forbidden("This needs the attempt's own token as the bearer key");
        }
        if (!attempt.deliveryId().equals(Ids.parse("delivery", deliveryId))) {
            throw Problem.notFound("delivery", deliveryId);
        }
        return attempt;
    }

    public static Problem over() {
        return Problem.conflict(
                "attempt_over", "This attempt has ended, or was superseded or canceled; stop working on it");
    }
}
