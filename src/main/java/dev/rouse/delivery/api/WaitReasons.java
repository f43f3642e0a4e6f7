package dev.rouse.delivery.api;

import dev.rouse.agent.Agent;
import dev.rouse.cluster.ClusterView;
import dev.rouse.delivery.admission.Admission;
import dev.rouse.delivery.admission.CallPlanner;
import dev.rouse.delivery.admission.HeldBy;
import dev.rouse.delivery.admission.TableAdmission;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Works out {@code held_by} for the deliveries of one reply, asking about each agent's limits once. */
final class WaitReasons {

    // Longer than a node takes to start a delivery that nothing holds.
    private static final Duration OVERDUE = Duration.ofSeconds(2);

    /** @param key a thread, or the id of a delivery that has none */
    private record Conversation(int agentId, Object key) {}

    private final Map<Integer, Admission> byAgent = new HashMap<>();
    private final Map<Conversation, List<UUID>> awaitingQuiet = new HashMap<>();
    private final TableAdmission admission;
    private final CallPlanner planner;
    private final ClusterView cluster;
    private final Instant now;

    WaitReasons(TableAdmission admission, CallPlanner planner, ClusterView cluster, Instant now) {
        this.admission = admission;
        this.planner = planner;
        this.cluster = cluster;
        this.now = now;
    }

    @Nullable
    HeldBy of(UUID id, Agent agent, @Nullable String threadKey, Instant dueAt, boolean followsInThread) {
        HeldBy hold = HeldBy.holdOf(agent, now);
        if (hold != null) {
            return hold;
        }
        var conversation = new Conversation(agent.id(), threadKey == null ? id : threadKey);
        if (awaitingQuiet
                .computeIfAbsent(conversation, absent -> planner.awaitingQuiet(agent, id, now))
                .contains(id)) {
            return HeldBy.MERGE;
        }
        if (dueAt.isAfter(now)) {
            return null;
        }
        if (followsInThread) {
            return HeldBy.THREAD;
        }
        if (agent.runsCommand() && !cluster.canRunCommand(agent.id())) {
            return HeldBy.NO_NODE;
        }
        HeldBy limit = byAgent.computeIfAbsent(agent.id(), agentId -> admission.of(agent, now))
                .heldBy();
        // A command that has reported keeps its slot until it exits, which no table shows.
        boolean behindReported = agent.runsCommand() && dueAt.plus(OVERDUE).isBefore(now);
        return limit == null && behindReported ? HeldBy.CONCURRENCY : limit;
    }
}
