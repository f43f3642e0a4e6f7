package dev.rouse.agent;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.rouse.json.Checks;
import dev.rouse.json.RawJson;
import dev.rouse.problem.Problem;
import dev.rouse.template.CallReferences;
import dev.rouse.template.Reference;
import dev.rouse.template.Template;
import dev.rouse.template.TemplateFields;
import dev.rouse.template.UrlTemplate;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** An HTTP transport's URL, headers and body as templates over the call. */
public final class RequestShape {

    /** @param headers only those that hold references */
    public record Filled(String url, Map<String, String> headers, String body) {}

    // In any other header, "${" is plain text.
    private static final Pattern REFERS_TO_CALL = Pattern.compile("\\$\\{\\s*call[.\\[}]");

    private final UrlTemplate url;
    private final @Nullable Template body;
    private final Map<String, Template> headers = new LinkedHashMap<>();
    private final boolean sendsCall;

    public RequestShape(
            String url, Transport.Http.Method method, @Nullable Map<String, String> headers, @Nullable JsonNode body) {
        var fields = new TemplateFields(CallReferences.ROOTS_WITH_TOKEN);
        this.url = fields.url("url", url);
        this.body = body == null ? null : fields.json("body", RawJson.of(body)).withNullAsEmpty();
        requireNonNullElse(headers, Map.<String, String>of()).forEach((name, value) -> {
            if (value != null && REFERS_TO_CALL.matcher(value).find()) {
                if (name.equalsIgnoreCase("Host")) {
                    throw Problem.invalid("headers." + name, "cannot refer to the call");
                }
                this.headers.put(
                        name,
                        requireNonNull(fields.text("headers." + name, value)).withNullAsEmpty());
            }
        });
        this.sendsCall = body == null && method != Transport.Http.Method.GET && method != Transport.Http.Method.DELETE;
        if (body != null && method == Transport.Http.Method.GET) {
            throw Problem.invalid("body", "cannot be sent with GET; put the references in the URL's query");
        }
        if (body != null && !body.isContainer() && !requireNonNull(this.body).isOneReference()) {
            throw Problem.invalid("body", "must be an object, a list or one reference, and not JSON written as text");
        }
    }

    /** Refuses what could never be sent. */
    void check(boolean reportsLater) {
        HttpChecks.url(url.fill(reference -> RawJson.of("x")));
        if (reportsLater && !sendsCall && references().noneMatch(CallReferences::givesToken)) {
            throw Problem.invalid("async", "needs ${call.attempt_token} in body, or the recipient could not report");
        }
    }

    /** Whether the call goes as it is to a fixed URL. */
    public boolean isPlain() {
        return sendsCall && references().findAny().isEmpty();
    }

    /** Throws a {@link Problem} if this call does not fit. */
    public Filled fill(RawJson call) {
        Function<Reference, RawJson> values = CallReferences.valuesIn(call, references());
        String address = in("url", () -> url.fill(values));
        Checks.length("url", address, HttpChecks.MAX_LENGTH);
        Template template = body;
        String text = template != null ? in("body", () -> template.fill(values)) : sendsCall ? call.text() : "";
        Map<String, String> filledHeaders = new HashMap<>();
        headers.forEach((name, header) -> {
            String value = in("headers." + name, () -> header.fill(values));
            HttpChecks.header(name, value, body != null);
            filledHeaders.put(name, value);
        });
        return new Filled(address, filledHeaders, text);
    }

    private Stream<Reference> references() {
        return Stream.concat(
                url.references(),
                Stream.concat(Stream.ofNullable(body), headers.values().stream())
                        .flatMap(Template::references));
    }

    private static String in(String field, Supplier<String> fill) {
        try {
            return fill.get();
        } catch (Problem problem) {
            throw problem.in(field);
        }
    }
}
