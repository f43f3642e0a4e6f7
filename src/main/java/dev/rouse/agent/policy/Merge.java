package dev.rouse.agent.policy;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** How waiting messages go out as one call. */
public record Merge(
        @Nullable Integer max,
        @Nullable Duration quiet,
        @Nullable Duration maxWait) {}
