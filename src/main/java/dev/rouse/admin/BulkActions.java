package dev.rouse.admin;

import static java.util.Objects.requireNonNull;

import dev.rouse.access.Caller;
import dev.rouse.agent.Agents;
import dev.rouse.agent.Policies;
import dev.rouse.agent.Rerun;
import dev.rouse.agent.Wishes;
import dev.rouse.api.Checks;
import dev.rouse.api.Problem;
import dev.rouse.api.Words;
import dev.rouse.delivery.DeliveryFilter;
import dev.rouse.delivery.Interventions;
import dev.rouse.delivery.Matches;
import dev.rouse.delivery.OpenDeliveries;
import dev.rouse.delivery.State;
import java.util.List;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Retries or cancels everything that a filter matches. */
@Service
public class BulkActions {

    private static final List<State> RETRYABLE = List.of(State.RETRYING, State.FAILED, State.CANCELED);

    /** @param force also retry what may have run already, on agents where that is not known to be safe */
    public record Request(
            DeliveryFilter filter,
            @Nullable Boolean dryRun,
            @Nullable Boolean force) {
        public Request {
            Checks.required("filter.state", Checks.required("filter", filter).state());
        }
    }

    public record Count(int count) {}

    /** @param risky those that only {@code force} retries */
    public record RetryPreview(int safe, int risky) {}

    private final Matches matches;
    private final Interventions interventions;
    private final OpenDeliveries open;
    private final Agents agents;
    private final Policies policies;

    BulkActions(Matches matches, Interventions interventions, OpenDeliveries open, Agents agents, Policies policies) {
        this.matches = matches;
        this.interventions = interventions;
        this.open = open;
        this.agents = agents;
        this.policies = policies;
    }

    public Count retry(Caller caller, Request request) {
        State state = stateOf(caller, request, RETRYABLE);
        Predicate<Matches.Traits> wanted = delivery ->
                canBeRetried(delivery, state) && (Boolean.TRUE.equals(request.force()) || isSafeToRepeat(delivery));
        return apply(request, wanted, state == State.RETRYING ? open::retryNow : interventions::reopen);
    }

    public RetryPreview previewRetry(Caller caller, DeliveryFilter filter) {
        State state = stateOf(caller, new Request(filter, true, null), RETRYABLE);
        Matches.Tally tally = matches.tally(filter);
        return new RetryPreview(
                tally.count(delivery -> canBeRetried(delivery, state) && isSafeToRepeat(delivery)),
                tally.count(delivery -> canBeRetried(delivery, state) && !isSafeToRepeat(delivery)));
    }

    public Count cancel(Caller caller, Request request) {
        stateOf(caller, request, List.of(State.QUEUED, State.RUNNING, State.RETRYING));
        return apply(request, delivery -> true, interventions::cancel);
    }

    private boolean canBeRetried(Matches.Traits delivery, State state) {
        return !delivery.read()
                && (state == State.RETRYING
                        || (!delivery.endedTask()
                                && agents.get(delivery.recipientId()).hasTransport()));
    }

    private boolean isSafeToRepeat(Matches.Traits delivery) {
        return !delivery.mayHaveRun()
                || policies.resolve(agents.get(delivery.recipientId()), Wishes.NONE)
                                .rerun()
                        == Rerun.ALWAYS;
    }

    private Count apply(Request request, Predicate<Matches.Traits> wanted, ToIntFunction<List<UUID>> action) {
        return new Count(
                Boolean.TRUE.equals(request.dryRun())
                        ? matches.tally(request.filter()).count(wanted)
                        : matches.apply(request.filter(), wanted, action));
    }

    private static State stateOf(Caller caller, Request request, List<State> allowed) {
        caller.requireAdmin();
        State state = requireNonNull(request.filter().state());
        if (!allowed.contains(state)) {
            throw Problem.invalid(
                    "filter.state",
                    "must be one of " + allowed.stream().map(Words::of).collect(Collectors.joining(", ")));
        }
        return state;
    }
}
