package dev.rouse.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.Collection;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** Reads replies for assertions. */
public final class Checked {

    private Checked() {}

    /** The reply is an RFC 9457 problem with this status and code, whose detail holds all these words. */
    public static void assertProblem(Api.Reply reply, int status, String code, String... words) {
        JsonNode problem = reply.expect(status);
        assertThat(reply.headers().firstValue("Content-Type").orElseThrow()).startsWith("application/problem+json");
        assertThat(problem.path("status").asInt()).isEqualTo(status);
        assertThat(text(problem, "/code")).as(reply.body()).isEqualTo(code);
        assertThat(text(problem, "/detail")).isNotBlank();
        for (String word : words) {
            assertThat(text(problem, "/detail")).contains(word);
        }
    }

    public static String text(JsonNode json, String pointer) {
        return json.requiredAt(pointer).asString();
    }

    public static Instant time(JsonNode json, String pointer) {
        return Instant.parse(text(json, pointer));
    }

    public static List<String> texts(Collection<JsonNode> items, String pointer) {
        return items.stream().map(item -> text(item, pointer)).toList();
    }
}
