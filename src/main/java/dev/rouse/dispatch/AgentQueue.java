package dev.rouse.dispatch;

import dev.rouse.access.Caller;
import dev.rouse.agent.Agent;
import dev.rouse.agent.hold.Via;
import dev.rouse.delivery.StartingNode;
import dev.rouse.delivery.admission.Admission;
import dev.rouse.delivery.admission.RateWindow;
import dev.rouse.delivery.admission.UnderWay;
import dev.rouse.json.Times;
import java.time.Instant;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What this node knows of one agent's queue: whether it owns it, when work is next due, and which slots are taken. All
 * of it can be read back from the tables. No method waits for the database.
 */
final class AgentQueue {

    final int agentId;

    private final Set<UUID> reserved = new HashSet<>();
    // Oldest first.
    private final Map<UUID, RunningAttempt> running = new LinkedHashMap<>();
    private final Set<UUID> freedEarly = new HashSet<>();
    // Attempts that have left this node, and keep their slots until they report by token.
    private final Set<Caller.AttemptId> detached = new HashSet<>();
    // Async deliveries whose start may have been committed, but was not sent, each with the time of that.
    private final Map<UUID, Instant> unsent = new HashMap<>();
    private final Set<String> threads = new HashSet<>();
    private final Map<Via, Instant> lastStarts = new EnumMap<>(Via.class);
    private RateWindow window = new RateWindow(null, List.of());
    private @Nullable UUID owner;
    // Kept apart, so that a poll's result cannot overwrite work that was announced while the poll ran.
    private Instant polledDue = Instant.EPOCH;
    private Instant announcedDue = Instant.MAX;
    private Instant dueSince = Instant.MAX;

    private boolean pollOnRelease;
    private volatile Instant remindAfter = Instant.EPOCH;
    private volatile Instant backOffUntil = Instant.EPOCH;
    private volatile Instant usedAt = Instant.EPOCH;
    private volatile long lastAttemptNanos = Long.MAX_VALUE;

    AgentQueue(int agentId) {
        this.agentId = agentId;
    }

    synchronized boolean isOwnedBy(StartingNode node) {
        return owner != null && owner.equals(node.nodeId());
    }

    synchronized void own(StartingNode node, Instant now) {
        owner = node.nodeId();
        polledDue = Instant.EPOCH;
        window = new RateWindow(null, List.of());
        usedAt = now;
    }

    synchronized void disown() {
        owner = null;
    }

    /** An agent changes hands only while none of its attempts runs here. */
    synchronized boolean disownIfEmpty() {
        boolean empty = reserved.isEmpty() && running.isEmpty();
        owner = empty ? null : owner;
        return empty;
    }

    /** No waiting delivery is due before this. */
    synchronized Instant nextDue() {
        return Times.earlier(polledDue, announcedDue);
    }

    Instant nextPoll() {
        return Times.later(nextDue(), backOffUntil);
    }

    synchronized boolean wasDueBefore(Instant time) {
        return dueSince.isBefore(time);
    }

    synchronized void expectWork(Instant dueAt) {
        announcedDue = Times.earlier(announcedDue, dueAt);
    }

    /** Takes in what was announced, ahead of a poll. */
    synchronized void beforePoll(Instant now) {
        afterPoll(nextDue(), now);
        announcedDue = Instant.MAX;
    }

    synchronized void afterPoll(Instant nextDue, Instant now) {
        polledDue = nextDue;
        dueSince = nextDue.isAfter(now) ? Instant.MAX : Times.earlier(dueSince, now);
    }

    Instant remindAfter() {
        return remindAfter;
    }

    void remindAfter(Instant time) {
        remindAfter = time;
    }

    boolean isBackingOff(Instant now) {
        return backOffUntil.isAfter(now);
    }

    void backOffUntil(Instant time) {
        backOffUntil = time;
    }

    /** The earlier starts are read only when the agent's rate limit is new to this node, and outside the lock. */
    void loadRateWindow(Agent agent, Function<Agent, List<Instant>> latestStarts) {
        if (!knowsRateOf(agent)) {
            var loaded = new RateWindow(agent.spec().rateLimit(), latestStarts.apply(agent));
            synchronized (this) {
                window = loaded;
            }
        }
    }

