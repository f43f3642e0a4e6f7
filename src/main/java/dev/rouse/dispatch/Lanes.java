package dev.rouse.dispatch;

import static java.util.Objects.requireNonNull;

import dev.rouse.api.Times;
import dev.rouse.database.Commits;
import dev.rouse.delivery.Settlement;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;

/** This node's lanes, and which of them need a look. Other threads reach them only through {@link #expectWork}. */
@Component
class Lanes {

    private final Map<Integer, Lane> byAgent = new HashMap<>();
    private final Set<Lane> stirred = new LinkedHashSet<>();
    private final NavigableSet<Lane> alarms = new TreeSet<>(
            Comparator.<Lane, Instant>comparing(lane -> lane.alarm).thenComparingInt(lane -> lane.agentId));
    private final Map<Integer, Instant> announced = new ConcurrentHashMap<>();
    private final Membership membership;
    private final Bell bell;

    Lanes(Membership membership, Bell bell) {
        this.bell = bell;
        this.membership = membership;
    }

    void expectWork(int agentId, Instant dueAt) {
        announced.merge(agentId, dueAt, Times::earlier);
        bell.ring();
    }

    @EventListener
    void expectRetries(Settlement.Settled settled) {
        Commits.afterwards(() -> settled.transitions().forEach(transition -> {
            if (transition.nextAttemptAt() != null) {
                expectWork(transition.delivery().recipientId(), transition.nextAttemptAt());
            }
        }));
    }

    /** Whether there is word of due work that the agent's lane has not had yet. */
    boolean isAnnounced(int agentId, Instant now) {
        return !announced.getOrDefault(agentId, Instant.MAX).isAfter(now);
    }

    @Nullable
    Lane find(int agentId) {
        return byAgent.get(agentId);
    }

    Lane get(int agentId) {
        return requireNonNull(byAgent.get(agentId));
    }

    Collection<Lane> all() {
        return byAgent.values();
    }

    void stir(Lane lane) {
        stirred.add(lane);
    }

    void setAlarm(Lane lane, Instant at) {
        alarms.remove(lane);
        lane.alarm = at;
        if (!at.equals(Instant.MAX)) {
            alarms.add(lane);
        }
    }

    void drop(Lane lane) {
        setAlarm(lane, Instant.MAX);
        stirred.remove(lane);
        byAgent.remove(lane.agentId);
    }

    /** Up to {@code limit} lanes that need a look, longest waiting first. They stay stirred until {@link #calm}. */
    List<Lane> stirred(Instant now, int limit) {
        for (Integer agentId : List.copyOf(announced.keySet())) {
            Instant dueAt = requireNonNull(announced.remove(agentId));
            if (byAgent.containsKey(agentId) || membership.roster().prefersMeFor(agentId)) {
                Lane lane = byAgent.computeIfAbsent(agentId, Lane::new);
                lane.expectWork(dueAt);
                stir(lane);
            }
        }
        while (!alarms.isEmpty() && !alarms.first().alarm.isAfter(now)) {
            stir(alarms.first());
            setAlarm(alarms.first(), Instant.MAX);
        }
        return stirred.stream().limit(limit).toList();
    }

    void calm(List<Lane> lookedAt) {
        lookedAt.forEach(stirred::remove);
    }

    Instant nextAlarm() {
        if (!stirred.isEmpty()) {
            return Instant.EPOCH;
        }
        return alarms.isEmpty() ? Instant.MAX : alarms.first().alarm;
    }
}
