package dev.rouse.codingcli;

import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * What a coding CLI used. A figure that it does not report is null.
 *
 * @param inputTokens all that the model read, from its cache or not
 * @param outputTokens all that it wrote, its reasoning included
 */
public record Usage(
        @Nullable Long inputTokens,
        @Nullable Long outputTokens,
        @Nullable BigDecimal costUsd) {

    static Usage ofTokens(long input, long output) {
        return new Usage(input, output, null);
    }

    /** Null only if both are. */
    public static @Nullable Usage sum(@Nullable Usage one, @Nullable Usage other) {
        if (one == null || other == null) {
            return one == null ? other : one;
        }
        return one.plus(other);
    }

    Usage plus(Usage other) {
        return new Usage(
                combine(inputTokens, other.inputTokens, Long::sum),
                combine(outputTokens, other.outputTokens, Long::sum),
                combine(costUsd, other.costUsd, BigDecimal::add));
    }

    /** Takes from the other the figures that this lacks. */
    Usage or(Usage other) {
        return new Usage(
                inputTokens != null ? inputTokens : other.inputTokens,
                outputTokens != null ? outputTokens : other.outputTokens,
                costUsd != null ? costUsd : other.costUsd);
    }

    /** The sum of the counts at these JSON pointers. */
    static long add(JsonNode counts, String... pointers) {
        return Stream.of(pointers)
                .mapToLong(pointer -> counts.at(pointer).asLong(0))
                .sum();
    }

    /** What these running totals have gained. Totals that fell were counted anew, and are all gain. */
    Usage since(@Nullable Usage earlier) {
        if (earlier == null || isBelow(earlier)) {
            return this;
        }
        return new Usage(
                inputTokens == null ? null : inputTokens - requireNonNullElse(earlier.inputTokens, 0L),
                outputTokens == null ? null : outputTokens - requireNonNullElse(earlier.outputTokens, 0L),
                costUsd == null
                        ? null
                        : costUsd.subtract(requireNonNullElse(earlier.costUsd, BigDecimal.ZERO))
                                .max(BigDecimal.ZERO));
    }

    boolean isBelow(Usage other) {
        return fell(other.inputTokens, inputTokens) || fell(other.outputTokens, outputTokens);
    }

    /** CLIs add up floating-point numbers, whose last digits are noise. */
    static @Nullable BigDecimal cost(JsonNode dollars) {
        return dollars.isNumber() ? dollars.decimalValue().setScale(9, RoundingMode.HALF_UP) : null;
    }

    private static boolean fell(@Nullable Long from, @Nullable Long to) {
        return from != null && to != null && to < from;
    }

    private static <T> @Nullable T combine(@Nullable T one, @Nullable T other, BinaryOperator<T> both) {
        return one == null ? other : other == null ? one : both.apply(one, other);
    }
}
