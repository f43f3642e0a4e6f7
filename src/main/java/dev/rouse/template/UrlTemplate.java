package dev.rouse.template;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rouse.json.RawJson;
import dev.rouse.problem.Problem;
import dev.rouse.problem.Texts;
import java.util.Iterator;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.web.util.UriUtils;

/** A URL with references in its path and in the values of its query. What is filled in stays one segment or one value. */
public final class UrlTemplate {

    // Stands for a reference while the URL is taken apart. No URL may hold it.
    private static final String MARK = "\0";
    private static final Pattern PARTS = Pattern.compile(
            "(?<origin>[^/?#]*+(?://[^/?#]*+)?)(?<path>[^?#]*+)(?<query>[^#]*+)(?<fragment>.*+)", Pattern.DOTALL);
    private static final Pattern IN_PARAMETER_NAME = Pattern.compile("(^\\?|&)[^=&]*" + MARK);
    private static final Pattern DOT_SEGMENT = Pattern.compile("(\\.|%2[eE]){1,2}(;.*)?");

    private final List<Reference> references;
    private final String origin;
    private final List<String> segments;
    private final String query;

    UrlTemplate(Template text) {
        references = text.references().toList();
        String marked = text.fill(reference -> RawJson.of(MARK));
        Matcher parts = PARTS.matcher(marked);
        if (!parts.matches()
                || marked.chars().filter(character -> character == 0).count() != references.size()) {
            throw Problem.invalid("is not a URL");
        }
        origin = parts.group("origin");
        segments = List.of(parts.group("path").split("/", -1));
        query = parts.group("query");
        if ((origin + parts.group("fragment")).contains(MARK)
                || IN_PARAMETER_NAME.matcher(query).find()) {
            throw Problem.invalid("may hold references only in its path, and in its query after \"NAME=\"");
        }
    }

    public Stream<Reference> references() {
        return references.stream();
    }

    /** A null is an empty value in the query. In the path, a value that would lead to another resource is refused. */
    public String fill(Function<Reference, RawJson> values) {
        Iterator<Reference> next = references.iterator();
        var path = new StringJoiner("/");
        for (String segment : segments) {
            String filled = fill(segment, () -> inPath(next.next(), values));
            if (segment.contains(MARK) && DOT_SEGMENT.matcher(filled).matches()) {
                throw Problem.invalid("a value would make " + Texts.quote(filled) + " a segment of the path");
            }
            path.add(filled);
        }
        return origin + path + fill(query, () -> textOf(values.apply(next.next())));
    }

    private static String fill(String marked, Supplier<String> nextValue) {
        String[] literals = marked.split(MARK, -1);
        var filled = new StringBuilder(literals[0]);
        for (int i = 1; i < literals.length; i++) {
            filled.append(UriUtils.encode(nextValue.get(), UTF_8)).append(literals[i]);
            Template.checkSize(filled.length());
        }
        return filled.toString();
    }

    private static String inPath(Reference reference, Function<Reference, RawJson> values) {
        String text = textOf(values.apply(reference));
        if (text.isEmpty()) {
            throw Problem.invalid(Texts.quote(reference.text()) + " is null or empty, and the path needs a value");
        }
        return text;
    }

    private static String textOf(RawJson value) {
        return value.equals(JsonSlices.NULL) ? "" : value.plainText();
    }
}
