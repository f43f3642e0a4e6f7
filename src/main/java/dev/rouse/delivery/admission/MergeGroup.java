package dev.rouse.delivery.admission;

import dev.rouse.agent.policy.Merge;
import dev.rouse.delivery.State;
import dev.rouse.delivery.queue.MergedDeliveries.Neighbour;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;

/**
 * The deliveries that go out as one call, oldest first, and when they may.
 *
 * @param readyAt {@link Instant#EPOCH} unless they wait for quiet
 */
record MergeGroup(List<Neighbour> members, Instant readyAt) {

    /** With more waiting than this, there is no point in waiting for more. */
    static final int LOOK_AHEAD = 2 * Merge.MOST;

    // Keeps a merged call near the size of the largest single one.
    private static final int MAX_SIZE = 1024 * 1024;

    /** @param neighbours in the order accepted, with {@code self} among them. In a thread it is the first */
    static MergeGroup around(Neighbour self, List<Neighbour> neighbours, Merge merge) {
        if (!self.mergeable()) {
            return new MergeGroup(List.of(self), Instant.EPOCH);
        }
        Predicate<Neighbour> alike = other -> canJoin(self, other);
        List<Neighbour> joinable = (self.inThread()
                        ? neighbours.stream().takeWhile(alike)
                        : neighbours.stream().filter(alike))
                .toList();
        List<Neighbour> conversation = self.inThread() ? neighbours : joinable;
        boolean waits = self.state() == State.QUEUED
                && neighbours.size() < LOOK_AHEAD
                && conversation.stream().noneMatch(Neighbour::urgent);
        Instant readyAt = merge.readyAt(
                conversation.get(0).position(),
                conversation.get(conversation.size() - 1).position());
        boolean inTime = conversation.stream().allMatch(each -> each.expiresAt().isAfter(readyAt));
        return new MergeGroup(fitting(self, joinable, merge.limit()), waits && inTime ? readyAt : Instant.EPOCH);
    }

    List<UUID> ids() {
        return members.stream().map(Neighbour::id).toList();
    }

    int size() {
        return members.stream().mapToInt(Neighbour::size).sum();
    }

    private static boolean canJoin(Neighbour self, Neighbour other) {
        return other.mergeable()
                && other.state() == self.state()
                && other.senderId() == self.senderId()
                && other.terms().equals(self.terms());
    }

    /** A bare wake-up of a higher priority starts ahead of older ones, so {@code self} may lie past the limit. */
    private static List<Neighbour> fitting(Neighbour self, List<Neighbour> joinable, int limit) {
        Set<Neighbour> taken = new HashSet<>(Set.of(self));
        int size = self.size();
        for (Neighbour other : joinable) {
            if (!other.equals(self)) {
                size += other.size();
                if (taken.size() == limit || size > MAX_SIZE) {
                    break;
                }
                taken.add(other);
            }
        }
        return joinable.stream().filter(taken::contains).toList();
    }
}
