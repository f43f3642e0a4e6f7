package dev.rouse.web;

import static dev.rouse.testing.Api.json;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.json.Json;
import dev.rouse.testing.Api;
import dev.rouse.testing.TestDatabase;
import dev.rouse.testing.TestRouse;
import dev.rouse.testing.WithSender;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.net.URI;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.core.env.Environment;
import tools.jackson.databind.JsonNode;

/** A trigger gets the same answer whether it takes the shortcut or the servlet. */
class DirectRoutesTest extends WithSender {
    private static final String PAST_THE_SHORTCUT = " ".repeat(Upload.SMALL);

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "null",
                "{",
                "{'to': 'nobody'}",
                "{'to': []}",
                "{'to': 'admin', 'colour': 1}",
                "{'to': 'admin', 'to': 'admin'}",
                "{'to': 'admin'} {}",
                "{'to': 'admin', 'from': 'admin'}",
                "{'to': 'admin', 'source_id': 'other'}",
                "{'to': 'admin', 'payload': 1e99999999999}"
            })
    void aRefusalIsTheSameEitherWay(String body) {
        Api.Reply direct = api.post("triggers", json(body) + " ", "Idempotency-Key", "one");
        Api.Reply byServlet = api.post("triggers", json(body) + PAST_THE_SHORTCUT, "Idempotency-Key", "one");

        assertThat(direct.status()).isBetween(400, 499).isEqualTo(byServlet.status());
        assertThat(direct.json().get("code")).isEqualTo(byServlet.json().get("code"));
        assertThat(direct.headers().allValues("Content-Type"))
                .isEqualTo(byServlet.headers().allValues("Content-Type"));
    }

    @Test
    void aWrongKeyIsRefusedBeforeTheBodyIsRead() {
        Api.Reply reply = api.withKey("rouse_key_wrong").post("triggers", "{");

        assertThat(reply.status()).isEqualTo(401);
        assertThat(reply.headers().firstValue("WWW-Authenticate")).contains("Bearer");
    }

    @Test
    void aRepeatIsRecognizedAcrossTheTwo() {
        String body = trigger(admin.newAgent("{}"), "'content': 'Hello'");

        JsonNode first = api.post("triggers", body, "Idempotency-Key", "once").expect(202);
        JsonNode second = api.post("triggers", body + PAST_THE_SHORTCUT, "Idempotency-Key", "once")
                .expect(200);
        JsonNode third = api.post("triggers", body, "Idempotency-Key", "once").expect(200);

        assertThat(third).isEqualTo(second);
        assertThat(third.get("id")).isEqualTo(first.get("id"));
    }

    @Test
    void aSmallRequestMayHaveALargeReply() {
        List<String> names =
                Stream.generate(() -> admin.newAgent("{}")).limit(100).toList();

        Api.Reply reply = api.post("triggers", "{\"to\": " + Json.write(names) + "}");

        assertThat(reply.body().length()).isGreaterThan(ReplyMemory.SMALL);
        assertThat(reply.expect(202).get("deliveries")).hasSize(100);
    }

    @Test
    void pipelinedRequestsAreAnsweredInOrder() throws IOException {
        String agent = admin.newAgent("{}");
        String requests = IntStream.range(0, 300)
                .mapToObj(i -> request(
                        trigger(i % 3 == 0 ? "nobody" : agent) + (i % 7 == 0 ? PAST_THE_SHORTCUT : ""), i == 299))
                .collect(Collectors.joining());
        URI server = URI.create(api.url());

        try (var socket = new Socket(server.getHost(), server.getPort())) {
            socket.setSoTimeout(20_000);
            var written = CompletableFuture.runAsync(() -> write(socket, requests));
            String replies = new String(socket.getInputStream().readAllBytes(), US_ASCII);
            written.join();

            assertThat(Pattern.compile("HTTP/1.1 (\\d+)")
                            .matcher(replies)
                            .results()
                            .map(status -> status.group(1)))
                    .containsExactlyElementsOf(IntStream.range(0, 300)
                            .mapToObj(i -> i % 3 == 0 ? "422" : "202")
                            .toList());
        }
    }

    @Test
    void theShortcutFollowsTheContextPathAndIsNotOnTheManagementPort() {
        try (var other = TestRouse.start(
                TestDatabase.create(), "", "--server.servlet.context-path=/rouse", "--management.server.port=0")) {
            Api root = other.admin();
            String management =
                    "http://127.0.0.1:" + other.bean(Environment.class).getProperty("local.management.port");
            String body = trigger("nobody");

            assertThat(root.post("/rouse/api/v1/triggers", body).status()).isEqualTo(422);
            assertThat(root.post("triggers", body).status()).isEqualTo(404);
            assertThat(new Api(management, TestRouse.ADMIN_KEY)
                            .post("triggers", body)
                            .body())
                    .doesNotContain("unknown_recipient");
        }
    }

    private String request(String body, boolean isLast) {
        return String.join(
                "\r\n",
                "POST /api/v1/triggers HTTP/1.1",
                "Host: localhost",
                "Authorization: Bearer " + api.key(),
                "Content-Type: application/json",
                "Content-Length: " + body.length(),
                "Connection: " + (isLast ? "close" : "keep-alive"),
                "",
                body);
    }

    private static void write(Socket socket, String text) {
        try {
            socket.getOutputStream().write(text.getBytes(US_ASCII));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
