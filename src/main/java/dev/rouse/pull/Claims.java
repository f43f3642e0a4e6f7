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
import dev.rouse.concurrent.SharedCalls;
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
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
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

    private final LoadingCache<Claimant, SharedCalls<Claimer, List<Attempt>>> queues = Caffeine.newBuilder()
            .weakValues()
            .build(claimant -> new SharedCalls<>(Admission.MAX_AT_ONCE, claimers -> claimNow(claimant, claimers)));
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
     * A large message is not handed out while there is no memory for it.
     *
     * @param hungUp whether the claimer has gone, and so must not be given an attempt
     */
    CompletableFuture<List<Attempt>> claim(
            Caller caller,
            String name,
            @Nullable RunnerKind runner,
            @Nullable Duration wait,
            Claimer claimer,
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
        Supplier<List<Attempt>> claim =
                () -> hungUp.getAsBoolean() ? List.of() : queues.get(claimant).submit(claimer, claimer.limit());
        return longPolls.await(
                caller.keyCheck(),
                new PollTopics.Work(agent.id()),
                wait,
                claim,
                claimed -> !claimed.isEmpty() || hungUp.getAsBoolean());
    }

    private List<List<Attempt>> claimNow(Claimant claimant, List<Claimer> claimers) {
        // The server may stop before the answer is sent.
        if (membership.isDraining()) {
            return nothingFor(claimers);
        }
        Instant opensAt = agentOf(claimant).hold().first().admitsAt();
        if (opensAt == null || opensAt.isAfter(clock.instant())) {
            return nothingFor(claimers);
        }
        // Most claims find nothing due, and need no lock to learn that.
        return pools.asDispatch(() -> next(agentOf(claimant), Admission.open(1)).isEmpty()
                ? nothingFor(claimers)
                : StalePlanException.replanning(() -> transactions.inTransaction(() -> start(claimant, claimers))));
    }

    private static List<List<Attempt>> nothingFor(List<Claimer> claimers) {
        return Collections.nCopies(claimers.size(), List.of());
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

    private List<List<Attempt>> start(Claimant claimant, List<Claimer> claimers) {
        Agent agent = agentOf(claimant);
        locks.lock("claim", agent.id());
        Admission admission = admissions.of(agent, clock.instant());
        // The agent may have changed while the claim waited.
        if (!agent.pulls() || claimant.unreportedBudget(agent).isPresent() || admission.slots() == 0) {
            return nothingFor(claimers);
        }
        List<List<PlannedCall>> shares =
                Claimer.share(next(agent, admission.atMost(Claimer.wantedBy(claimers))), claimers);
        List<StartedCall> started =
                calls.start(shares.stream().flatMap(List::stream).toList(), starter);
        AfterCommit.run(
                () -> {},
                () -> unanswered.add(started.stream().map(StartedCall::delivery).toList()));
        Map<UUID, Attempt> begun = new HashMap<>();
        started.forEach(each -> begun.put(each.delivery().id(), attempts.begin(agent, each)));
        if (claimant.runner() != null) {
            begun.values().forEach(runs::add);
        }
        List<List<Attempt>> answers = new ArrayList<>();
        shares.forEach(share -> answers.add(share.stream()
                .map(call -> begun.get(call.id()))
                .filter(Objects::nonNull)
                .toList()));
        // Deliveries that were chosen for several claimers may have merged into one call, and left the last with none.
        if (started.stream().anyMatch(call -> !call.earlier().isEmpty())) {
            while (answers.get(answers.size() - 1).isEmpty()) {
                answers.remove(answers.size() - 1);
            }
            if (answers.size() < claimers.size()) {
                answers.addAll(start(claimant, claimers.subList(answers.size(), claimers.size())));
            }
        }
        return answers;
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
                ? dueDeliveries
                        .candidates(List.of(new DueDeliveries.Front(agent.id(), asked, Instant.EPOCH)))
                        .getOrDefault(agent.id(), List.of())
                : dueDeliveries.probeCandidates(agent.id(), probe, asked);
        Admission.Selection selection = admission.select(candidates, asked, candidate -> false);
        dueDeliveries.setBehind(selection.followers());
        return selection;
    }
}
