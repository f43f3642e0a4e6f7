package dev.rouse.template;

import dev.rouse.json.Json;
import dev.rouse.json.RawJson;
import dev.rouse.problem.Problem;
import dev.rouse.problem.Texts;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Text or JSON with references in it. It is parsed once, so a value that is filled in is never expanded. */
public final class Template {

    /** The most characters that a template may be filled to. */
    public static final int MAX_SIZE = 8 << 20;

    /** The code of the problem that going past it raises. */
    public static final String TOO_LARGE = "value_too_large";

    private static final Pattern OPENING = Pattern.compile("\\$?\\$\\{");

    private sealed interface Part {}

    private record Literal(String text) implements Part {}

    private record Hole(Reference reference, Form form, boolean nullIsEmpty) implements Part {

        Hole(Reference reference, Form form) {
            this(reference, form, false);
        }

        String fill(RawJson value) {
            return nullIsEmpty && form != Form.VALUE && value.equals(JsonSlices.NULL) ? "" : form.of(value);
        }
    }

    private enum Form {
        TEXT,
        VALUE,
        INSIDE_STRING;

        String of(RawJson value) {
            return switch (this) {
                case TEXT -> value.plainText();
                case VALUE -> value.text();
                case INSIDE_STRING -> escaped(value.plainText());
            };
        }
    }

    private final List<Part> parts;

    private Template(List<Part> parts) {
        this.parts = parts;
    }

    static Template ofText(String text, Roots roots) {
        return new Template(parse(text, Form.TEXT, roots));
    }

    /** A string that is one reference becomes that value, whatever its type. Keys are left alone. */
    static Template ofJson(RawJson json, Roots roots) {
        List<Part> parts = new ArrayList<>();
        int reached = 0;
        for (JsonSlices.Span string : JsonSlices.strings(json)) {
            String text = string.of(json).plainText();
            if (text.contains("${")) {
                parts.add(new Literal(json.text().substring(reached, string.start())));
                parts.addAll(quoted(parse(text, Form.INSIDE_STRING, roots)));
                reached = string.end();
            }
        }
        parts.add(new Literal(json.text().substring(reached)));
        parts.removeIf(new Literal("")::equals);
        return new Template(parts);
    }

    /** For text that people read, in which a field that a message leaves out should not show as "null". */
    public Template withNullAsEmpty() {
        return new Template(parts.stream()
                .map(part -> part instanceof Hole hole ? new Hole(hole.reference(), hole.form(), true) : part)
                .toList());
    }

    public boolean isOneReference() {
        return parts.size() == 1 && parts.get(0) instanceof Hole;
    }

    /** Whether it is one reference, to a null. */
    public boolean isNull(Function<Reference, RawJson> values) {
        return isOneReference() && references().map(values).allMatch(JsonSlices.NULL::equals);
    }

    public Stream<Reference> references() {
        return parts.stream().flatMap(part -> part instanceof Hole hole ? Stream.of(hole.reference()) : Stream.empty());
    }

    public String fill(Function<Reference, RawJson> values) {
        var filled = new StringBuilder();
        for (Part part : parts) {
            filled.append(
                    part instanceof Hole hole ? hole.fill(values.apply(hole.reference())) : ((Literal) part).text());
            checkSize(filled.length());
        }
        return filled.toString();
    }

    public RawJson fillJson(Function<Reference, RawJson> values) {
        return new RawJson(fill(values));
    }

    public static void checkSize(long size) {
        if (size > MAX_SIZE) {
            throw Problem.unprocessable(TOO_LARGE, "The values referred to are over the limit of 8 MiB");
        }
    }

    private static List<Part> parse(String text, Form form, Roots roots) {
        List<Part> parts = new ArrayList<>();
        Matcher opening = OPENING.matcher(text);
        int reached = 0;
        while (opening.find(reached)) {
            parts.add(new Literal(text.substring(reached, opening.start())));
            if (opening.group().equals("$${")) {
                parts.add(new Literal("${"));
                reached = opening.end();
                continue;
            }
            int closing = text.indexOf('}', opening.end());
            if (closing < 0) {
                throw Problem.invalid(
                        Texts.quote(text.substring(opening.start())) + " lacks its }; write $${ for a literal ${");
            }
            parts.add(new Hole(Reference.parse(text.substring(opening.end(), closing), roots), form));
            reached = closing + 1;
        }
        parts.add(new Literal(text.substring(reached)));
        parts.removeIf(new Literal("")::equals);
        return parts;
    }

    private static List<Part> quoted(List<Part> string) {
        if (string.size() == 1 && string.get(0) instanceof Hole whole) {
            return List.of(new Hole(whole.reference(), Form.VALUE));
        }
        List<Part> parts = new ArrayList<>(List.of(new Literal("\"")));
        string.forEach(
                part -> parts.add(part instanceof Literal literal ? new Literal(escaped(literal.text())) : part));
        parts.add(new Literal("\""));
        return parts;
    }

    private static String escaped(String text) {
        String quoted = Json.write(text);
        return quoted.substring(1, quoted.length() - 1);
    }
}
