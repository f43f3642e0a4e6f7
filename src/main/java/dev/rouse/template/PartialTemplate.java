package dev.rouse.template;

import dev.rouse.json.RawJson;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * JSON that is filled in twice. The first time gives a template again, which keeps the references of the second time and
 * in which no value that was filled in can be taken for one.
 */
public final class PartialTemplate {

    private record Slot(JsonSlices.Span span, Template text) {}

    private final RawJson json;
    private final Predicate<Reference> isFirst;
    private final List<Slot> slots;

    /** @param first the references that are filled in the first time. Checking the others is left to the second */
    public PartialTemplate(RawJson json, Roots first) {
        var any = new Roots(reference -> true, first.examples());
        this.json = json;
        this.isFirst = first.accepts();
        this.slots = stringsWithOpenings(json)
                .map(span -> new Slot(span, Template.ofText(span.of(json).plainText(), any)))
                .toList();
    }

    public Stream<Reference> references() {
        return slots.stream().flatMap(slot -> slot.text().references()).filter(isFirst);
    }

    /** A string that is one reference becomes that value, whatever its type. */
    public RawJson fill(Function<Reference, RawJson> values) {
        return fill(values, value -> true);
    }

    /** A string stays a string, unless it is one reference to a null. */
    public RawJson fillAsText(Function<Reference, RawJson> values) {
        return fill(values, JsonSlices.NULL::equals);
    }

    private RawJson fill(Function<Reference, RawJson> values, Predicate<RawJson> keepsItsType) {
        return replace(
                json,
                slots,
                Slot::span,
                slot -> slot.text()
                        .references()
                        .filter(reference -> slot.text().isOneReference() && isFirst.test(reference))
                        .map(values)
                        .filter(keepsItsType)
                        .map(PartialTemplate::escapeStrings)
                        .findFirst()
                        .orElseGet(() -> RawJson.of(slot.text().fillPartly(isFirst, values))));
    }

    private static RawJson escapeStrings(RawJson value) {
        return replace(
                value,
                stringsWithOpenings(value).toList(),
                span -> span,
                span -> RawJson.of(Template.escape(span.of(value).plainText())));
    }

    private static Stream<JsonSlices.Span> stringsWithOpenings(RawJson json) {
        return json.text().contains("${")
                ? JsonSlices.strings(json).stream()
                        .filter(span -> span.of(json).plainText().contains("${"))
                : Stream.empty();
    }

    private static <T> RawJson replace(
            RawJson json, List<T> places, Function<T, JsonSlices.Span> spanOf, Function<T, RawJson> replacement) {
        var result = new StringBuilder();
        int reached = 0;
        for (T place : places) {
            JsonSlices.Span span = spanOf.apply(place);
            result.append(json.text(), reached, span.start())
                    .append(replacement.apply(place).text());
            Template.checkSize(result.length());
            reached = span.end();
        }
        return new RawJson(
                result.append(json.text(), reached, json.text().length()).toString());
    }
}
