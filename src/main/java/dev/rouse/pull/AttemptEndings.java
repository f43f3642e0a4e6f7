package dev.rouse.pull;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.rouse.access.Caller.AttemptId;
import dev.rouse.concurrent.SharedCalls;
import dev.rouse.database.ConnectionPools;
import dev.rouse.database.Ids;
import dev.rouse.database.RetryingTransactions;
import dev.rouse.delivery.OpenDelivery;
import dev.rouse.delivery.Outcome;
import dev.rouse.delivery.State;
import dev.rouse.delivery.admission.Admission;
import dev.rouse.delivery.queue.OpenDeliveries;
import dev.rouse.delivery.settlement.Settlement;
import dev.rouse.problem.DatabaseErrors;
import dev.rouse.problem.Problem;
import dev.rouse.web.Problems;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Settles the attempts whose ends are reported. An agent's reports that arrive together share one commit. */
@Component
class AttemptEndings {

    /** @param outcome is asked only while the attempt runs */
    record Ending(AttemptId attempt, Function<OpenDelivery, Outcome> outcome) {}

    /** What became of one ending. With neither field, its attempt was over. */
    record Result(@Nullable State state, @Nullable Problem problem) {

        private static final Result OVER = new Result(null, null);

        Optional<State> stateOrThrow() {
            if (problem != null) {
                throw problem;
            }
            return Optional.ofNullable(state);
        }
    }

    private final LoadingCache<Integer, SharedCalls<List<Ending>, List<Result>>> queues =
            Caffeine.newBuilder().weakValues().build(agentId -> new SharedCalls<>(Admission.MAX_AT_ONCE, this::serve));
    private final OpenDeliveries open;
    private final Settlement settlement;
    private final ConnectionPools pools;
    private final RetryingTransactions transactions;

    AttemptEndings(
            OpenDeliveries open, Settlement settlement, ConnectionPools pools, RetryingTransactions transactions) {
        this.open = open;
        this.settlement = settlement;
        this.pools = pools;
        this.transactions = transactions;
    }

    /** Answers each of one agent's endings, in their order. Throws if the database is away. */
    List<Result> settle(List<Ending> endings) {
        return endings.isEmpty()
                ? List.of()
                : queues.get(Ids.recipientOf(endings.get(0).attempt().deliveryId()))
                        .submit(endings, endings.size());
    }

    private List<List<Result>> serve(List<List<Ending>> requests) {
        IdentityHashMap<Ending, Result> results = new IdentityHashMap<>();
        write(requests.stream().flatMap(List::stream).toList(), results);
        return requests.stream()
                .map(endings -> endings.stream()
                        .map(ending -> results.getOrDefault(ending, Result.OVER))
                        .toList())
                .toList();
    }

    private void write(List<Ending> endings, IdentityHashMap<Ending, Result> results) {
        try {
            writeTogether(endings, results);
        } catch (RuntimeException e) {
            if (DatabaseErrors.isTransientOrBusy(e)) {
                throw e;
            }
            if (endings.size() == 1) {
                results.put(endings.get(0), new Result(null, Problems.of(e)));
            } else {
                // One bad report must not fail the others.
                endings.forEach(alone -> write(List.of(alone), results));
            }
        }
    }

    private void writeTogether(List<Ending> endings, IdentityHashMap<Ending, Result> results) {
        // Of two reports on one attempt the first counts, as if they had come in turn.
        Map<AttemptId, Ending> first = new HashMap<>();
        endings.forEach(ending -> first.putIfAbsent(ending.attempt(), ending));
        List<UUID> ids = first.keySet().stream().map(AttemptId::deliveryId).toList();
        Map<UUID, Ending> running = new HashMap<>();
        List<Outcome> outcomes = new ArrayList<>();
        for (OpenDelivery delivery : pools.asDispatch(() -> transactions.retry(() -> open.find(ids)))) {
            Ending ending = first.get(delivery.attemptId());
            if (ending != null && delivery.state() == State.RUNNING) {
                running.put(delivery.id(), ending);
                outcomes.add(ending.outcome().apply(delivery));
            }
        }
        for (var transition : pools.asDispatch(() -> settlement.settleFromOutside(outcomes))) {
            Ending ending = running.get(transition.delivery().id());
            if (ending != null) {
                results.put(ending, new Result(transition.state(), null));
            }
        }
    }
}
