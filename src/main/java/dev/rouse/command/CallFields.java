package dev.rouse.command;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.rouse.json.RawJson;
import dev.rouse.template.CallReferences;
import dev.rouse.template.JsonSlices;
import dev.rouse.template.Template;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The fields of a call, or of a message that was merged into it, as JSON has them. The attempt's token is left out. */
final class CallFields {

    private static final String EARLIER = "earlier";

    private final Map<String, RawJson> fields;

    private CallFields(Map<String, RawJson> fields) {
        this.fields = fields;
    }

    static CallFields of(RawJson call) {
        Map<String, RawJson> fields = JsonSlices.fields(call);
        fields.remove("attempt_token");
        return new CallFields(fields);
    }

    /** Each message as a call of its own, oldest first. */
    List<CallFields> messages() {
        var own = new LinkedHashMap<>(fields);
        List<CallFields> messages = new ArrayList<>();
        for (RawJson earlier : JsonSlices.items(requireNonNullElse(own.remove(EARLIER), new RawJson("[]")))) {
            var merged = new LinkedHashMap<>(own);
            merged.putAll(JsonSlices.fields(earlier));
            messages.add(new CallFields(merged));
        }
        messages.add(new CallFields(own));
        return messages;
    }

    /** A string without its quotes, any other value as JSON, and nothing for null. */
    String text(String field) {
        RawJson value = fields.get(field);
        return value == null || value.equals(JsonSlices.NULL) ? "" : value.plainText();
    }

    @Nullable
    CallFields object(String field) {
        RawJson value = fields.get(field);
        return value != null && value.text().startsWith("{") ? of(value) : null;
    }

    CallFields without(String field) {
        var rest = new LinkedHashMap<>(fields);
        rest.remove(field);
        return new CallFields(rest);
    }

    RawJson json() {
        return RawJson.of(fields);
    }

    /** Fills it once for each message, so that none is lost, unless it takes in the earlier ones itself. */
    String fill(Template template) {
        boolean coversEarlier = template.references()
                .anyMatch(reference ->
                        reference.path().isEmpty() || reference.path().get(0).equals(EARLIER));
        return (coversEarlier ? List.of(this) : messages())
                .stream()
                        .map(call -> template.fill(CallReferences.valuesIn(call.json(), template.references())))
                        .collect(joining("\n\n"));
    }

    String contents() {
        return messages().stream()
                .map(message -> message.text("content"))
                .filter(content -> !content.isEmpty())
                .collect(joining("\n\n"));
    }
}
