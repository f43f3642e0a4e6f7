package dev.rouse.examples;

import static dev.rouse.testing.Api.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

import dev.rouse.agent.SigningSecrets;
import dev.rouse.testing.Api;
import dev.rouse.testing.Program;
import dev.rouse.testing.Scratch;
import dev.rouse.testing.TestDatabase;
import dev.rouse.testing.TestRouse;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Runs the examples against a Rouse that reads examples/rouse.yaml, with scripts standing in for the CLIs. */
class ExamplesTest {

    /** Each fails once in its CLI's manner, and then answers with its arguments and its prompt. */
    private static final Map<String, String> STAND_INS = Map.of(
            "codex", """
            prompt=$(cat); printf 'user\\n%s\\n' "$prompt" >&2
            [ $ROUSE_ATTEMPT = 1 ] && { echo 'ERROR: stream disconnected before completion' >&2; exit 1; }
            echo "$* < $prompt"
            """,
            "claude", """
            [ $ROUSE_ATTEMPT = 1 ] && { echo '{"type":"result","is_error":true,"result":"API Error: 529 Overloaded"}'; exit 0; }
            printf '{"type":"result","is_error":false,"result":"%s < %s"}\\n' "$*" "$(cat)"
            """,
            "gemini", """
            [ $ROUSE_ATTEMPT = 1 ] && { echo '[API Error: exception TypeError: fetch failed sending request]' >&2; exit 1; }
            echo "$* < $(cat)"
            """);

    private static TestRouse rouse;
    private static Api admin;

    @BeforeAll
    static void start() throws IOException {
        Path project = Scratch.folder();
        for (var standIn : STAND_INS.entrySet()) {
            Path script = Files.writeString(project.resolve(standIn.getKey()), "#!/bin/sh\n" + standIn.getValue());
            assertThat(script.toFile().setExecutable(true)).isTrue();
        }
        String yaml = contentOf(new File("examples/rouse.yaml"), UTF_8)
                .replace(
                        "directory: ~/src/project",
                        "directory: %1$s\n        env: {PATH: '%1$s:${PATH}'}".formatted(project));
        rouse = TestRouse.start(TestDatabase.create(), yaml, "--rouse.defaults.retry.backoff=1ms");
        admin = rouse.admin();
    }

    @AfterAll
    static void stop() {
        rouse.close();
    }

    @Test
    void eachCliGetsThePromptAndIsRetriedAfterItsKindOfFailure() {
        assertThat(answerOf("codex").asString()).isEqualTo("exec --sandbox workspace-write - < Review PR 32\n");
        assertThat(answerOf("claude").path("result").asString())
                .isEqualTo("--print --output-format json --permission-mode acceptEdits < Review PR 32");
        assertThat(answerOf("gemini").asString()).isEqualTo("--approval-mode auto_edit < Review PR 32\n");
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

    private static JsonNode answerOf(String cli) {
        JsonNode delivered =
                admin.awaitState(admin.send(json("{'to': '%s', 'content': 'Review PR 32'}", cli)), "delivered");
        assertThat(delivered.path("attempt").asInt()).isEqualTo(2);
        return delivered.path("result");
    }

    private static int replay(String url, String secret, String id, Instant at) {
        String signature = new SigningSecrets(secret, null, null).sign(id, at, "{}".getBytes(UTF_8));
        String timestamp = String.valueOf(at.getEpochSecond());
        return new Api(url, null)
                .post("/", "{}", "webhook-id", id, "webhook-timestamp", timestamp, "webhook-signature", signature)
                .status();
    }
}
