package dev.rouse.codingcli;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * What a coding CLI used. A figure that it does not report is null.
 *
 * @param inputTokens all that the model read, from its cache or not
 * @param outputTokens all that it wrote, its reasoning included
 */
public record Usage(
        @Nullable Long inputTokens,
        @Nullable Long outputTokens,
        @Nullable BigDecimal costUsd) {}
