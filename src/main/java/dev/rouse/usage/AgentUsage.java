package dev.rouse.usage;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * The sum of what an agent's attempts reported.
 *
 * @param costUsd null if none of them reported a cost
 */
public record AgentUsage(
        long attempts,
        long inputTokens,
        long outputTokens,
        @Nullable BigDecimal costUsd) {}
