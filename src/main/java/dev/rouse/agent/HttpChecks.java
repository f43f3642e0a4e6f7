package dev.rouse.agent;

import static java.util.Objects.requireNonNullElse;

import dev.rouse.json.Checks;
import dev.rouse.problem.Problem;
import dev.rouse.problem.Texts;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What an HTTP transport's URL and headers must be. Messages never quote a value, which may be a secret. */
final class HttpChecks {

    static final int MAX_LENGTH = 8_000;
    private static final int MAX_PORT = 65_535;
    private static final Pattern HEADER_NAME = Pattern.compile("[!#$%&'*+.^_`|~0-9A-Za-z-]{1,200}");
    private static final Pattern HEADER_VALUE = Pattern.compile("[\\t\\x20-\\x7e]*");
    private static final Pattern RESERVED_HEADER = Pattern.compile(
            "content-(length|type)|transfer-encoding|connection|upgrade|expect|traceparent|webhook-(id|timestamp|signature)",
            Pattern.CASE_INSENSITIVE);
    // Container names may hold underscores, which URI does not take for a host.
    private static final Pattern AUTHORITY = Pattern.compile("([\\w.-]+|\\[[0-9a-fA-F:.]+])(:(?<port>\\d{1,5}))?");

    private HttpChecks() {}

    static void url(String url) {
        Checks.length("url", url, MAX_LENGTH);
        URI uri;
        try {
            uri = new URI(url);
        } catch (URISyntaxException e) {
            throw Problem.invalid("url", "is not a URL: %s at character %d".formatted(e.getReason(), e.getIndex() + 1));
        }
        if (!"http".equalsIgnoreCase(uri.getScheme()) && !"https".equalsIgnoreCase(uri.getScheme())) {
            throw Problem.invalid("url", "must begin with http:// or https://");
        }
        String authority = requireNonNullElse(uri.getRawAuthority(), "");
        if (authority.contains("@")) {
            throw Problem.invalid("url", "must not hold a user or password; put an Authorization header in headers");
        }
        Matcher parts = AUTHORITY.matcher(authority);
        if (!parts.matches() || Integer.parseInt(requireNonNullElse(parts.group("port"), "0")) > MAX_PORT) {
            throw Problem.invalid("url", "needs a host name in ASCII, and a port up to " + MAX_PORT);
        }
    }

    static void header(String name, String value, boolean hasOwnBody) {
        String field = "headers." + name;
        if (!HEADER_NAME.matcher(name).matches()) {
            throw Problem.invalid("headers", Texts.quote(name) + " is not a header name");
        }
        if (RESERVED_HEADER.matcher(name).matches() && !(hasOwnBody && name.equalsIgnoreCase("Content-Type"))) {
            throw Problem.invalid(field, "is set by Rouse; leave it out");
        }
        Checks.length(field, Checks.required(field, value), MAX_LENGTH);
        if (!HEADER_VALUE.matcher(value).matches()) {
            throw Problem.invalid(field, "must be printable ASCII on one line");
        }
    }
}
