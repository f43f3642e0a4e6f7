package dev.rouse.delivery.admission;

import dev.rouse.agent.Agent;
import dev.rouse.agent.hold.Via;
import dev.rouse.agent.policy.Merge;
import dev.rouse.delivery.queue.DueDeliveries.Candidate;
import dev.rouse.delivery.queue.MergedDeliveries;
import dev.rouse.delivery.queue.MergedDeliveries.Neighbour;
import dev.rouse.delivery.queue.PlannedCall;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Turns the deliveries that may start into calls. Under {@code merge}, each takes along those that wait with it. */
@Component
public class CallPlanner {

    /** @param postponed some were put off to wait for quiet, so others may be at the front of the queue now */
    public record Plan(List<PlannedCall> calls, boolean postponed) {}

    private final MergedDeliveries merged;

    CallPlanner(MergedDeliveries merged) {
        this.merged = merged;
    }

    public Plan plan(Agent agent, Via via, Admission.Selection selection, Instant now) {
        Merge merge = agent.merge(via);
        if (merge != null && merge.quiet() != null && !selection.followers().isEmpty()) {
            merged.reconsiderThreadsOf(
                    selection.followers().stream().map(Candidate::id).toList());
        }
        List<PlannedCall> calls = new ArrayList<>();
        Set<UUID> taken = new HashSet<>();
        boolean postponed = false;
        for (Candidate next : selection.chosen()) {
            if (merge == null || (next.threadKey() == null && next.size() > 0)) {
                calls.add(new PlannedCall(next.id(), List.of(), agent, via, next.threadKey(), next.size()));
                continue;
            }
            MergeGroup group = taken.contains(next.id()) ? null : groupOf(next, merge, taken);
            if (group == null) {
                continue;
            }
            List<UUID> ids = group.ids();
            if (group.readyAt().isAfter(now)) {
                // The rest of a thread waits behind its head.
                merged.postpone(next.threadKey() == null ? ids : List.of(next.id()), group.readyAt());
                postponed = true;
            } else {
                taken.addAll(ids);
                int newest = ids.size() - 1;
                calls.add(new PlannedCall(
                        ids.get(newest), ids.subList(0, newest), agent, via, next.threadKey(), group.size()));
            }
        }
        return new Plan(calls, postponed);
    }

    /** The deliveries that wait for quiet together with this one. It is not among them if it waits for something else. */
    public List<UUID> awaitingQuiet(Agent agent, UUID id, Instant now) {
        Merge merge = agent.spec().merge();
        if (merge == null || merge.quiet() == null) {
            return List.of();
        }
        List<Neighbour> neighbours = merged.neighboursOf(id, MergeGroup.LOOK_AHEAD, List.of());
        return neighbours.stream()
                .filter(first -> first.inThread() || (first.id().equals(id) && first.size() == 0))
                .findFirst()
                .map(first -> MergeGroup.around(first, neighbours, merge))
                .filter(group -> group.readyAt().isAfter(now))
                .map(MergeGroup::ids)
                .orElse(List.of());
    }

    /** Null if it has ended, or is no longer the head of its thread, since it was chosen. */
    private @Nullable MergeGroup groupOf(Candidate next, Merge merge, Set<UUID> taken) {
        List<Neighbour> neighbours =
                merged.neighboursOf(next.id(), merge.quiet() == null ? merge.limit() : MergeGroup.LOOK_AHEAD, taken);
        return neighbours.stream()
                .limit(next.threadKey() == null ? neighbours.size() : 1)
                .filter(self -> self.id().equals(next.id()))
                .findFirst()
                .map(self -> MergeGroup.around(self, neighbours, merge))
                .orElse(null);
    }
}
