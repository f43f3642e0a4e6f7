package dev.rouse.dispatch;

import dev.rouse.agent.Agent;
import dev.rouse.agent.hold.Via;
import dev.rouse.concurrent.MemoryBudget;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A delivery's share of its agent's concurrency and of this node's memory, and its turn in its thread. It is reserved
 * before the start is committed, and released after the outcome is.
 */
record Slot(
        AgentQueue queue,
        Agent agent,
        Via via,
        UUID deliveryId,
        @Nullable String threadKey,
        MemoryBudget.Lease memory) {}
