package dev.rouse.schedule;

import static java.util.Objects.requireNonNull;

import dev.rouse.json.RawJson;
import dev.rouse.template.Reference;
import dev.rouse.template.Roots;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** What a schedule's template may refer to: its tick in UTC, and the same moment and its date in the schedule's zone. */
final class TickReferences {

    private static final Map<List<String>, DateTimeFormatter> FORMATS = Map.of(
            List.of(), DateTimeFormatter.ISO_INSTANT,
            List.of("local"), DateTimeFormatter.ISO_OFFSET_DATE_TIME,
            List.of("date"), DateTimeFormatter.ISO_LOCAL_DATE);

    static final Roots ROOTS = new Roots(
            reference -> reference.root().equals("tick") && FORMATS.containsKey(reference.path()),
            "${tick}, ${tick.local} or ${tick.date}");

    private TickReferences() {}

    static Function<Reference, RawJson> valuesOf(Instant tick, ZoneId zone) {
        return reference ->
                RawJson.of(requireNonNull(FORMATS.get(reference.path())).format(tick.atZone(zone)));
    }
}
