package dev.rouse.delivery.settlement;

import dev.rouse.agent.Agents;
import dev.rouse.agent.hold.AgentHold;
import dev.rouse.agent.hold.FailedAttempt;
import dev.rouse.agent.hold.Hold;
import dev.rouse.database.Ids;
import dev.rouse.delivery.OpenDelivery;
import dev.rouse.delivery.Outcome;
import java.time.Instant;
import java.util.Map;
import java.util.UUID;

/** What a batch of outcomes does to its agents' holds. Each outcome meets the hold that those before it lead to. */
final class HoldEffects {

    private final Map<UUID, FailedAttempt> failures;
    private final Agents agents;

    /** @param failures by delivery */
    HoldEffects(Map<UUID, FailedAttempt> failures, Agents agents) {
        this.failures = failures;
        this.agents = agents;
    }

    /** Applies the outcome to its agent's hold among these, and says how that hold bears on the delivery. */
    Excuse apply(Outcome outcome, Map<Integer, AgentHold> holds, Instant now) {
        OpenDelivery delivery = outcome.delivery();
        AgentHold held = holds.get(delivery.recipientId());
        if (held == null) {
            return Excuse.NONE;
        }
        Hold before = held.of(delivery.via());
        Hold after = after(before, outcome, now);
        holds.put(delivery.recipientId(), held.with(delivery.via(), after));
        FailedAttempt failed = failures.get(delivery.id());
        if (failed == null) {
            return Excuse.NONE;
        }
        return new Excuse(
                (failed.strandsThread() ? after : before).excuses(failed, now),
                agents.get(delivery.recipientId()).hasFallback() && after.handsOver(failed, now));
    }

    Hold after(Hold hold, Outcome outcome, Instant now) {
        OpenDelivery delivery = outcome.delivery();
        FailedAttempt failed = failures.get(delivery.id());
        if (failed != null) {
            return hold.afterFailure(failed, agents.get(delivery.recipientId()).thresholds(), now);
        }
        return outcome instanceof Outcome.Succeeded && !hold.equals(Hold.NONE)
                ? hold.afterSuccess(Ids.mintedAt(delivery.id()), delivery.attemptStart(), now)
                : hold;
    }
}
