package dev.rouse.delivery.settlement;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.rouse.agent.Agent;
import dev.rouse.agent.AgentStore;
import dev.rouse.agent.Agents;
import dev.rouse.agent.Policies;
import dev.rouse.agent.hold.AgentHold;
import dev.rouse.agent.hold.FailedAttempt;
import dev.rouse.agent.hold.Hold;
import dev.rouse.agent.policy.PolicyOverrides;
import dev.rouse.concurrent.BackgroundJobs;
import dev.rouse.database.DatabaseClock;
import dev.rouse.database.Ids;
import dev.rouse.database.RetryingTransactions;
import dev.rouse.delivery.OpenDelivery;
import dev.rouse.delivery.Outcome;
import dev.rouse.delivery.queue.OpenDeliveries;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import org.springframework.stereotype.Component;

/** Keeps agents' holds in step with their outcomes, and acts on each change. */
@Component
public class Holds {

    private static final int CHUNK = 1_000;

    private final AgentStore store;
    private final Agents agents;
    private final HoldAnnouncements announcements;
    private final Policies policies;
    private final RetryDecisions decisions;
    private final OpenDeliveries open;
    private final RetryingTransactions transactions;
    private final DatabaseClock clock;
    // Recoveries with more backoffs than one chunk. If a crash loses one, those retries just keep their times.
    private final Map<Integer, Instant> recovering = new ConcurrentHashMap<>();

    Holds(
            AgentStore store,
            Agents agents,
            HoldAnnouncements announcements,
            Policies policies,
            RetryDecisions decisions,
            OpenDeliveries open,
            RetryingTransactions transactions,
            DatabaseClock clock,
            BackgroundJobs jobs) {
        this.store = store;
        this.agents = agents;
        this.announcements = announcements;
        this.policies = policies;
        this.decisions = decisions;
        this.open = open;
        this.transactions = transactions;
        this.clock = clock;
        jobs.every(Duration.ofSeconds(1), "holds", this::tidy);
    }

    public Agent change(int agentId, UnaryOperator<AgentHold> change) {
        return transactions.inTransaction(() -> {
            Agent agent = store.lock(agentId);
            AgentHold after = change.apply(agent.hold());
            return after.equals(agent.hold()) ? agent : save(agentId, agent.hold(), after);
        });
    }

    /** Has the agents of these deliveries probed now, where they wait for a probe and no fallback takes them. */
    public void probeNow(Collection<UUID> deliveryIds) {
        deliveryIds.stream()
                .map(Ids::recipientOf)
                .distinct()
                .filter(agentId -> agents.get(agentId).blockedBy(clock.instant()) != Hold.State.ACTIVE)
                .forEach(agentId -> change(agentId, hold -> hold.probingAt(clock.instant())));
    }

    HoldEffects effectsOf(List<? extends Outcome> outcomes) {
        Map<UUID, FailedAttempt> failures = new HashMap<>();
        for (Outcome outcome : outcomes) {
            if (outcome instanceof Outcome.Failed failed) {
                failures.put(failed.delivery().id(), asAttempt(failed));
            }
        }
        return new HoldEffects(failures, agents);
    }

    /** An agent that succeeds and has no hold, which is the usual case, takes no lock. */
    Map<Integer, AgentHold> lockFor(List<? extends Outcome> outcomes, HoldEffects effects) {
        Set<Integer> attempted = new HashSet<>();
        Set<Integer> beginning = new HashSet<>();
        Instant now = clock.instant();
        for (Outcome outcome : outcomes) {
            if (outcome instanceof Outcome.Succeeded || outcome instanceof Outcome.Failed) {
                attempted.add(outcome.delivery().recipientId());
                if (!effects.after(Hold.NONE, outcome, now).equals(Hold.NONE)) {
                    beginning.add(outcome.delivery().recipientId());
                }
            }
        }
        return attempted.isEmpty() ? Map.of() : store.lockHolds(attempted, beginning);
    }

    /** Only now is it known which outcomes came too late, and so leave the holds as they are. */
    void learnFrom(List<Transition> applied, HoldEffects effects, Map<Integer, AgentHold> locked, Instant now) {
        Map<Integer, AgentHold> holds = new HashMap<>(locked);
        applied.forEach(transition -> effects.apply(transition.outcome(), holds, now));
        locked.forEach((agentId, before) -> {
            AgentHold after = requireNonNull(holds.get(agentId));
            if (!after.equals(before)) {
                save(agentId, before, after);
            }
        });
    }

    private FailedAttempt asAttempt(Outcome.Failed failed) {
        OpenDelivery delivery = failed.delivery();
        Agent agent = agents.get(delivery.recipientId());
        Duration ownTimeout = policies.resolve(agent, PolicyOverrides.NONE).timeout();
        Instant acceptedAt = Ids.mintedAt(delivery.id());
        FailedAttempt.Blame blame = FailedAttempt.Blame.of(
                failed.verdict(),
                agent.thresholds(),
                delivery.policy().timeout().compareTo(ownTimeout) < 0,
                delivery.refunds() >= RetryDecisions.MAX_REFUNDS);
        Duration failingFor = Duration.between(acceptedAt, delivery.attemptStart());
        // A subscriber's next event may be hours away, and it must not lose the first.
        boolean strandsThread = blame == FailedAttempt.Blame.OUTAGE
                && delivery.attempt() == delivery.policy().maxAttempts()
                && FailedAttempt.looksDown(failed.verdict(), failingFor)
                && ((isSubscriber(agent) && failingFor.compareTo(FailedAttempt.LONG_DOWN) >= 0)
                        || open.hasFollowers(delivery));
        return new FailedAttempt(
                delivery.id(),
                delivery.senderId(),
                acceptedAt,
                delivery.attemptStart(),
                failed.verdict(),
                delivery.lastError(),
                blame,
                decisions.mayRepeat(failed),
                delivery.serial() - delivery.attempt(),
                strandsThread);
    }

    private static boolean isSubscriber(Agent agent) {
        return !requireNonNullElse(agent.spec().subscribes(), List.of()).isEmpty();
    }

    private Agent save(int agentId, AgentHold before, AgentHold after) {
        Agent agent = store.hold(agentId, after);
        announcements.announce(agent, before, after);
        Instant now = clock.instant();
        boolean fallsBack = agent.hasFallback()
                && !before.first().isHolding(now)
                && after.first().isHolding(now)
                && !after.stopsBothUntil().isAfter(now);
        if (fallsBack
                || hasRecovered(before.first(), after.first())
                || hasRecovered(before.fallback(), after.fallback())) {
            endBackoffs(agentId, now);
        }
        return agent;
    }

    // A silent breaker was most likely opened by the very messages that are backing off.
    private static boolean hasRecovered(Hold before, Hold after) {
        return before.breaker() != null && !before.breaker().silent() && after.breaker() == null;
    }

    private void endBackoffs(int agentId, Instant recoveredAt) {
        if (open.endBackoffs(agentId, recoveredAt, CHUNK) == CHUNK) {
            recovering.put(agentId, recoveredAt);
        } else {
            recovering.remove(agentId);
        }
    }

    private boolean tidy() {
        store.withLapsedThrottle()
                .forEach(agentId -> change(agentId, hold -> hold.withoutLapsedThrottles(clock.instant())));
        recovering.forEach(this::endBackoffs);
        return !recovering.isEmpty();
    }
}
