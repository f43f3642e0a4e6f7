package dev.rouse.agent;

import dev.rouse.agent.hold.Via;
import dev.rouse.problem.Problem;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.util.StdConverter;

/** A URL as replies and pages show it. */
public final class HiddenUrls {

    public static final String HIDDEN = "(hidden)";

    public static final String SHOWN_URL = "_shown_url";

    private HiddenUrls() {}

    static String withoutQueryValues(String url) {
        int query = url.indexOf('?') + 1;
        return query == 0
                ? url
                : Stream.of(url.substring(query).split("&", -1))
                        .map(HiddenUrls::withoutValue)
                        .collect(Collectors.joining("&", url.substring(0, query), ""));
    }

    /** A parameter without a name is all value. */
    private static String withoutValue(String parameter) {
        int value = parameter.indexOf('=') + 1;
        return value == parameter.length() ? parameter : parameter.substring(0, value) + HIDDEN;
    }

    /** The field is stored with an agent, and is no part of what users may state. */
    public static void refuseShownUrl(JsonNode agent) {
        for (Via via : Via.values()) {
            if (agent.path(via.field()).has(SHOWN_URL)) {
                throw Problem.invalid(via.field() + "." + SHOWN_URL, "is not a known field");
            }
        }
    }

    /** Keeps a URL that was copied from a reply from replacing the real one. */
    static final class Refusal extends StdConverter<String, String> {
        @Override
        public String convert(String url) {
            if (url.contains(HIDDEN)) {
                throw Problem.invalid(HIDDEN + " is how replies show a value; send the whole URL again");
            }
            return url;
        }
    }
}
