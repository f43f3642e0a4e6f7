package dev.rouse.template;

import static java.util.Objects.requireNonNullElse;

import dev.rouse.json.RawJson;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;

/** Cuts values out of JSON text in one pass. It builds no tree for that, so digits stay as written and memory stays small. */
public final class JsonSlices {

    public static final RawJson NULL = new RawJson("null");

    // Without the nesting limit of requests: a stored value may be a result wrapped in further objects.
    private static final JsonFactory PARSERS = new JsonFactory();

    /** Where a value stands in the text. */
    record Span(int start, int end) {

        RawJson of(RawJson json) {
            return new RawJson(json.text().substring(start, end));
        }
    }

    private JsonSlices() {}

    public static boolean isList(RawJson json) {
        return json.text().startsWith("[");
    }

    public static int count(RawJson list) {
        try (JsonParser parser = open(list)) {
            int count = 0;
            for (; parser.nextToken() != JsonToken.END_ARRAY; count++) {
                parser.skipChildren();
            }
            return count;
        }
    }

    public static List<RawJson> items(RawJson list) {
        try (JsonParser parser = open(list)) {
            List<RawJson> items = new ArrayList<>();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                items.add(pass(parser, start(parser)).of(list));
            }
            return items;
        }
    }

    /** An object's fields, in their order. */
    public static Map<String, RawJson> fields(RawJson object) {
        try (JsonParser parser = open(object)) {
            Map<String, RawJson> fields = new LinkedHashMap<>();
            while (parser.nextValue() != JsonToken.END_OBJECT) {
                fields.put(parser.currentName(), pass(parser, start(parser)).of(object));
            }
            return fields;
        }
    }

    /** Every string that is a value, at any depth. */
    static List<Span> strings(RawJson json) {
        try (JsonParser parser = open(json)) {
            List<Span> strings = new ArrayList<>();
            for (JsonToken token = parser.currentToken(); token != null; token = parser.nextToken()) {
                if (token == JsonToken.VALUE_STRING) {
                    strings.add(pass(parser, start(parser)));
                }
            }
            return strings;
        }
    }

    /** The values at those of the paths that exist. A step is a key, or an index in digits. */
    public static Map<List<String>, RawJson> pick(RawJson json, Set<List<String>> paths) {
        Set<List<String>> onTheWay = paths.stream()
                .flatMap(path -> IntStream.range(0, path.size()).mapToObj(length -> path.subList(0, length)))
                .collect(Collectors.toSet());
        Map<List<String>, RawJson> found = new HashMap<>();
        try (JsonParser parser = open(json)) {
            walk(parser, new ArrayList<>(), onTheWay, (path, span) -> {
                if (paths.contains(path)) {
                    found.put(List.copyOf(path), span.of(json));
                }
            });
        }
        return found;
    }

    private static void walk(
            JsonParser parser, List<String> path, Set<List<String>> onTheWay, BiConsumer<List<String>, Span> visit) {
        int start = start(parser);
        if (parser.currentToken().isStructStart() && onTheWay.contains(path)) {
            for (int index = 0; !parser.nextValue().isStructEnd(); index++) {
                path.add(requireNonNullElse(parser.currentName(), String.valueOf(index)));
                walk(parser, path, onTheWay, visit);
                path.remove(path.size() - 1);
            }
        }
        visit.accept(path, pass(parser, start));
    }

    private static JsonParser open(RawJson json) {
        JsonParser parser = PARSERS.createParser(ObjectReadContext.empty(), json.text());
        parser.nextToken();
        return parser;
    }

    private static int start(JsonParser parser) {
        return (int) parser.currentTokenLocation().getCharOffset();
    }

    /** Moves to the end of the current value. */
    private static Span pass(JsonParser parser, int start) {
        if (parser.currentToken().isScalarValue() && parser.currentToken() != JsonToken.VALUE_STRING) {
            return new Span(start, start + parser.getStringLength());
        }
        parser.skipChildren();
        parser.finishToken();
        return new Span(start, (int) parser.currentLocation().getCharOffset());
    }
}
