package dev.rouse.session;

import static dev.rouse.testing.Api.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.contentOf;

import dev.rouse.agent.AgentSpec;
import dev.rouse.json.Json;
import dev.rouse.json.JsonErrors;
import dev.rouse.maintenance.Retention;
import dev.rouse.testing.Api;
import dev.rouse.testing.Eventually;
import dev.rouse.testing.Scratch;
import dev.rouse.testing.TestDatabase;
import dev.rouse.testing.TestRouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.jdbc.core.simple.JdbcClient;
import tools.jackson.databind.JsonNode;

/** Sessions as users see them, with a script in the place of Codex. */
class SessionTest {

    /** A session is a file of its prompts. The answer counts them, and a word in the prompt's last line is an order. */
    private static final String CODEX = """
            #!/bin/sh
            id=$(echo "$*" | sed -n 's/.* resume \\(.*\\) -$/\\1/p')
            [ -z "$id" ] && id=s$ROUSE_DELIVERY_ID-$(ls | wc -l | tr -d ' ') && : > $id
            [ -e $id ] || { echo "Error: no rollout found for thread id $id" >&2; exit 1; }
            cat > $id.prompt; echo turn >> $id
            echo '{"type":"thread.started","thread_id":"'$id'"}'
            case $(tail -n 1 $id.prompt)$ROUSE_ATTEMPT in
              fail1) echo '{"type":"turn.failed","error":{"message":"503 Service Unavailable"}}'; exit 1;;
              wait*) until [ -e $ROUSE_DELIVERY_ID ]; do sleep 0.02; done;;
              deny*) echo '{"type":"item.completed","item":{"type":"command_execution","status":"declined"}}';;
              long*) long=$(yes '\\"' | head -n 9000 | tr -d '\\n');;
            esac
            printf '{"type":"item.completed","item":{"type":"agent_message","text":"turn %d%s"}}\\n' $(wc -l < $id) "$long"
            echo '{"type":"turn.completed"}'
            """;

    private static final Path FOLDER = Scratch.folder();

    private static TestRouse rouse;
    private static Api admin;

    private final String thread = Scratch.name("thread");

    @BeforeAll
    static void start() throws IOException {
        assertThat(Files.writeString(FOLDER.resolve("codex"), CODEX).toFile().setExecutable(true))
                .isTrue();
        rouse = TestRouse.start(TestDatabase.create(), """
                rouse:
                  defaults: {retry: {backoff: [1ms]}}
                  agents:
                    lumen: {transport: {type: command, cli: codex, program: ./codex, directory: %1$s}, concurrency: 4}
                    wren: {transport: {type: command, cli: codex, program: ./codex, directory: %1$s}}
                    plain: {transport: {type: command, argv: [cat], prompt: '${call.from} wants ${call.payload.what}'}}
                """.formatted(FOLDER));
        admin = rouse.admin();
    }

    @AfterAll
    static void stop() {
        rouse.close();
    }

    @Test
    void aThreadContinuesOneSessionForEachAgent() {
        JsonNode first = served("lumen", thread, "one");
        JsonNode second = served("lumen", thread, "two");

        assertThat(second.path("result").asString()).isEqualTo("turn 2");
        assertThat(sessionOf(second)).isEqualTo(sessionOf(first));
        assertThat(promptOf(second)).isEqualTo("Message from admin in thread \"%s\":\ntwo".formatted(thread));
        assertThat(Stream.of(
                        served("wren", thread, "x"), served("lumen", thread + "b", "x"), served("lumen", null, "x")))
                .allSatisfy(other -> assertThat(other.path("result").asString()).isEqualTo("turn 1"));
    }

    @Test
    void aRetryResumesTheFailedAttemptsSessionWithoutAThread() {
        JsonNode delivered = served("lumen", null, "fail");

        assertThat(delivered.path("result").asString()).isEqualTo("turn 2");
        assertThat(delivered.at("/attempts/0/session_id").asString()).isEqualTo(sessionOf(delivered));
        assertThat(promptOf(delivered)).contains("503 Service Unavailable");
    }

    @Test
    void theThreadOfADeliveryThatHasNoneContinuesItsSession() {
        JsonNode first = served("lumen", null, "x");

        assertThat(sessionOf(served("lumen", "delivery:" + first.path("id").asString(), "answer")))
                .isEqualTo(sessionOf(first));
    }

