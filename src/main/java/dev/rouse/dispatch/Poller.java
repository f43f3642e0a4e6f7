package dev.rouse.dispatch;

import dev.rouse.agent.Agent;
import dev.rouse.agent.Agents;
import dev.rouse.agent.hold.Probe;
import dev.rouse.delivery.StartingNode;
import dev.rouse.delivery.admission.Admission;
import dev.rouse.delivery.admission.CallPlanner;
import dev.rouse.delivery.queue.CallStarter;
import dev.rouse.delivery.queue.DueDeliveries;
import dev.rouse.delivery.queue.DueDeliveries.Candidate;
import dev.rouse.delivery.queue.Events;
import dev.rouse.delivery.queue.PlannedCall;
import dev.rouse.delivery.queue.QueueBookmarks;
import dev.rouse.delivery.queue.StartedCall;
import dev.rouse.json.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import org.springframework.stereotype.Component;

/** Starts waiting deliveries from the retry table: retries, delayed ones and backlog. */
@Component
class Poller {

    private static final Duration BETWEEN_REMINDERS = Duration.ofSeconds(10);
    private static final int MAX_ROWS = 5_000;

    private record Poll(AgentQueue queue, Agent agent, Admission admission, int rows) {}

    // Queues whose last poll found mostly deliveries that wait for their thread. The next one reads further.
    private final Set<AgentQueue> congested = Collections.newSetFromMap(new WeakHashMap<>());
    private final DueDeliveries due;
    private final QueueBookmarks bookmarks;
    private final CallPlanner planner;
    private final CallStarter starter;
    private final AgentQueues queues;
    private final Slots slots;
    private final Launcher launcher;
    private final Agents agents;
    private final Events events;

    Poller(
            DueDeliveries due,
            QueueBookmarks bookmarks,
            CallPlanner planner,
            CallStarter starter,
            AgentQueues queues,
            Slots slots,
            Launcher launcher,
            Agents agents,
            Events events) {
        this.due = due;
        this.bookmarks = bookmarks;
        this.planner = planner;
        this.starter = starter;
        this.queues = queues;
        this.slots = slots;
        this.launcher = launcher;
        this.agents = agents;
        this.events = events;
    }

    /** Also sets each queue's timer, for when time alone will give it something to start. */
    List<StartedCall> startDue(List<AgentQueue> dirty, StartingNode node, Instant now) {
        List<AgentQueue> owned =
                dirty.stream().filter(queue -> queue.isOwnedBy(node)).toList();
        List<Poll> polls = new ArrayList<>();
        int rows = 0;
        for (AgentQueue queue : owned) {
            queue.beforePoll(now);
            if (rows < MAX_ROWS && !queue.nextPoll().isAfter(now)) {
                Agent agent = agents.get(queue.agentId);
                queue.loadRateWindow(agent, events::latestStarts);
                Admission admission = slots.admission(queue, agent, node, now);
                if (admission.slots() > 0) {
                    int further = congested.remove(queue) ? Admission.MAX_AT_ONCE : 0;
                    polls.add(new Poll(queue, agent, admission, admission.lookAhead() + further));
                    rows += admission.lookAhead();
                }
            }
        }
        List<StartedCall> started = polls.isEmpty() ? List.of() : start(polls, node, now);
        owned.forEach(queue -> queues.markDirtyAt(queue, nextStart(queue, node, now)));
        return started;
    }

    private List<StartedCall> start(List<Poll> polls, StartingNode node, Instant now) {
        Map<Integer, List<Candidate>> candidates = read(polls, now);
        List<PlannedCall> calls = new ArrayList<>();
        List<Candidate> followers = new ArrayList<>();
        Map<AgentQueue, Instant> nextDue = new HashMap<>();
        List<StartedCall> started;
        try (var reservations = new Reservations(slots, launcher)) {
            for (Poll poll : polls) {
                AgentQueue queue = poll.queue();
                Admission.Selection selection = poll.admission()
                        .select(
                                candidates.getOrDefault(queue.agentId, List.of()),
                                poll.rows(),
                                next -> queue.waitIfBusyWith(next.id(), next.threadKey()));
                CallPlanner.Plan plan =
                        planner.plan(poll.agent(), poll.admission().via(), selection, now);
                List<PlannedCall> reserved = plan.calls().stream()
                        .takeWhile(call -> reservations.add(slots.reserve(queue, call, node, now)))
                        .toList();
                if (reserved.size() < plan.calls().size()) {
                    slots.waitForMemory(queue, now);
                } else {
                    Instant dueAt = poll.admission().probe() == null
                            ? Times.earlier(selection.nextDue(), bookmarks.nextFullRead(queue.agentId))
                            : selection.nextDue();
                    nextDue.put(queue, plan.postponed() ? Instant.EPOCH : BatchingPolicy.nextPoll(dueAt, now));
                }
                if (reserved.size() < poll.admission().slots()
                        && selection.nextDue().equals(Instant.EPOCH)) {
                    congested.add(queue);
                }
                calls.addAll(reserved);
                followers.addAll(selection.followers());
            }
            due.setBehind(followers);
            started = starter.start(calls, node);
            started.forEach(reservations::launch);
            if (started.size() < calls.size()) {
                // The rest of a merged call is still due if one of its deliveries has just ended.
                nextDue.replaceAll((queue, dueAt) -> Instant.EPOCH);
            }
        }
        nextDue.forEach((queue, dueAt) -> queue.afterPoll(dueAt, now));
        return started;
    }

    private Map<Integer, List<Candidate>> read(List<Poll> polls, Instant now) {
        Map<Integer, List<Candidate>> candidates = new HashMap<>();
        Map<Integer, Integer> notHeld = new HashMap<>();
        for (Poll poll : polls) {
            Probe probe = poll.admission().probe();
            if (probe == null) {
                notHeld.put(poll.agent().id(), poll.rows());
            } else {
                candidates.put(
                        poll.agent().id(), due.probeCandidates(poll.agent().id(), probe, poll.rows()));
                // Its deliveries are due and yet may not start, which WorkScan would report every second.
                poll.queue().remindAfter(now.plus(BETWEEN_REMINDERS));
            }
        }
        candidates.putAll(bookmarks.read(notHeld, now));
        return candidates;
    }

    private Instant nextStart(AgentQueue queue, StartingNode node, Instant now) {
        Instant poll = queue.nextPoll();
        return poll.isAfter(now)
                ? poll
                : slots.admission(queue, agents.get(queue.agentId), node, now).opensAt();
    }
}
