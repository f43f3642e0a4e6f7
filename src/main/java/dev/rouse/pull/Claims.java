package dev.rouse.pull;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.rouse.access.Caller;
import dev.rouse.agent.Agent;
import dev.rouse.agent.Agents;
import dev.rouse.agent.hold.Probe;
import dev.rouse.agent.policy.Budget;
import dev.rouse.agent.policy.Merge;
import dev.rouse.cluster.Membership;
import dev.rouse.concurrent.MemoryBudget.Lease;
import dev.rouse.database.AdvisoryLocks;
import dev.rouse.database.AfterCommit;
import dev.rouse.database.ConnectionPools;
import dev.rouse.database.DatabaseClock;
import dev.rouse.database.RetryingTransactions;
import dev.rouse.delivery.StartingNode;
import dev.rouse.delivery.admission.Admission;
import dev.rouse.delivery.admission.CallPlanner;
import dev.rouse.delivery.admission.TableAdmission;
import dev.rouse.delivery.queue.CallStarter;
import dev.rouse.delivery.queue.DueDeliveries;
import dev.rouse.delivery.queue.PlannedCall;
import dev.rouse.delivery.queue.StalePlanException;
import dev.rouse.delivery.queue.StartedCall;
import dev.rouse.delivery.settlement.PollTopics;
import dev.rouse.dispatch.AttemptFactory;
import dev.rouse.problem.Problem;
import dev.rouse.transport.Attempt;
import dev.rouse.web.LongPolls;
import dev.rouse.web.ReplyMemory;
import java.time.Duration;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * Hands work to agents that pull. A claim may reach any node, so its admission is decided from the tables, with the
 * agent's claims taking turns on a lock.
 */
@Component
class Claims {

    /** @param runner null for any other worker */
    private record Claimant(int agentId, @Nullable RunnerKind runner) {

        boolean runsCli() {
            return runner != null && runner.isCli();
        }

        /** The agent's budget, if this claimant would spend it unseen. */
        Optional<Budget> unreportedBudget(Agent agent) {
            return Optional.ofNullable(agent.spec().budget())
                    .filter(budget -> runner == null || !runner.reportsFigureOf(budget));
        }
    }

    private final LoadingCache<Claimant, ClaimQueue> queues =
            Caffeine.newBuilder().weakValues().build(claimant -> new ClaimQueue());
    private final Agents agents;
    private final DueDeliveries dueDeliveries;
    private final CallPlanner planner;
    private final CallStarter calls;
    private final AttemptFactory attempts;
    private final TableAdmission admissions;
    private final ConnectionPools pools;
    private final UnansweredClaims unanswered;
    private final RunnerAttempts runs;
    private final LongPolls longPolls;
    private final RetryingTransactions transactions;
    private final AdvisoryLocks locks;
    private final DatabaseClock clock;
    private final Membership membership;
    private final StartingNode starter;

    Claims(
            Agents agents,
            DueDeliveries dueDeliveries,
            CallPlanner planner,
            CallStarter calls,
            AttemptFactory attempts,
            TableAdmission admissions,
            ConnectionPools pools,
            UnansweredClaims unanswered,
            RunnerAttempts runs,
            LongPolls longPolls,
            RetryingTransactions transactions,
            AdvisoryLocks locks,
            DatabaseClock clock,
            Membership membership) {
        this.agents = agents;
        this.dueDeliveries = dueDeliveries;
        this.planner = planner;
        this.calls = calls;
        this.attempts = attempts;
        this.admissions = admissions;
        this.pools = pools;
        this.unanswered = unanswered;
        this.runs = runs;
        this.longPolls = longPolls;
        this.transactions = transactions;
        this.locks = locks;
        this.clock = clock;
        this.membership = membership;
        this.starter = new StartingNode(null, membership.startingNode().nodeName());
    }