    synchronized Admission admission(Agent agent, StartingNode node, boolean underLoad, Instant now) {
        int taken = running.size() + detached.size() - (underLoad ? freedEarly.size() : 0);
        return isOwnedBy(node) && knowsRateOf(agent)
                ? Admission.of(agent, new UnderWay(taken, reserved.size(), lastStarts), window, now)
                : Admission.CLOSED;
    }

    /** Whether the delivery itself, or another of its thread, still has a slot. */
    synchronized boolean isBusyWith(UUID deliveryId, @Nullable String threadKey) {
        return reserved.contains(deliveryId) || running.containsKey(deliveryId) || threads.contains(threadKey);
    }

    /** Like {@link #isBusyWith}, and if so, the queue is polled again when a slot is released. */
    synchronized boolean waitIfBusyWith(UUID deliveryId, @Nullable String threadKey) {
        boolean busy = isBusyWith(deliveryId, threadKey);
        pollOnRelease |= busy;
        return busy;
    }

    synchronized boolean reserve(Slot slot, StartingNode node, boolean underLoad, Instant now) {
        Admission admission = admission(slot.agent(), node, underLoad, now);
        if (isBusyWith(slot.deliveryId(), slot.threadKey())
                || admission.slots() == 0
                || admission.via() != slot.via()) {
            return false;
        }
        reserved.add(slot.deliveryId());
        Optional.ofNullable(slot.threadKey()).ifPresent(threads::add);
        usedAt = now;
        return true;
    }

    synchronized void launched(RunningAttempt attempt, Instant now) {
        reserved.remove(attempt.delivery().id());
        running.put(attempt.delivery().id(), attempt);
        window.add(now);
        lastStarts.put(attempt.slot().via(), now);
        unsent.remove(attempt.delivery().id());
    }

    /** The attempt has ended, and its outcome is yet to be written. */
    synchronized void finished(FinishedAttempt finished) {
        lastAttemptNanos = finished.tookNanos();
        if (BatchingPolicy.freesSlotEarly(finished.outcome())) {
            freedEarly.add(finished.attempt().delivery().id());
        }
    }

    /** @param stillRunning the attempt, if it goes on at its recipient */
    synchronized void release(Slot slot, Caller.@Nullable AttemptId stillRunning) {
        if (reserved.remove(slot.deliveryId()) && slot.agent().heartbeatTimeout(slot.via()) != null) {
            unsent.values().removeIf(usedAt.minus(Reconciler.IN_DOUBT)::isAfter);
            unsent.put(slot.deliveryId(), usedAt);
        }
        running.remove(slot.deliveryId());
        freedEarly.remove(slot.deliveryId());
        threads.remove(slot.threadKey());
        Optional.ofNullable(stillRunning).ifPresent(detached::add);
        announcedDue = pollOnRelease ? Instant.EPOCH : announcedDue;
        pollOnRelease = false;
    }

    /** Returns whether that changed anything. */
    synchronized boolean correctDetached(Collection<Caller.AttemptId> ended, Collection<Caller.AttemptId> found) {
        boolean removed = detached.removeAll(ended);
        return detached.addAll(found) || removed;
    }

    synchronized boolean wasNotSent(UUID deliveryId) {
        return unsent.containsKey(deliveryId);
    }

    synchronized List<RunningAttempt> running() {
        return List.copyOf(running.values());
    }

    synchronized Set<Caller.AttemptId> detached() {
        return Set.copyOf(detached);
    }

    synchronized boolean hasSlotsTaken() {
        return holdsMemory() || !detached.isEmpty();
    }

    synchronized boolean holdsMemory() {
        return !reserved.isEmpty() || !running.isEmpty();
    }

    synchronized boolean runsSinceBefore(long nanos) {
        return !running.isEmpty() && running.values().iterator().next().launchedAt() - nanos < 0;
    }

    Instant usedAt() {
        return usedAt;
    }

    long lastAttemptNanos() {
        return lastAttemptNanos;
    }

    private synchronized boolean knowsRateOf(Agent agent) {
        return window.serves(agent);
    }
}
