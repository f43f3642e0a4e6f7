package dev.rouse.template;

import dev.rouse.json.Json;
import dev.rouse.json.RawJson;
import dev.rouse.problem.Problem;
import dev.rouse.problem.Texts;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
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

    /** Stands for one dollar sign, which can so come right before a reference. */
    private static final String DOLLAR = "${$}";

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
            filled.append(textOf(part, values));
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

    /** A text template's own text again, with the references that are known filled in and the others left for later. */
    String fillPartly(Predicate<Reference> isKnown, Function<Reference, RawJson> values) {
        var result = new StringBuilder();
        var known = new StringBuilder();
        for (Part part : parts) {
            if (part instanceof Hole hole && !isKnown.test(hole.reference())) {
                // A dollar sign right before a reference would turn that into text.
                int end = known.length();
                while (end > 0 && known.charAt(end - 1) == '$') {
                    end--;
                }
                result.append(escape(known.substring(0, end)))
                        .append(DOLLAR.repeat(known.length() - end))
                        .append(hole.reference().text());
                known.setLength(0);
            } else {
                known.append(textOf(part, values));
            }
            checkSize(result.length() + known.length());
        }
        return result.append(escape(known.toString())).toString();
    }

    /** The template that gives exactly this text. */
    static String escape(String text) {
        return text.replace("${", "$${");
    }

    private static String textOf(Part part, Function<Reference, RawJson> values) {
        return part instanceof Hole hole ? hole.fill(values.apply(hole.reference())) : ((Literal) part).text();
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
            parts.add(
                    text.startsWith(DOLLAR, opening.start())
                            ? new Literal("$")
                            : new Hole(Reference.parse(text.substring(opening.end(), closing), roots), form));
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
