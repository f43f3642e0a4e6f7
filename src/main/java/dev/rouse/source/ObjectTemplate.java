package dev.rouse.source;

import static java.util.Objects.requireNonNull;

import dev.rouse.json.Json;
import dev.rouse.json.RawJson;
import dev.rouse.problem.Problem;
import dev.rouse.template.JsonSlices;
import dev.rouse.template.PartialTemplate;
import dev.rouse.template.Reference;
import dev.rouse.template.Roots;
import dev.rouse.template.Template;
import dev.rouse.template.TemplateFields;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.type.TypeReference;

/** One object of a request's body as a template: a trigger, a workflow or one of its tasks. */
final class ObjectTemplate {

    /** What stands for a reference while a template is checked. It is a valid name, label and topic. */
    static final String SAMPLE_TEXT = "sample.value";

    private static final TypeReference<LinkedHashMap<String, RawJson>> FIELDS = new TypeReference<>() {};

    /** A reference to a list or an object gives its JSON as text here, where elsewhere it keeps its type. */
    private static final Set<String> TEXTS =
            Set.of("source_id", "name", "type", "topic", "thread_key", "subject", "content", "agent");

    /** A null within these reads as nothing. */
    private static final Set<String> PROSE = Set.of("subject", "content");

    /** The fields that cannot be checked with a sample text. Other typed fields are left out of a check. */
    private static final Map<String, RawJson> SAMPLES = Map.of(
            "to", RawJson.of(SAMPLE_TEXT),
            "for_each", new RawJson("[]"),
            "wait", RawJson.of("1s"),
            "until", RawJson.of(Instant.EPOCH));

    /** The plan's shape cannot come from outside. A check sees these as they were written, and refuses them. */
    private static final Set<String> FIXED = Set.of("id", "depends_on", "tasks");

    private final Map<String, Function<Function<Reference, RawJson>, RawJson>> fillers = new LinkedHashMap<>();
    private final Map<String, RawJson> constants;
    private final Set<String> checkedFilled = new HashSet<>();
    private final List<Reference> references = new ArrayList<>();

    /** @param filledAgain the fields in which a workflow will fill in references of its own */
    ObjectTemplate(RawJson object, Roots roots, Set<String> filledAgain) {
        if (!object.text().startsWith("{")) {
            throw Problem.invalid("must be an object");
        }
        constants = Json.MAPPER.readValue(object.text(), FIELDS);
        constants.forEach((field, value) -> {
            if (value != null && value.text().contains("${") && !FIXED.contains(field)) {
                if (filledAgain.contains(field)) {
                    addPartial(field, value, roots);
                } else {
                    add(field, value, new TemplateFields(roots));
                }
            }
        });
    }

    /** The field as it was written. */
    @Nullable
    RawJson stated(String field) {
        return constants.get(field);
    }

    List<Reference> references() {
        return references;
    }

    /** One field, or a JSON null if it has no reference. */
    RawJson fill(String field, Function<Reference, RawJson> values) {
        return fillers.getOrDefault(field, unused -> JsonSlices.NULL).apply(values);
    }

    Map<String, RawJson> fill(Function<Reference, RawJson> values) {
        Map<String, RawJson> filled = new LinkedHashMap<>(constants);
        long size = 0;
        for (var filler : fillers.entrySet()) {
            RawJson value = at(filler.getKey(), () -> filler.getValue().apply(values));
            size += value.text().length();
            Template.checkSize(size);
            filled.put(filler.getKey(), value);
        }
        return filled;
    }

    /** The object with a valid stand-in for whatever is not known yet. */
    Map<String, RawJson> sample() {
        Map<String, RawJson> sample = new LinkedHashMap<>(constants);
        fillers.forEach((field, filler) -> {
            RawJson standIn = SAMPLES.getOrDefault(field, RawJson.of(SAMPLE_TEXT));
            sample.put(
                    field,
                    checkedFilled.contains(field)
                            ? filler.apply(reference -> standIn)
                            : SAMPLES.getOrDefault(field, JsonSlices.NULL));
        });
        return sample;
    }

    static <T> T at(String place, Supplier<T> step) {
        try {
            return step.get();
        } catch (Problem problem) {
            throw problem.in(place);
        }
    }

    private void add(String field, RawJson value, TemplateFields fields) {
        boolean isText = TEXTS.contains(field) && value.text().startsWith("\"");
        Template template = isText ? requireNonNull(fields.text(field, value.plainText())) : fields.json(field, value);
        Template asText = PROSE.contains(field) ? template.withNullAsEmpty() : template;
        template.references().forEach(references::add);
        fillers.put(
                field,
                values -> isText && !template.isNull(values)
                        ? RawJson.of(asText.fill(values))
                        : template.fillJson(values));
        if (isText || field.equals("to")) {
            checkedFilled.add(field);
        }
    }

    private void addPartial(String field, RawJson value, Roots roots) {
        var template = at(field, () -> new PartialTemplate(value, roots));
        template.references().forEach(references::add);
        fillers.put(field, TEXTS.contains(field) ? template::fillAsText : template::fill);
        checkedFilled.add(field);
    }
}
