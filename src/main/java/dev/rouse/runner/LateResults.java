package dev.rouse.runner;

import dev.rouse.runner.api.RunEnd;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/**
 * Successes that came after Rouse had stopped waiting. Each answers for every trigger of its call, since the deliveries
 * of a merged call are retried one by one.
 */
final class LateResults {

    private static final int MOST_KEPT = 100;

    private record Kept(Set<UUID> unanswered, RunEnd end) {}

    private final Deque<Kept> newestFirst = new ArrayDeque<>();

    synchronized void keep(List<UUID> triggerIds, RunEnd end) {
        newestFirst.addFirst(new Kept(new HashSet<>(triggerIds), end));
        if (newestFirst.size() > MOST_KEPT) {
            newestFirst.removeLast();
        }
    }

    /** The result for the last of these triggers, if all of them have been done. */
    synchronized Optional<RunEnd> take(List<UUID> triggerIds) {
        if (!triggerIds.stream().allMatch(id -> find(id).isPresent())) {
            return Optional.empty();
        }
        Optional<RunEnd> end = find(triggerIds.get(triggerIds.size() - 1));
        newestFirst.forEach(kept -> triggerIds.forEach(kept.unanswered()::remove));
        newestFirst.removeIf(kept -> kept.unanswered().isEmpty());
        return end;
    }

    private Optional<RunEnd> find(UUID triggerId) {
        return newestFirst.stream()
                .filter(kept -> kept.unanswered().contains(triggerId))
                .findFirst()
                .map(Kept::end);
    }
}
