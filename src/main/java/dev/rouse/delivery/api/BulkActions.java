package dev.rouse.delivery.api;

import static dev.rouse.delivery.api.DeliveryActions.RETRYABLE;
import static dev.rouse.delivery.api.DeliveryActions.obstacleToRetry;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.rouse.access.Caller;
import dev.rouse.agent.Agent;
import dev.rouse.agent.Agents;
import dev.rouse.delivery.Lineage;
import dev.rouse.delivery.State;
import dev.rouse.delivery.settlement.ManualActions;
import dev.rouse.json.Checks;
import dev.rouse.json.EnumNames;
import dev.rouse.problem.Problem;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Retries or cancels everything that a filter matches. */
@Service
public class BulkActions {

    private static final int MAX_AGENTS = 100;

    /**
     * @param force also retry what was delivered, was stored and read, or may have run
     * @param asOf only those that were already in the filter's state at this time
     */
    public record Request(
            DeliveryFilter filter,
            @Nullable Boolean dryRun,
            @Nullable Boolean force,
            @Nullable Instant asOf,
            @Nullable Integer atMost) {
        public Request {
            Checks.required("filter.state", Checks.required("filter", filter).state());
            Checks.between("at_most", atMost, 0, Integer.MAX_VALUE);
        }

        public static Request dryRunOf(DeliveryFilter filter) {
            return new Request(filter, true, null, null, null);
        }
    }

    /** A dry run also says when it counted, and how many go to each agent. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Count(
            int count, @Nullable Instant asOf, @Nullable Map<String, Integer> agents) {}

    /** Two dry runs of the same moment. */
    public record RetryPreview(Count safe, Count forced) {}

    private final BulkMatches matches;
    private final ManualActions manualActions;
    private final DeliveryActions actions;
    private final Agents agents;

    BulkActions(BulkMatches matches, ManualActions manualActions, DeliveryActions actions, Agents agents) {
        this.matches = matches;
        this.manualActions = manualActions;
        this.actions = actions;
        this.agents = agents;
    }

    public Count retry(Caller caller, Request request) {
        State state = stateOf(caller, request, RETRYABLE);
        boolean force = Boolean.TRUE.equals(request.force());
        if (state == State.DELIVERED && !force) {
            throw Problem.invalid("filter.state", "delivered work is run again only with \"force\": true");
        }
        Predicate<BulkMatches.Traits> wanted =
                delivery -> canBeRetried(delivery, state) && (force || isSafeToRepeat(delivery));
        return apply(request, wanted, ids -> actions.retry(ids, state, Lineage.UNCAUSED));
    }

    public RetryPreview previewRetry(Caller caller, DeliveryFilter filter) {
        Request request = Request.dryRunOf(filter);
        State state = stateOf(caller, request, RETRYABLE);
        BulkMatches.Tally tally = matches.tally(request);
        return new RetryPreview(
                count(tally, delivery -> canBeRetried(delivery, state) && isSafeToRepeat(delivery)),
                count(tally, delivery -> canBeRetried(delivery, state)));
    }

    /** Narrows a filter that matches more than this many to about the oldest that many, which are quick to count. */
    public Optional<DeliveryFilter> narrowToOldest(Caller caller, DeliveryFilter filter, int count) {
        caller.requireAdmin();
        return matches.endOfOldest(Request.dryRunOf(filter), count).map(filter::acceptedBefore);
    }

    public Count cancel(Caller caller, Request request) {
        stateOf(caller, request, List.of(State.QUEUED, State.RUNNING, State.RETRYING));
        return apply(request, delivery -> true, manualActions::cancel);
    }

    private boolean canBeRetried(BulkMatches.Traits delivery, State state) {
        Agent recipient = agents.get(delivery.recipientId());
        boolean dismissed = delivery.read() && (state == State.FAILED || state == State.CANCELED);
        return !dismissed
                && obstacleToRetry(state, delivery.workflowId(), recipient).isEmpty();
    }

    private boolean isSafeToRepeat(BulkMatches.Traits delivery) {
        return !delivery.read() && !actions.isRiskyToRetry(delivery.recipientId(), delivery.mayHaveRun());
    }

    private Count apply(Request request, Predicate<BulkMatches.Traits> wanted, ToIntFunction<List<UUID>> action) {
        return Boolean.TRUE.equals(request.dryRun())
                ? count(matches.tally(request), wanted)
                : new Count(matches.apply(request, wanted, action), null, null);
    }

    private Count count(BulkMatches.Tally tally, Predicate<BulkMatches.Traits> wanted) {
        Map<Integer, Integer> byRecipient = tally.byRecipient(wanted);
        Map<String, Integer> most = new LinkedHashMap<>();
        byRecipient.entrySet().stream()
                .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
                .limit(MAX_AGENTS)
                .forEach(agent -> most.merge(agents.nameOf(agent.getKey()), agent.getValue(), Integer::sum));
        int all = byRecipient.values().stream().mapToInt(Integer::intValue).sum();
        return new Count(Math.min(all, tally.atMost()), tally.at(), most);
    }

    private static State stateOf(Caller caller, Request request, List<State> allowed) {
        caller.requireAdmin();
        State state = requireNonNull(request.filter().state());
        if (!allowed.contains(state)) {
            throw Problem.invalid(
                    "filter.state",
                    "must be one of " + allowed.stream().map(EnumNames::of).collect(Collectors.joining(", ")));
        }
        return state;
    }
}
