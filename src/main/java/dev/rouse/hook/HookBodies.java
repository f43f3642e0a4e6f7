package dev.rouse.hook;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.rouse.json.Checks;
import dev.rouse.json.Json;
import dev.rouse.json.JsonErrors;
import dev.rouse.json.RawJson;
import dev.rouse.problem.Problem;
import dev.rouse.template.JsonSlices;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;

/** Reads a verified request's body as JSON: a form becomes an object, and other text a string. */
final class HookBodies {

    private static final int MAX_FORM_FIELDS = 1_000;

    private HookBodies() {}

    static RawJson parse(HookRequest request) {
        byte[] body = request.body();
        String type = requireNonNullElse(request.header("Content-Type"), "").toLowerCase(Locale.ROOT);
        if (body.length == 0) {
            return JsonSlices.NULL;
        }
        boolean isForm = type.startsWith("application/x-www-form-urlencoded");
        // Unless it is told otherwise, curl calls any body a form.
        if (type.contains("json") || (looksLikeJson(body) && (isForm || type.isEmpty()))) {
            return json(body);
        }
        if (isForm) {
            return form(new String(body, UTF_8));
        }
        try {
            return looksLikeJson(body) ? json(body) : asText(request);
        } catch (Problem notJson) {
            return asText(request);
        }
    }

    static RawJson asText(HookRequest request) {
        return RawJson.of(new String(request.body(), UTF_8));
    }

    static boolean looksLikeJson(byte[] body) {
        return body.length > 0 && (body[0] == '{' || body[0] == '[');
    }

    /** Those of these top-level fields that the body has, as text. */
    static Map<String, String> texts(RawJson body, String... fields) {
        Map<String, String> texts = new HashMap<>();
        JsonSlices.pick(body, Stream.of(fields).map(List::of).collect(Collectors.toSet()))
                .forEach((path, value) -> {
                    if (!value.equals(JsonSlices.NULL)) {
                        texts.put(path.get(0), value.plainText());
                    }
                });
        return texts;
    }

    private static RawJson json(byte[] bytes) {
        try {
            return requireNonNullElse(Json.MAPPER.readValue(bytes, RawJson.class), JsonSlices.NULL);
        } catch (JacksonException mistake) {
            throw JsonErrors.describe(mistake);
        }
    }

    /** GitHub's forms, and those of Slack's interactions, have one field that holds the JSON. */
    private static RawJson form(String text) {
        String[] pairs = text.split("&", MAX_FORM_FIELDS + 1);
        Checks.count("body", pairs.length, MAX_FORM_FIELDS, "form fields or more");
        Map<String, String> fields = new LinkedHashMap<>();
        for (String pair : pairs) {
            String[] parts = pair.split("=", 2);
            if (!pair.isEmpty()) {
                fields.putIfAbsent(decode(parts[0]), parts.length == 2 ? decode(parts[1]) : "");
            }
        }
        String payload = fields.getOrDefault("payload", "");
        return fields.size() == 1 && payload.startsWith("{") ? json(payload.getBytes(UTF_8)) : RawJson.of(fields);
    }

    private static String decode(String encoded) {
        try {
            return URLDecoder.decode(encoded, UTF_8);
        } catch (IllegalArgumentException e) {
            throw Problem.invalid("body", "is not a percent-encoded form");
        }
    }
}
