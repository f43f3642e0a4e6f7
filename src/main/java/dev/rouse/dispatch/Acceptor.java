package dev.rouse.dispatch;

import dev.rouse.agent.Agent;
import dev.rouse.agent.hold.Via;
import dev.rouse.cluster.Membership;
import dev.rouse.concurrent.MonotonicClock;
import dev.rouse.database.AfterCommit;
import dev.rouse.database.DatabaseClock;
import dev.rouse.database.RetryingTransactions;
import dev.rouse.delivery.NewDelivery;
import dev.rouse.delivery.OpenDelivery;
import dev.rouse.delivery.StartingNode;
import dev.rouse.delivery.State;
import dev.rouse.delivery.Trigger;
import dev.rouse.delivery.queue.PlannedCall;
import dev.rouse.delivery.queue.StalePlanException;
import dev.rouse.delivery.queue.StartedCall;
import dev.rouse.delivery.queue.TriggerWriter;
import dev.rouse.web.LoadShedding;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Collectors;
import org.springframework.stereotype.Component;

/**
 * The one way in for new triggers, whether single, in a batch or from a workflow. A delivery is stored as running, and
 * sent right after the commit, where its agent has a free slot and nothing waits ahead of it. Any other is queued.
 */
@Component
public class Acceptor {

    private final Lock turn = new ReentrantLock(true);
    private final TriggerWriter writer;
    private final AgentQueues queues;
    private final Slots slots;
    private final Launcher launcher;
    private final LaunchQueue launches;
    private final Ownership ownership;
    private final Membership membership;
    private final BatchingPolicy batching;
    private final LoadShedding shedding;
    private final RetryingTransactions transactions;
    private final Recorder recorder;
    private final DatabaseClock clock;
    private final MonotonicClock monotonic;

    Acceptor(
            TriggerWriter writer,
            AgentQueues queues,
            Slots slots,
            Launcher launcher,
            LaunchQueue launches,
            Ownership ownership,
            Membership membership,
            BatchingPolicy batching,
            LoadShedding shedding,
            RetryingTransactions transactions,
            Recorder recorder,
            DatabaseClock clock,
            MonotonicClock monotonic) {
        this.writer = writer;
        this.queues = queues;
        this.slots = slots;
        this.launcher = launcher;
        this.launches = launches;
        this.ownership = ownership;
        this.membership = membership;
        this.batching = batching;
        this.shedding = shedding;
        this.transactions = transactions;
        this.recorder = recorder;
        this.clock = clock;
        this.monotonic = monotonic;
    }

    public void refuseIfOverloaded() {
        if (membership.isCutOff()) {
            throw membership.databaseProblem();
        }
        shedding.refuseIfOverloaded();
    }