    /**
     * @param memory for the reply; a large message is not handed out while there is none
     * @param hungUp whether the claimer has gone, and so must not be given an attempt
     */
    CompletableFuture<Optional<Attempt>> claim(
            Caller caller,
            String name,
            @Nullable RunnerKind runner,
            @Nullable Duration wait,
            Lease memory,
            BooleanSupplier hungUp) {
        Agent agent = agents.requireOwn(caller, name);
        if (!agent.pulls()) {
            throw Problem.conflict(
                    "not_a_pull_agent", "Only an agent whose transport is {\"type\": \"pull\"} can claim");
        }
        if (caller.attempt() != null) {
            throw Problem.forbidden("A command's key cannot claim");
        }
        var claimant = new Claimant(agent.id(), runner);
        claimant.unreportedBudget(agent).ifPresent(budget -> {
            throw Problem.forbidden(
                    "Agent %s has a budget of %s, so only `rouse run` with a --cli that reports %s can claim"
                            .formatted(
                                    agent.name(), budget.describe(), budget.usd() != null ? "its cost" : "its tokens"));
        });
        Supplier<Optional<Attempt>> claim = () -> hungUp.getAsBoolean()
                ? Optional.empty()
                : queues.get(claimant).claim(memory, claimers -> claimNow(claimant, claimers));
        return longPolls.await(
                caller.keyCheck(),
                new PollTopics.Work(agent.id()),
                wait,
                claim,
                claimed -> claimed.isPresent() || hungUp.getAsBoolean());
    }

    private List<Attempt> claimNow(Claimant claimant, List<Lease> claimers) {
        // The server may stop before the answer is sent.
        if (membership.isDraining()) {
            return List.of();
        }
        Instant opensAt = agentOf(claimant).hold().first().admitsAt();
        if (opensAt == null || opensAt.isAfter(clock.instant())) {
            return List.of();
        }
        // Most claims find nothing due, and need no lock to learn that.
        return pools.asDispatch(() -> next(agentOf(claimant), Admission.open(claimers.size()))
                        .isEmpty()
                ? List.of()
                : StalePlanException.replanning(() -> transactions.inTransaction(() -> start(claimant, claimers))));
    }

    private Agent agentOf(Claimant claimant) {
        Agent agent = agents.get(claimant.agentId());
        return claimant.runsCli() && agent.spec().merge() == null
                ? new Agent(
                        agent.id(),
                        agent.name(),
                        agent.revision(),
                        agent.spec().withMerge(Merge.USUAL),
                        agent.rules(),
                        agent.hold(),
                        agent.secrets(),
                        agent.deleted())
                : agent;
    }

    private List<Attempt> start(Claimant claimant, List<Lease> claimers) {
        Agent agent = agentOf(claimant);
        locks.lock("claim", agent.id());
        Admission admission = admissions.of(agent, clock.instant());
        // The agent may have changed while the claim waited.
        if (!agent.pulls() || claimant.unreportedBudget(agent).isPresent() || admission.slots() == 0) {
            return List.of();
        }
        Iterator<Lease> memory = claimers.iterator();
        List<PlannedCall> fitting = next(agent, admission.atMost(claimers.size())).stream()
                .takeWhile(call -> ReplyMemory.tryReserve(memory.next(), call.size()))
                .toList();
        List<StartedCall> started = calls.start(fitting, starter);
        AfterCommit.run(() -> {}, () -> started.forEach(each -> unanswered.add(each.delivery())));
        List<Attempt> begun =
                started.stream().map(each -> attempts.begin(agent, each)).toList();
        if (claimant.runner() != null) {
            begun.forEach(runs::add);
        }
        // Deliveries that were chosen for several claimers may have merged into one call.
        boolean tookOthers = started.size() < claimers.size()
                && started.stream().anyMatch(call -> !call.earlier().isEmpty());
        return tookOthers
                ? Stream.concat(
                                begun.stream(),
                                start(claimant, claimers.subList(started.size(), claimers.size())).stream())
                        .toList()
                : begun;
    }

    /** Reads past the deliveries that wait for their thread or for quiet, for as long as each reading sets some aside. */
    private List<PlannedCall> next(Agent agent, Admission admission) {
        Admission.Selection previous = null;
        while (true) {
            Admission.Selection selection =
                    select(agent, admission, previous == null ? admission.lookAhead() : Admission.MAX_AT_ONCE);
            CallPlanner.Plan plan = planner.plan(agent, admission.via(), selection, clock.instant());
            boolean setAside = plan.postponed() || !selection.followers().isEmpty();
            if (plan.calls().size() == admission.slots() || !setAside || selection.equals(previous)) {
                return plan.calls();
            }
            previous = selection;
        }
    }

    private Admission.Selection select(Agent agent, Admission admission, int asked) {
        Probe probe = admission.probe();
        List<DueDeliveries.Candidate> candidates = probe == null
                ? dueDeliveries.candidates(Map.of(agent.id(), asked)).getOrDefault(agent.id(), List.of())
                : dueDeliveries.probeCandidates(agent.id(), probe, asked);
        Admission.Selection selection = admission.select(candidates, asked, candidate -> false);
        dueDeliveries.setBehind(selection.followers());
        return selection;
    }
}
