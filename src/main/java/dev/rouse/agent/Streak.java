package dev.rouse.agent;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * An agent's latest failures in a row.
 *
 * @param onlyDelivery the delivery that all the transient ones belong to, while there is just one
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Streak(int transientFailures, @Nullable UUID onlyDelivery, int finalFailures) {

    static final Streak NONE = new Streak(0, null, 0);

    Streak after(Agent agent, FailedAttempt failed) {
        if (failed.isTransient() && agent.outageAfter() > 0) {
            boolean sameDelivery = transientFailures == 0 || failed.deliveryId().equals(onlyDelivery);
            return new Streak(transientFailures + 1, sameDelivery ? failed.deliveryId() : null, 0);
        }
        return failed.needsOperator() && agent.pauseAfter() > 0 ? new Streak(0, null, finalFailures + 1) : NONE;
    }

    Streak withoutTransient() {
        return new Streak(0, null, finalFailures);
    }

    boolean callsForOutage(Agent agent) {
        return transientFailures > 0 && transientFailures >= agent.outageAfter() && onlyDelivery == null;
    }

    boolean callsForPause(Agent agent) {
        return finalFailures > 0 && finalFailures >= agent.pauseAfter();
    }
}