    /**
     * Stores all or nothing, within the caller's transaction if there is one. After a {@link StalePlanException} the
     * caller looks the recipients up again.
     *
     * @return the deliveries by trigger id. A trigger that was there already has no entry
     */
    public Map<UUID, List<NewDelivery>> accept(List<Submission> submissions) {
        refuseIfOverloaded();
        long since = monotonic.nanos();
        Batch batch;
        // Batches that waited side by side would each get some of the slots that all of them waited for.
        turn.lock();
        try {
            for (batch = new Batch(); batch.shouldDefer(submissions, since); batch = new Batch()) {
                recorder.hurry();
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1));
            }
            submissions.forEach(batch::add);
        } finally {
            turn.unlock();
        }
        return batch.store();
    }

    Batch newBatch() {
        return new Batch();
    }

    /** The triggers of one statement. Adding one reserves slots, so a batch that was added to must be stored. */
    final class Batch {

        private record Conversation(int agentId, String threadKey) {}

        private record Revision(int agentId, long revision) {}

        private final StartingNode node = membership.startingNode();
        private final Instant now = clock.instant();
        private final Reservations reservations = new Reservations(slots, launcher);
        private final List<Trigger> triggers = new ArrayList<>();
        private final List<NewDelivery> deliveries = new ArrayList<>();
        private final Map<Revision, Agent> plannedOn = new HashMap<>();
        // Nothing may pass an earlier delivery of this batch, even if a slot comes free in between.
        private final Set<AgentQueue> full = new HashSet<>();
        // Found to lack a slot once, which spares asking again for each of a flood's triggers.
        private final Set<AgentQueue> awaited = new HashSet<>();
        private final Set<Conversation> conversations = new HashSet<>();
        private int bytes;

        void add(Submission submission) {
            triggers.add(submission.trigger());
            bytes += submission.trigger().size();
            for (Agent recipient : submission.recipients()) {
                NewDelivery delivery = writer.address(submission.trigger(), recipient);
                if (submission.isBroadcast()) {
                    // Left to the poller, so that no subscriber's change has the whole statement planned again.
                    Optional.ofNullable(queues.find(recipient.id())).ifPresent(full::add);
                    deliveries.add(delivery);
                } else {
                    plannedOn.putIfAbsent(new Revision(recipient.id(), recipient.revision()), recipient);
                    deliveries.add(reserve(delivery) ? delivery.as(State.RUNNING) : delivery);
                }
            }
        }

        /** Whether a recipient cannot start its share of these now, but will be able to in a moment. */
        boolean shouldDefer(List<Submission> submissions, long since) {
            Map<AgentQueue, Integer> wanted = new HashMap<>();
            boolean slotComing = false;
            for (Submission submission : submissions) {
                if (!batching.mayDefer(submission.trigger(), since)) {
                    return false;
                }
                for (Agent recipient : submission.recipients()) {
                    AgentQueue queue = queues.find(recipient.id());
                    if (queue != null
                            && !mayHaveUnheardWork(recipient)
                            && (awaited.contains(queue) || batching.freesSlotSoon(queue, now))) {
                        int count = wanted.merge(queue, 1, Integer::sum);
                        if (count > recipient.concurrency()) {
                            return false;
                        }
                        slotComing = slotComing
                                || lacksSlots(queue, recipient, count)
                                || isThreadTaken(queue, submission.trigger());
                    }
                }
            }
            return slotComing;
        }

        boolean isFull() {
            return BatchingPolicy.isFull(deliveries.size(), bytes);
        }

        Map<UUID, List<NewDelivery>> store() {
            StartingNode starter = reservations.isEmpty() ? StartingNode.NOBODY : node;
            TriggerWriter.Stored stored;
            try {
                // A replay after a lost reply finds its own rows as repeats, and the reconciler gives their attempts
                // back.
                stored = transactions.retry(() -> writer.write(triggers, deliveries, starter, plannedOn.values()));
            } catch (RuntimeException | Error e) {
                reservations.close();
                ownership.dropIfTakenOver(e);
                throw e;
            }
            if (!reservations.isEmpty()) {
                AfterCommit.run(() -> launches.run(() -> launch(stored)), reservations::close);
            }
            return stored.deliveries().stream()
                    .collect(
                            Collectors.groupingBy(delivery -> delivery.trigger().id()));
        }

        private void launch(TriggerWriter.Stored stored) {
            try (reservations) {
                for (NewDelivery delivery : stored.deliveries()) {
                    if (delivery.state() == State.RUNNING) {
                        reservations.launch(new StartedCall(
                                OpenDelivery.started(delivery, node, stored.at()), delivery.trigger(), List.of()));
                    }
                }
            }
        }

        private boolean reserve(NewDelivery delivery) {
            Agent agent = delivery.recipient();
            Trigger trigger = delivery.trigger();
            AgentQueue queue = queues.find(agent.id());
            if (queue == null || delivery.state() != State.QUEUED || delivery.isDelayed()) {
                return false;
            }
            String threadKey = trigger.message().threadKey();
            boolean threadTaken = isThreadTaken(queue, trigger);
            if (threadKey != null) {
                conversations.add(new Conversation(agent.id(), threadKey));
            }
            if (threadTaken) {
                return false;
            }
            // The poller chooses what probes a held agent, what goes by its fallback, and what is merged.
            var call = new PlannedCall(delivery.id(), List.of(), agent, Via.TRANSPORT, threadKey, trigger.size());
            boolean reserved = !hasWorkAhead(queue, agent)
                    && !mayHaveUnheardWork(agent)
                    && !agent.hold().first().isHolding(now)
                    && agent.merge(Via.TRANSPORT) == null
                    && reservations.add(slots.reserve(queue, call, node, now));
            if (!reserved) {
                full.add(queue);
            }
            return reserved;
        }

        private boolean lacksSlots(AgentQueue queue, Agent agent, int count) {
            if (!awaited.contains(queue)
                    && (hasWorkAhead(queue, agent)
                            || slots.admission(queue, agent, node, now).slots() < count)) {
                awaited.add(queue);
            }
            return awaited.contains(queue);
        }

        private boolean hasWorkAhead(AgentQueue queue, Agent agent) {
            return full.contains(queue)
                    || (!queue.nextDue().isAfter(now) && !batching.mayPassDueWork(queue, agent, now));
        }

        /** Another node's signal takes a moment, in which a newer trigger would take the turn of an older one. */
        private boolean mayHaveUnheardWork(Agent agent) {
            return agent.takesTurns() && membership.view().nodes().size() > 1;
        }

        private boolean isThreadTaken(AgentQueue queue, Trigger trigger) {
            String threadKey = trigger.message().threadKey();
            return threadKey != null
                    && (conversations.contains(new Conversation(queue.agentId, threadKey))
                            || queue.isBusyWith(trigger.id(), threadKey));
        }
    }
}