    @Test
    void aSessionThatIsGoneIsReplacedInTheSameAttemptAndToldWhatItMaySee() throws IOException {
        String other = admin.newAgent("{}");
        JsonNode first = served("lumen", thread, "Remember plums");
        admin.send(json("{'to': '%s', 'thread_key': '%s', 'content': 'private'}", other, thread));
        admin.send(json("{'from': 'lumen', 'to': '%s', 'thread_key': '%s', 'content': 'own words'}", other, thread));
        admin.awaitState(
                admin.send(json("{'to': ['wren', 'lumen'], 'thread_key': '%s', 'content': 'both'}", thread)),
                "delivered");
        served("lumen", thread, "last");
        Files.delete(FOLDER.resolve(sessionOf(first)));

        JsonNode replaced = served("lumen", thread, "Which fruit?");

        assertThat(replaced.path("attempts")).hasSize(1);
        assertThat(promptOf(replaced))
                .containsSubsequence(
                        "Remember plums", "delivered: turn 1", "own words", "both", "turn 2", "Which fruit?")
                .doesNotContain("private", "wren");
        assertThat(promptOf(served("lumen", thread, "again"))).doesNotContain("Earlier");
    }

    @Test
    void aMessageThatWokeNobodyIsToldOnceAndAWaitingOneNotBeforeItsTurn() {
        served("lumen", thread, "one");
        admin.send(json("{'to': 'lumen', 'thread_key': '%s', 'content': 'by the way', 'wake': false}", thread));
        admin.post("agents/lumen/pause").expect(200);
        String second = send("lumen", thread, "wait");
        String third =
                admin.send(json("{'from': 'wren', 'to': 'lumen', 'thread_key': '%s', 'content': 'later'}", thread));
        admin.post("agents/lumen/resume").expect(200);

        assertThat(promptOf(awaitSession(second))).contains("by the way").doesNotContain("later", "\none");
        release(second);
        assertThat(promptOf(admin.awaitState(third, "delivered"))).doesNotContain("Earlier");
    }

    @Test
    void theHistoryIsBounded() throws IOException {
        for (int i = 0; i < 20; i++) {
            admin.send(json(
                    "{'to': 'lumen', 'thread_key': '%s', 'content': 'n%d %s', 'wake': false}",
                    thread, i, "é".repeat(50_000)));
        }
        Files.delete(FOLDER.resolve(sessionOf(served("lumen", thread, "long"))));

        assertThat(promptOf(served("lumen", thread, "now")))
                .hasSizeLessThan(70_000)
                .contains("Older messages are left out", "n19 é", "delivered: turn 1\"\"\"", "\"\" (...)")
                .doesNotContain("n0 ");
    }

    @Test
    void aSessionOfAnotherCliOrDirectoryIsNotResumed() {
        served("lumen", thread, "one");
        rouse.database()
                .jdbc()
                .sql("update cli_session set place = replace(place, 'codex ', 'claude ') where scope = ?")
                .param(thread)
                .update();

        JsonNode second = served("lumen", thread, "two");

        assertThat(second.path("result").asString()).isEqualTo("turn 1");
        assertThat(promptOf(second)).contains("\none\n");
    }

    @Test
    void deletingStartsAfreshEvenWhileAnAttemptRuns() {
        served("lumen", thread, "plums");
        served("lumen", thread + "b", "kept");
        String running = send("lumen", thread, "wait");
        awaitSession(running);

        assertThat(admin.as("wren").delete("agents/lumen/sessions").status()).isEqualTo(404);
        assertThat(admin.delete("agents/lumen/sessions?thread_key=" + thread).status())
                .isEqualTo(204);
        release(running);

        JsonNode fresh = served("lumen", thread, "two");
        assertThat(fresh.path("result").asString()).isEqualTo("turn 1");
        assertThat(promptOf(fresh)).doesNotContain("plums");
        assertThat(served("lumen", thread, "x").path("result").asString()).isEqualTo("turn 2");
        assertThat(served("lumen", thread + "b", "x").path("result").asString()).isEqualTo("turn 2");

        assertThat(admin.as("lumen").delete("agents/lumen/sessions").status()).isEqualTo(204);
        assertThat(promptOf(served("lumen", thread + "b", "x")))
                .contains("You are the agent")
                .doesNotContain("kept");
    }

