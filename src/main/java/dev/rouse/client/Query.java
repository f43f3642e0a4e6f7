package dev.rouse.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import org.jspecify.annotations.Nullable;

/** A path below /api/v1 with its query. What a user typed cannot change its shape. */
public record Query(String text) {

    public static Query path(String... segments) {
        var path = new StringBuilder();
        for (String segment : segments) {
            if (segment.isEmpty() || segment.equals(".") || segment.equals("..") || segment.contains("/")) {
                throw new ClientFailure("\"%s\" is neither an id nor a name".formatted(segment));
            }
            path.append('/').append(encode(segment));
        }
        return new Query(path.toString());
    }

    /** A null value is left out. */
    public Query with(String name, @Nullable Object value) {
        return value == null
                ? this
                : new Query(text + (text.contains("?") ? "&" : "?") + name + "=" + encode(value.toString()));
    }

    /** Makes it a long poll. */
    public Query waiting() {
        return with("wait", "30s");
    }

    boolean waits() {
        return text.contains("wait=30s");
    }

    private static String encode(String value) {
        return URLEncoder.encode(value, UTF_8).replace("+", "%20");
    }
}
