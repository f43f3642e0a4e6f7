package dev.rouse.dispatch;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.rouse.access.Caller;
import dev.rouse.agent.Agent;
import dev.rouse.agent.Agents;
import dev.rouse.api.Problem;
import dev.rouse.api.Waiters;
import dev.rouse.database.DatabaseClock;
import dev.rouse.database.Hiccups;
import dev.rouse.delivery.Backlog;
import dev.rouse.delivery.Events;
import dev.rouse.delivery.StalePlan;
import dev.rouse.delivery.Starter;
import dev.rouse.delivery.Topics;
import dev.rouse.transport.Attempt;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Hands work to agents that pull. A claim may reach any node, so its admission is decided from the tables, with the
 * agent's claims taking turns on a lock.
 */
@Component
class Claims {

    private final LoadingCache<Integer, ClaimLine> lines =
            Caffeine.newBuilder().weakValues().build(agentId -> new ClaimLine());
    private final Agents agents;
    private final Backlog backlog;
    private final Attempts attempts;
    private final Events events;
    private final Waiters waiters;
    private final Hiccups hiccups;
    private final JdbcClient jdbc;
    private final DatabaseClock clock;
    private final Starter starter;

    Claims(
            Agents agents,
            Backlog backlog,
            Attempts attempts,
            Events events,
            Waiters waiters,
            Hiccups hiccups,
            JdbcClient jdbc,
            DatabaseClock clock,
            Membership membership) {
        this.agents = agents;
        this.backlog = backlog;
        this.attempts = attempts;
        this.events = events;
        this.waiters = waiters;
        this.hiccups = hiccups;
        this.jdbc = jdbc;
        this.clock = clock;
        this.starter = new Starter(null, membership.name());
    }

    /** @param hungUp whether the claimer has gone, and must not be handed an attempt that nobody would hear of */
    CompletableFuture<Optional<Attempt>> claim(
            Caller caller, String name, @Nullable Duration wait, BooleanSupplier hungUp) {
        Agent agent = agents.requireOwn(caller, name);
        if (!agent.pulls()) {
            throw Problem.conflict(
                    "not_a_pull_agent", "Only an agent whose transport is {\"type\": \"pull\"} can claim");
        }
        Supplier<Optional<Attempt>> claim = () -> hungUp.getAsBoolean()
                ? Optional.empty()
                : lines.get(agent.id()).claim(wanted -> claimNow(agent.id(), wanted));
        return waiters.await(
                caller.keyCheck(),
                new Topics.Work(agent.id()),
                wait,
                claim,
                claimed -> claimed.isPresent() || hungUp.getAsBoolean());
    }

    private List<Attempt> claimNow(int agentId, int wanted) {
        // Most looks find a hold or nothing due, and need no lock for that. A long thread is passed here too, where
        // each step commits.
        if (isHeld(agentId) || next(agents.get(agentId), Admission.open(wanted)).isEmpty()) {
            return List.of();
        }
        try {
            return hiccups.inTransaction(() -> start(agents.get(agentId), wanted));
        } catch (StalePlan agentChanged) {
            return claimNow(agentId, wanted);
        }
    }

    private boolean isHeld(int agentId) {
        Instant opensAt = agents.get(agentId).hold().opensAt();
        return opensAt == null || opensAt.isAfter(clock.instant());
    }

    private List<Attempt> start(Agent agent, int wanted) {
        jdbc.sql("select pg_advisory_xact_lock(hashtext('rouse claim'), ?)")
                .param(agent.id())
                .query()
                .listOfRows();
        int running = backlog.running(agent.id());
        Admission admission = running >= agent.concurrency()
                ? Admission.CLOSED
                : Admission.of(agent, running, new RateWindow(agent, events), clock.instant());
        if (!agent.pulls() || admission.slots() == 0) {
            return List.of();
        }
        return backlog.start(next(agent, admission.atMost(wanted)), starter, Map.of(agent.id(), agent)).stream()
                .map(started -> attempts.begin(agent, started.delivery(), started.trigger()))
                .toList();
    }

    /** Looks past those that wait for their thread, for as long as each look takes some of them out of the line. */
    private List<Backlog.Candidate> next(Agent agent, Admission admission) {
        Admission.Selection selection = select(agent, admission, admission.lookAhead());
        List<Backlog.Candidate> passed = List.of();
        while (selection.chosen().size() < admission.slots()
                && !selection.followers().equals(passed)) {
            passed = selection.followers();
            selection = select(agent, admission, Admission.MAX_AT_ONCE);
        }
        return selection.chosen();
    }

    private Admission.Selection select(Agent agent, Admission admission, int asked) {
        Admission.Selection selection = admission.select(
                backlog.candidates(Map.of(agent.id(), asked)).getOrDefault(agent.id(), List.of()),
                asked,
                candidate -> false);
        backlog.setBehind(selection.followers());
        return selection;
    }
}
