package dev.rouse.dashboard;

import dev.rouse.dashboard.page.Links;
import dev.rouse.delivery.State;
import dev.rouse.delivery.api.DeliveryFilter;
import dev.rouse.json.EnumNames;
import dev.rouse.json.Json;
import dev.rouse.json.JsonErrors;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.type.TypeReference;

/** A filter on deliveries as forms and links carry it, under the API's names. A field left blank matches anything. */
public final class Search {

    private static final Set<String> FIELDS =
            Set.of("state", "to", "from", "category", "thread_key", "type", "since", "until");

    // A browser's field for a time has no zone, and the form says that it means UTC.
    private static final Pattern WITHOUT_ZONE = Pattern.compile("\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d(:\\d\\d)?");

    private Search() {}

    static DeliveryFilter read(Map<String, String> form) {
        Map<String, String> fields = new HashMap<>(form);
        fields.keySet().retainAll(FIELDS);
        fields.values().removeIf(String::isBlank);
        for (String time : List.of("since", "until")) {
            fields.computeIfPresent(
                    time, (name, typed) -> WITHOUT_ZONE.matcher(typed).matches() ? typed + "Z" : typed);
        }
        return JsonErrors.read(Json.MAPPER.valueToTree(fields), DeliveryFilter.class);
    }

    static DeliveryFilter read(Map<String, String> form, State state) {
        Map<String, String> fields = new HashMap<>(form);
        fields.put("state", EnumNames.of(state));
        return read(fields);
    }

    /** As a browser's field for a time takes it. */
    public static @Nullable String inField(@Nullable Instant time) {
        return time == null
                ? null
                : LocalDateTime.ofInstant(time.truncatedTo(ChronoUnit.SECONDS), ZoneOffset.UTC)
                        .toString();
    }

    /** The list at this path under this filter. */
    static String link(String path, DeliveryFilter filter) {
        return Links.to(
                path,
                fields(filter).entrySet().stream()
                        .flatMap(field -> Stream.of(field.getKey(), field.getValue()))
                        .toArray(String[]::new));
    }

    /** The fields that are set. */
    public static Map<String, String> fields(DeliveryFilter filter) {
        Map<String, String> fields = Json.MAPPER.convertValue(filter, new TypeReference<>() {});
        fields.values().removeIf(Objects::isNull);
        return fields;
    }
}
