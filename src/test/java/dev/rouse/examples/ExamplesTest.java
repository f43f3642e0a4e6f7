package dev.rouse.examples;

import static dev.rouse.testing.Api.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

import dev.rouse.agent.SigningSecrets;
import dev.rouse.testing.Api;
import dev.rouse.testing.Program;
import dev.rouse.testing.TestDatabase;
import dev.rouse.testing.TestRouse;
import java.io.File;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Runs the examples against a Rouse that reads examples/rouse.yaml. TeamIT runs its agents. */
class ExamplesTest {

    private static TestRouse rouse;
    private static Api admin;

    @BeforeAll
    static void start() throws IOException {
        String yaml = contentOf(new File("examples/rouse.yaml"), UTF_8);
        rouse = TestRouse.start(TestDatabase.create(), yaml, "--rouse.defaults.retry.backoff=1ms");
        admin = rouse.admin();
    }

    @AfterAll
    static void stop() {
        rouse.close();
    }

    @Test
    void eachCliIsDeclared() {
        for (String cli : List.of("claude", "codex", "gemini", "opencode")) {
            assertThat(admin.get("agents/" + cli)
                            .expect(200)
                            .at("/transport/cli")
                            .asString())
                    .isEqualTo(cli);
        }
    }

    @Test
    void theReceiverTakesSignedCallsOnceAndNoOthers() throws IOException {
        String secret = admin.put("agents/hook", "{}")
                .expect(201)
                .path("signing_secret")
                .asString();
        try (var receiver = Program.java(Map.of("WEBHOOK_SECRET", secret), "examples/WebhookReceiver.java", "0")) {
            String url = receiver.awaitOutput("Listening on (.*)\n");
            String spec = json("{'transport': {'type': 'http', 'url': '%s'}}", url);
            admin.put("agents/hook", spec).expect(200);

            String first = admin.send(json("{'to': 'hook', 'content': 'Grüße'}"));
            admin.awaitState(first, "delivered");
            admin.post("agents/hook/rotate-secret").expect(200);
            admin.awaitState(admin.send(json("{'to': 'hook'}")), "delivered");
            String stranger = admin.send(json("{'to': '%s'}", admin.newAgent(spec)));

            assertThat(admin.awaitState(stranger, "failed")
                            .at("/last_error/http_status")
                            .asInt())
                    .isEqualTo(401);
            assertThat(replay(url, secret, first, Instant.now())).isEqualTo(200);
            assertThat(replay(url, secret, "stale", Instant.now().minusSeconds(600)))
                    .isEqualTo(401);
            assertThat(new Api(url, null).post("/", "{}").status()).isEqualTo(401);
            assertThat(receiver.output().lines().filter(line -> line.startsWith("{")))
                    .hasSize(2);
        }
    }

    private static int replay(String url, String secret, String id, Instant at) {
        String signature = new SigningSecrets(secret, null, null).sign(id, at, "{}".getBytes(UTF_8));
        String timestamp = String.valueOf(at.getEpochSecond());
        return new Api(url, null)
                .post("/", "{}", "webhook-id", id, "webhook-timestamp", timestamp, "webhook-signature", signature)
                .status();
    }
}
