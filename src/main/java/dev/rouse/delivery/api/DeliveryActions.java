package dev.rouse.delivery.api;

import dev.rouse.access.Caller;
import dev.rouse.agent.Agent;
import dev.rouse.agent.Agents;
import dev.rouse.agent.Policies;
import dev.rouse.agent.SendPermissions;
import dev.rouse.agent.policy.PolicyOverrides;
import dev.rouse.agent.policy.Rerun;
import dev.rouse.database.Ids;
import dev.rouse.delivery.Lineage;
import dev.rouse.delivery.State;
import dev.rouse.delivery.queue.Chains;
import dev.rouse.delivery.queue.MergedDeliveries;
import dev.rouse.delivery.queue.OpenDeliveries;
import dev.rouse.delivery.settlement.Holds;
import dev.rouse.delivery.settlement.ManualActions;
import dev.rouse.json.EnumNames;
import dev.rouse.problem.Problem;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Cancels or retries one delivery. */
@Component
public class DeliveryActions {

    static final List<State> RETRYABLE =
            List.of(State.RETRYING, State.FAILED, State.CANCELED, State.STORED, State.DELIVERED);

    private final Deliveries deliveries;
    private final ManualActions manualActions;
    private final OpenDeliveries open;
    private final MergedDeliveries merged;
    private final Chains chains;
    private final Holds holds;
    private final Agents agents;
    private final Policies policies;
    private final SendPermissions permissions;

    DeliveryActions(
            Deliveries deliveries,
            ManualActions manualActions,
            OpenDeliveries open,
            MergedDeliveries merged,
            Chains chains,
            Holds holds,
            Agents agents,
            Policies policies,
            SendPermissions permissions) {
        this.deliveries = deliveries;
        this.manualActions = manualActions;
        this.open = open;
        this.merged = merged;
        this.chains = chains;
        this.holds = holds;
        this.agents = agents;
        this.policies = policies;
        this.permissions = permissions;
    }

    public DeliveryView cancel(Caller caller, String id) {
        DeliveryView delivery = deliveries.get(caller, id);
        if (!actsForSender(caller, delivery)) {
            throw Problem.forbidden("Only its sender or the admin may cancel a delivery; a recipient can mark it read");
        }
        manualActions.cancel(List.of(delivery.id()));
        DeliveryView after = deliveries.get(caller, id);
        if (after.state() != State.CANCELED) {
            throw Problem.conflict(
                    "delivery_ended", "The delivery has already ended as " + EnumNames.of(after.state()));
        }
        return after;
    }

    /**
     * @param force run it again even if it was delivered
     * @param causedBy the delivery whose attempt asks for it
     */
    public DeliveryView retry(Caller caller, String id, boolean force, @Nullable String causedBy) {
        DeliveryView delivery = deliveries.get(caller, id);
        if (!actsForSender(caller, delivery) && delivery.state() != State.FAILED) {
            throw Problem.forbidden(
                    "A recipient may retry a delivery only once it has failed; its sender may retry others");
        }
        if (delivery.state() != State.FAILED || caller.agentId() != Ids.recipientOf(delivery.id())) {
            permissions.of(caller).require(delivery.to());
        }
        obstacleToRetry(delivery).ifPresent(reason -> {
            throw Problem.conflict("not_retryable", reason);
        });
        if (delivery.state() == State.DELIVERED && !force) {
            throw Problem.conflict(
                    "not_retryable", "The delivery is delivered; send {\"force\": true} to run it again");
        }
        Lineage askedAt = chains.placeOf(new Chains.Clues(caller, caller.agentId(), causedBy, delivery.threadKey()));
        retry(List.of(delivery.id()), delivery.state(), askedAt);
        return deliveries.get(caller, id);
    }

    /** Retries those that are still in this state, and returns how many they were. */
    int retry(List<UUID> ids, State state, Lineage askedAt) {
        int count = state == State.RETRYING ? retryNow(ids) : manualActions.reopen(ids, Set.of(state), askedAt);
        holds.probeNow(ids);
        return count;
    }

    private int retryNow(List<UUID> ids) {
        open.retryNow(merged.sharingCallWith(ids));
        return manualActions.retryNow(ids);
    }

    /** Whether a retry may repeat work whose agent has not said that this is safe. */
    public boolean isRiskyToRetry(DeliveryView delivery) {
        return isRiskyToRetry(
                Ids.recipientOf(delivery.id()),
                delivery.lastError() != null && delivery.lastError().mayHaveRun());
    }

    boolean isRiskyToRetry(int recipientId, boolean mayHaveRun) {
        return mayHaveRun
                && policies.resolve(agents.get(recipientId), PolicyOverrides.NONE)
                                .rerun()
                        != Rerun.ALWAYS;
    }

    public Optional<String> obstacleToRetry(DeliveryView delivery) {
        return obstacleToRetry(delivery.state(), delivery.workflowId(), agents.get(Ids.recipientOf(delivery.id())));
    }

    static Optional<String> obstacleToRetry(State state, @Nullable UUID workflowId, Agent recipient) {
        if (!RETRYABLE.contains(state)) {
            return Optional.of("The delivery is %s; only one that is retrying or has ended can be retried"
                    .formatted(EnumNames.of(state)));
        }
        if (!state.isOpen() && workflowId != null) {
            return Optional.of("The delivery is a task of workflow %s; retry the workflow".formatted(workflowId));
        }
        return state.isOpen() || recipient.hasTransport()
                ? Optional.empty()
                : Optional.of("Agent %s was deleted or has no transport".formatted(recipient.name()));
    }

    private static boolean actsForSender(Caller caller, DeliveryView delivery) {
        return caller.isAdmin() || caller.name().equals(delivery.from());
    }
}