    @Test
    void deniedCallsAreListedOnTheAttempt() {
        assertThat(served("lumen", null, "deny").at("/attempts/0/denied_tools")).hasToString("[\"shell\"]");
    }

    @Test
    void aSessionIsDeletedWithTheLastMessageOfItsThread() {
        List<JsonNode> gone = List.of(served("lumen", thread, "x"), served("lumen", null, "x"));
        JsonNode kept = served("lumen", thread + "b", "x");
        JsonNode keptAlone = served("lumen", null, "x");
        List<UUID> triggers = gone.stream()
                .map(delivery -> UUID.fromString(delivery.path("trigger_id").asString()))
                .toList();
        JdbcClient jdbc = rouse.database().jdbc();
        jdbc.sql("update ended_delivery set ended_at = '2000-01-01' where trigger_id in (:ids)")
                .param("ids", triggers)
                .update();

        rouse.bean(Retention.class).delete(triggers);
        rouse.bean(SessionStore.class).deleteUnused(rouse.now().plusSeconds(60));

        assertThat(jdbc.sql("select session_id from cli_session union all select session_id from attempt_session")
                        .query(String.class)
                        .list())
                .containsSubsequence(sessionOf(kept), sessionOf(kept))
                .containsSubsequence(sessionOf(keptAlone), sessionOf(keptAlone))
                .doesNotContain(sessionOf(gone.get(0)), sessionOf(gone.get(1)));
        assertThat(served("lumen", thread + "b", "x").path("result").asString()).isEqualTo("turn 2");
    }

    @Test
    void aPlainCommandTakesAPromptAndHasNoSession() {
        JsonNode delivered =
                admin.awaitState(admin.send(json("{'to': 'plain', 'payload': {'what': 'tea'}}")), "delivered");
        JsonNode failed = admin.awaitState(admin.send(json("{'to': 'plain', 'payload': {}}")), "failed");

        assertThat(delivered.path("result").asString()).isEqualTo("admin wants tea");
        assertThat(delivered.at("/attempts/0").hasNonNull("session_id")).isFalse();
        assertThat(failed.at("/last_error/message").asString()).contains("${call.payload.what}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'cli': 'cursor'                                    | claude, codex, gemini, opencode
            'cli': 'codex', 'argv': ['codex']                  | argv: cannot be given with cli
            'argv': ['codex'], 'args': ['-m']                  | args: goes with cli
            'cli': 'claude', 'args': ['--output-format=text']  | --output-format
            'cli': 'claude', 'prompt': '${call.contents}'      | is not a reference
            'argv': ['cat'], 'prompt': 'x', 'stdin': 'text'    | stdin: cannot be given with prompt
            'directory': '.'                                   | argv: is required, unless cli
            """)
    void aMistakeInADeclarationIsNamed(String fields, String cause) {
        JsonNode spec = Json.MAPPER.readTree(json("{'transport': {'type': 'command', " + fields + "}}"));

        assertThatThrownBy(() -> JsonErrors.read(spec, AgentSpec.class)).hasMessageContaining(cause);
    }

    private static String send(String agent, String threadKey, String content) {
        return admin.send(json(
                "{'to': '%s', 'thread_key': %s, 'content': '%s'}", agent, Json.writeIfPresent(threadKey), content));
    }

    private static JsonNode served(String agent, String threadKey, String content) {
        return admin.awaitState(send(agent, threadKey, content), "delivered");
    }

    private static JsonNode awaitSession(String id) {
        return Eventually.await()
                .until(
                        () -> admin.delivery(id),
                        delivery -> delivery.at("/attempts/0/session_id").isString());
    }

    private static void release(String id) {
        assertThat(FOLDER.resolve(id).toFile().mkdir()).isTrue();
        admin.awaitState(id, "delivered");
    }

    private static String sessionOf(JsonNode delivery) {
        JsonNode attempts = delivery.path("attempts");
        return attempts.path(attempts.size() - 1).path("session_id").asString();
    }

    private static String promptOf(JsonNode delivery) {
        return contentOf(FOLDER.resolve(sessionOf(delivery) + ".prompt").toFile(), UTF_8);
    }
}
