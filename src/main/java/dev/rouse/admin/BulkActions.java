package dev.rouse.admin;

import static java.util.Objects.requireNonNull;

import dev.rouse.access.Caller;
import dev.rouse.agent.Agents;
import dev.rouse.agent.Policies;
import dev.rouse.agent.Rerun;
import dev.rouse.agent.Wishes;
import dev.rouse.api.Checks;
import dev.rouse.api.Page;
import dev.rouse.api.Paging;
import dev.rouse.api.Problem;
import dev.rouse.api.Words;
import dev.rouse.database.Ids;
import dev.rouse.delivery.Deliveries;
import dev.rouse.delivery.DeliveryActions;
import dev.rouse.delivery.DeliveryFilter;
import dev.rouse.delivery.DeliveryView;
import dev.rouse.delivery.Interventions;
import dev.rouse.delivery.OpenDeliveries;
import dev.rouse.delivery.State;
import java.util.List;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Retries or cancels everything that a filter matches: in chunks, and oldest first so that threads keep their order. */
@Service
public class BulkActions {

    private static final int CHUNK = 500;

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

    private final Deliveries deliveries;
    private final DeliveryActions actions;
    private final Interventions interventions;
    private final OpenDeliveries open;
    private final Agents agents;
    private final Policies policies;

    BulkActions(
            Deliveries deliveries,
            DeliveryActions actions,
            Interventions interventions,
            OpenDeliveries open,
            Agents agents,
            Policies policies) {
        this.deliveries = deliveries;
        this.actions = actions;
        this.interventions = interventions;
        this.open = open;
        this.agents = agents;
        this.policies = policies;
    }

    public Count retry(Caller caller, Request request) {
        State state = stateOf(caller, request, List.of(State.RETRYING, State.FAILED, State.CANCELED));
        Predicate<DeliveryView> wanted = delivery -> !delivery.read()
                && actions.obstacleToRetry(delivery).isEmpty()
                && (Boolean.TRUE.equals(request.force()) || isSafeToRepeat(delivery));
        return apply(caller, request, wanted, state == State.RETRYING ? open::retryNow : interventions::reopen);
    }

    public Count cancel(Caller caller, Request request) {
        stateOf(caller, request, List.of(State.QUEUED, State.RUNNING, State.RETRYING));
        return apply(caller, request, delivery -> true, interventions::cancel);
    }

    private boolean isSafeToRepeat(DeliveryView delivery) {
        return delivery.lastError() == null
                || !delivery.lastError().mayHaveRun()
                || policies.resolve(agents.get(Ids.recipientOf(delivery.id())), Wishes.NONE)
                                .rerun()
                        == Rerun.ALWAYS;
    }

    private Count apply(
            Caller caller, Request request, Predicate<DeliveryView> wanted, ToIntFunction<List<UUID>> action) {
        int count = 0;
        String cursor = null;
        do {
            Page<DeliveryView> page =
                    deliveries.list(caller, request.filter(), Deliveries.Order.OLDEST, new Paging(CHUNK, cursor));
            List<UUID> ids =
                    page.items().stream().filter(wanted).map(DeliveryView::id).toList();
            count += Boolean.TRUE.equals(request.dryRun()) ? ids.size() : action.applyAsInt(ids);
            cursor = page.nextCursor();
        } while (cursor != null);
        return new Count(count);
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
