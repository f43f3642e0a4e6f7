package dev.rouse.dispatch;

import dev.rouse.agent.Agent;
import dev.rouse.delivery.NewDelivery;
import dev.rouse.delivery.Trigger;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * A trigger whose sender waits for its commit.
 *
 * @param lookUp finds the recipients again, should one of them change before the commit
 * @param result the deliveries as they were stored, or empty if the trigger was there already
 */
record Submission(
        Trigger trigger,
        List<Agent> recipients,
        Supplier<List<Agent>> lookUp,
        CompletableFuture<Optional<List<NewDelivery>>> result) {

    /** Empty if it has been refused instead. */
    Optional<Submission> withCurrentRecipients() {
        try {
            return Optional.of(new Submission(trigger, lookUp.get(), lookUp, result));
        } catch (RuntimeException e) {
            refuse(e);
            return Optional.empty();
        }
    }

    void refuse(RuntimeException cause) {
        result.completeExceptionally(cause);
    }
}
