package dev.rouse.json;

import dev.rouse.problem.Problem;
import java.time.Duration;
import java.util.Collection;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The checks that request records make on their fields. An absent value passes all but {@link #required}. */
public final class Checks {

    public static final Duration YEAR = Duration.ofDays(365);
    public static final Duration DAY = Duration.ofDays(1);

    public static final int LABEL_LENGTH = 200;
    private static final int SUBJECT_LENGTH = 1_000;

    private Checks() {}

    public static <T> T required(String field, @Nullable T value) {
        if (value == null) {
            throw Problem.invalid(field, "is required");
        }
        return value;
    }

    public static void noNulls(String field, @Nullable Collection<?> values) {
        if (values != null && values.stream().anyMatch(Objects::isNull)) {
            throw Problem.invalid(field, "must not hold null");
        }
    }

    public static void between(String field, @Nullable Integer value, int least, int most) {
        if (value != null && (value < least || value > most)) {
            String reason = "must be from %d to %d, not %d".formatted(least, most, value);
            throw value < least ? Problem.invalid(field, reason) : Problem.overLimit(field, reason);
        }
    }

    public static void atMost(String field, @Nullable Duration value, Duration most) {
        if (value != null && value.compareTo(most) > 0) {
            throw Problem.overLimit(
                    field, "must be at most %s, not %s".formatted(Durations.format(most), Durations.format(value)));
        }
    }

    public static void positive(String field, @Nullable Duration value, Duration most) {
        if (value != null && value.isZero()) {
            throw Problem.invalid(field, "must be longer than zero");
        }
        atMost(field, value, most);
    }

    public static void count(String field, int count, int most, String things) {
        if (count > most) {
            throw Problem.overLimit(field, "has %d %s; the limit is %d".formatted(count, things, most));
        }
    }

    public static void length(String field, @Nullable String value, int most) {
        if (value != null) {
            count(field, value.codePointCount(0, value.length()), most, "characters");
        }
    }

    public static void subject(@Nullable String value) {
        length("subject", value, SUBJECT_LENGTH);
    }

    /** A short name that is used in indexes, logs and environment variables. */
    public static void label(String field, @Nullable String value) {
        if (value == null) {
            return;
        }
        length(field, value, LABEL_LENGTH);
        if (value.isEmpty()) {
            throw Problem.invalid(field, "must not be empty");
        }
        if (value.codePoints()
                .anyMatch(point -> Character.isISOControl(point) || Character.getType(point) == Character.SURROGATE)) {
            throw Problem.invalid(field, "must not hold control characters or half a surrogate pair");
        }
    }
}
