package dev.rouse.dispatch;

import dev.rouse.access.Caller;
import dev.rouse.agent.Agent;
import dev.rouse.agent.DeclaredAgents;
import dev.rouse.agent.Transport;
import dev.rouse.agent.hold.Via;
import dev.rouse.cluster.Membership;
import dev.rouse.concurrent.MemoryBudget;
import dev.rouse.database.DatabaseClock;
import dev.rouse.delivery.StartingNode;
import dev.rouse.delivery.admission.Admission;
import dev.rouse.delivery.queue.PlannedCall;
import dev.rouse.transport.HttpTransport;
import java.time.Instant;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Admits starts on this node. Intake and the poller both reserve here, so they cannot take the same slot. */
@Component
class Slots {

    private static final long PROCESS_BYTES = 64 * 1024;
    // A message is held as text and as the bytes being sent.
    private static final int COPIES = 3;
    // Large messages stop being started first, and leave room for the small ones of other agents.
    private static final int HEADROOM = 4;

    private final MemoryBudget budget;
    private final AgentQueues queues;
    private final DeclaredAgents declaredAgents;
    private final Membership membership;
    private final BatchingPolicy batching;
    private final DatabaseClock clock;

    Slots(
            MemoryBudget budget,
            AgentQueues queues,
            DeclaredAgents declaredAgents,
            Membership membership,
            BatchingPolicy batching,
            DatabaseClock clock) {
        this.budget = budget;
        this.queues = queues;
        this.declaredAgents = declaredAgents;
        this.membership = membership;
        this.batching = batching;
        this.clock = clock;
    }

    Admission admission(AgentQueue queue, Agent agent, StartingNode node, Instant now) {
        Admission admission = queue.admission(agent, node, batching.isUnderLoad(), now);
        return canReach(agent, admission.via()) ? admission : Admission.CLOSED;
    }

    /** Null if the delivery may not start now. */
    @Nullable
    Slot reserve(AgentQueue queue, PlannedCall call, StartingNode node, Instant now) {
        Agent agent = call.agent();
        var slot =
                new Slot(queue, agent, call.via(), call.id(), call.threadKey(), budget.lease(MemoryBudget.Use.CALLS));
        long bytes = (long) COPIES * call.size()
                + (agent.transport(call.via()) instanceof Transport.Http http
                        ? HttpTransport.connectionMemory(http)
                        : PROCESS_BYTES);
        if (canReach(agent, call.via())
                && reserveMemory(slot.memory(), bytes, queue)
                && queue.reserve(slot, node, batching.isUnderLoad(), now)) {
            return slot;
        }
        slot.memory().close();
        return null;
    }

    void release(Slot slot) {
        release(slot, null);
    }

    void release(Slot slot, Caller.@Nullable AttemptId stillRunning) {
        // Before the slot is free, or this agent's next attempt would take the overdraft ahead of all who wait.
        if (slot.memory().isOverdrawn()) {
            waitForMemory(slot.queue(), clock.instant());
        }
        slot.queue().release(slot, stillRunning);
        slot.memory().close();
        // Not earlier: the dispatcher has set no timer for work that fell due while the slot was taken.
        Instant now = clock.instant();
        // A prompt agent may use the freed memory at once. A slow one waits, so that others get a turn.
        if (slot.queue().isBackingOff(now) && batching.answersPromptly(slot.queue())) {
            slot.queue().backOffUntil(now);
        }
        // The dispatcher cares only if work is due, or if the agent is moving to another node.
        if (!slot.queue().nextDue().isAfter(now)
                || !membership.view().prefersMeFor(slot.agent().id())) {
            queues.markDirty(slot.queue());
        }
    }

    /** The wait is random, so that the same agent is not always the first to ask again. */
    void waitForMemory(AgentQueue queue, Instant now) {
        queue.backOffUntil(now.plusMillis(ThreadLocalRandom.current().nextLong(25, 75)));
    }

    /** Attempts that hang must not take the last memory, or no other agent would be served. */
    private boolean reserveMemory(MemoryBudget.Lease memory, long bytes, AgentQueue queue) {
        if (!queue.holdsMemory()) {
            return memory.tryReserve(bytes, HEADROOM, 1) || memory.tryOverdraw(bytes);
        }
        // Not all of it, since an agent that has been prompt may be about to hang.
        return memory.tryReserve(bytes, HEADROOM, batching.answersPromptly(queue) ? 0.5 : 0);
    }

    private boolean canReach(Agent agent, Via via) {
        boolean served = agent.transport(via) instanceof Transport.Http
                || (agent.transport(via) instanceof Transport.Command
                        && declaredAgents.command(agent.name(), via).isPresent());
        return served && membership.holdsLease() && !membership.isDraining();
    }
}
