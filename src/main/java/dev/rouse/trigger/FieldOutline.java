package dev.rouse.trigger;

import dev.rouse.agent.policy.Topics;
import dev.rouse.json.Checks;
import dev.rouse.json.JsonErrors;
import java.lang.reflect.RecordComponent;
import java.time.Duration;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * As much of a {@link TriggerRequest}'s field as {@code rouse_send} checks in the call. It lets through all that intake
 * accepts, and intake has the last word.
 *
 * @param pattern PostgreSQL's, for the text of the value; null where the field takes an object or a list
 */
record FieldOutline(
        String name, @Nullable String pattern, @Nullable String expected) {

    private static final Set<String> LABELS = Set.of("source_id", "type", "thread_key");

    static FieldOutline of(RecordComponent field) {
        String name = field.getName().replaceAll("[A-Z]", "_$0").toLowerCase(Locale.ROOT);
        Class<?> type = field.getType();
        if (LABELS.contains(name)) {
            return new FieldOutline(
                    name,
                    "^[^\\u0001-\\u001f]{1,%d}$".formatted(Checks.LABEL_LENGTH),
                    "1 to %d characters, none of them a control character".formatted(Checks.LABEL_LENGTH));
        }
        if (name.equals("topic")) {
            return new FieldOutline(name, "^" + Topics.TOPIC + "$", Topics.CHARACTERS);
        }
        if (type == Duration.class) {
            return new FieldOutline(name, "(?i)[smhd]\\s*$", "a duration with a unit, such as \"30s\"");
        }
        if (type.isEnum()) {
            String words =
                    Stream.of(type.getEnumConstants()).map(String::valueOf).collect(Collectors.joining("|"));
            return new FieldOutline(name, "(?i)^\\s*(" + words + ")\\s*$", JsonErrors.expectation(type));
        }
        return type == String.class || type == Boolean.class
                ? new FieldOutline(name, "", JsonErrors.expectation(type))
                : new FieldOutline(name, null, null);
    }
}
