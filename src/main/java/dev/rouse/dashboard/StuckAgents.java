package dev.rouse.dashboard;

import static java.util.Objects.requireNonNull;

import dev.rouse.access.Caller;
import dev.rouse.admin.Summaries;
import dev.rouse.agent.Agents;
import dev.rouse.agent.hold.Hold;
import dev.rouse.dashboard.page.Formats;
import dev.rouse.delivery.State;
import dev.rouse.delivery.api.Deliveries;
import dev.rouse.delivery.api.DeliveryView;
import dev.rouse.paging.Paging;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** The agents whose deliveries are stuck, each with the reason. Going by a fallback, or waiting for a person, is not being stuck. */
@Component
public class StuckAgents {

    private static final Duration LONG_WAIT = Duration.ofMinutes(1);
    private static final Paging ONE = new Paging(1, null);

    /**
     * @param kind the agent's hold, or else the state that its deliveries are stuck in
     * @param open null if it has no open deliveries
     */
    public record StuckAgent(
            String agent,
            Enum<?> kind,
            String reason,
            @Nullable Instant until,
            Summaries.@Nullable Open open) {

        public boolean isHold() {
            return kind instanceof Hold.State;
        }
    }

    /** @param listed a stretch of them all: held agents first, and within each group the busiest */
    public record Found(int held, int total, List<StuckAgent> listed) {}

    private final Deliveries deliveries;
    private final Agents agents;

    StuckAgents(Deliveries deliveries, Agents agents) {
        this.deliveries = deliveries;
        this.agents = agents;
    }

    /** @param summary with the load of every agent */
    Found in(Summaries.Summary summary, int skip, int limit) {
        Map<String, Summaries.Open> open = new HashMap<>();
        summary.agents().forEach(agent -> open.merge(agent.name(), agent.open(), (first, namesake) -> first));
        List<StuckAgent> held = summary.held().stream()
                .filter(agent -> !agent.fallsBack())
                .map(agent -> new StuckAgent(
                        agent.name(),
                        agent.status().state(),
                        requireNonNull(agent.status().reason()),
                        agent.status().until(),
                        open.get(agent.name())))
                .sorted(Comparator.comparingLong(agent -> agent.open() == null
                        ? 0
                        : -agent.open().queued() - agent.open().retrying()))
                .toList();
        Set<String> heldNames = held.stream().map(StuckAgent::agent).collect(Collectors.toSet());
        List<Summaries.AgentLoad> slow = summary.agents().stream()
                .filter(agent -> !heldNames.contains(agent.name()) && isStuck(agent))
                .toList();
        List<StuckAgent> listed =
                new ArrayList<>(held.stream().skip(skip).limit(limit).toList());
        slow.stream()
                .skip(Math.max(0, skip - held.size()))
                .limit((long) limit - listed.size())
                .map(this::explain)
                .forEach(listed::add);
        return new Found(held.size(), held.size() + slow.size(), listed);
    }

    private boolean isStuck(Summaries.AgentLoad agent) {
        Summaries.Open open = agent.open();
        boolean waits = open.retrying() > 0
                || (open.oldestWait() != null && open.oldestWait().compareTo(LONG_WAIT) >= 0);
        return waits && !isManual(agent.name());
    }

    private boolean isManual(String name) {
        return agents.find(name).filter(found -> found.spec().awaitsAnswers()).isPresent();
    }

    private StuckAgent explain(Summaries.AgentLoad agent) {
        State state = agent.open().retrying() > 0 ? State.RETRYING : State.QUEUED;
        String reason = deliveries
                .list(Caller.ADMIN, Search.read(Map.of("to", agent.name()), state), Deliveries.Order.OLDEST, ONE)
                .items()
                .stream()
                .findFirst()
                .map(StuckAgents::reason)
                .orElse("Its deliveries have just moved on");
        return new StuckAgent(agent.name(), state, reason, null, agent.open());
    }

    private static String reason(DeliveryView waiting) {
        if (waiting.state() == State.RETRYING && waiting.lastError() != null) {
            return waiting.lastError().message();
        }
        return waiting.heldBy() == null
                ? "The oldest delivery has not been started or claimed"
                : "The oldest delivery waits. " + Formats.reason(waiting.heldBy());
    }
}
