package dev.rouse.agent.policy;

import java.math.BigDecimal;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** What an agent may spend within any stretch of {@code per}. */
public record Budget(@Nullable BigDecimal usd, @Nullable Long tokens, Duration per) {}
