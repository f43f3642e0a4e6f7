package dev.rouse.delivery.admission;

import dev.rouse.agent.Agent;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Why a waiting delivery does not start. */
public enum HeldBy {
    PAUSED,
    THROTTLED,
    OUTAGE,
    THREAD,
    /** Its thread has not been silent for the agent's {@code merge.quiet}. */
    MERGE,
    CONCURRENCY,
    RATE_LIMIT,
    /** The agent is manual. */
    ANSWER,
    /** The agent lost its transport after the delivery was accepted. */
    NO_TRANSPORT,
    /** No live node declares the agent's command. */
    NO_NODE;

    public static @Nullable HeldBy holdOf(Agent agent, Instant now) {
        if (agent.spec().awaitsAnswers()) {
            return ANSWER;
        }
        return switch (agent.blockedBy(now)) {
            case PAUSED -> PAUSED;
            case THROTTLED -> THROTTLED;
            case OUTAGE -> OUTAGE;
            case ACTIVE -> agent.hasTransport() ? null : NO_TRANSPORT;
        };
    }
}
