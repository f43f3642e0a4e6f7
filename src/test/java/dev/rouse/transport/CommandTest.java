package dev.rouse.transport;

import static dev.rouse.testing.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.command.EndedCommand;
import dev.rouse.testing.Api;
import dev.rouse.transport.ScriptAgents.Script;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** What a command is given, and what Rouse makes of its output and exit code. */
class CommandTest {

    private static ScriptAgents scripts;
    private static Api admin;

    @BeforeAll
    static void start() {
        scripts = new ScriptAgents(Map.of(
                "text", "{transport: {SCRIPT, stdin: text, env: {TEAM: core, ROUSE_FROM: forged}}}",
                "literal", "{transport: {type: command, argv: [printf, '%s|', '$ROUSE_FROM', '${HOME}', '*; id']}}",
                "homely", "{transport: {type: command, argv: [pwd, -P], directory: '~/'}}",
                "missing", "{transport: {type: command, argv: [no-such-program]}}",
                "lost", "{transport: {type: command, argv: [pwd], directory: /no/such/folder}}",
                "careful", "{transport: {SCRIPT}, rerun: never}",
                "limited", "{transport: {SCRIPT, stdin: text}}"));
        admin = scripts.rouse().admin();
    }

    @AfterAll
    static void stop() {
        scripts.close();
    }

    @Test
    void readsTheCallAsJsonAndItsJsonAnswerBecomesTheResult() {
        String id = admin.send(json(
                "{'to': '%s', 'content': 'Grüße', 'payload': {'n': 9007199254740993}}",
                scripts.running("cat").agent()));

        JsonNode call = admin.awaitState(id, "delivered").path("result");

        assertThat(call.path("idempotency_key").asString()).isEqualTo(id);
        assertThat(call.path("content").asString()).isEqualTo("Grüße");
        assertThat(call.at("/payload/n").asLong()).isEqualTo(9007199254740993L);
        assertThat(call.has("attempt_token")).isFalse();
    }

    @Test
    void readsJustTheContentAsTextAndTheRestFromItsEnvironment() {
        scripts.running(
                "text",
                "cat; echo \"|$ROUSE_DELIVERY_ID|$ROUSE_IDEMPOTENCY_KEY|$ROUSE_ATTEMPT|$ROUSE_FROM|$ROUSE_THREAD_KEY|$ROUSE_URL|$TEAM\"");

        String id = admin.send(json("{'to': 'text', 'content': '$(id) `id`', 'thread_key': 'pr 32; é'}"));

        assertThat(admin.awaitState(id, "delivered").path("result").asString())
                .isEqualTo("$(id) `id`|%s|%s|1|admin|pr 32; é|%s|core\n", id, id, admin.url());
    }

    @Test
    void noShellReadsItsArguments() {
        assertThat(ended("literal", "delivered").path("result").asString()).isEqualTo("$ROUSE_FROM|${HOME}|*; id|");
    }

    @Test
    void aTildeInItsDirectoryIsTheHomeFolder() throws IOException {
        assertThat(ended("homely", "delivered").path("result").asString().strip())
                .isEqualTo(Path.of(System.getProperty("user.home")).toRealPath().toString());
    }

    @Test
    void hasItsOwnDefaultsAndCannotComeFromTheApi() {
        JsonNode effective = admin.get("agents/literal").expect(200).path("effective");
        Api.Reply refused = admin.put("agents/sneaky", json("{'transport': {'type': 'command', 'argv': ['true']}}"));

        assertThat(effective.path("timeout").asString()).isEqualTo("30m");
        assertThat(effective.path("concurrency").asInt()).isOne();
        assertThat(effective.path("rerun").asString()).isEqualTo("after_failure");
        assertThat(effective.has("idle_timeout")).isFalse();
        assertThat(refused.expect(400).path("detail").asString()).contains("rouse.yaml");
    }

    @Test
    void succeedsThoughItWritesMegabytesBeforeReadingOrNeverReads() {
        Script chatty = scripts.running("yes | head -c 1100000; yes | head -c 1100000 >&2; wc -c > size");
        Script deaf = scripts.running("echo done");
        String content = "x".repeat(200_000);

        String first = admin.send(json("{'to': '%s', 'content': '%s'}", chatty.agent(), content));
        String second = admin.send(json("{'to': '%s', 'content': '%s'}", deaf.agent(), content));

        assertThat(admin.awaitState(first, "delivered").path("result_truncated").asBoolean())
                .isTrue();
        assertThat(Integer.parseInt(chatty.read("size"))).isGreaterThan(content.length());
        assertThat(admin.awaitState(second, "delivered").path("attempt").asInt())
                .isOne();
    }

    @Test
    void aResultThatIsCutKeepsItsEnd() {
        JsonNode delivered = ended(
                scripts.running("yes 'an event' | head -c 1200000; printf 'The answer'")
                        .agent(),
                "delivered");

        assertThat(delivered.path("result").asString()).startsWith("an event").endsWith("The answer");
        assertThat(delivered.path("result_truncated").asBoolean()).isTrue();
    }

    @Test
    void isRetriedAfterANetworkErrorAndToldOfIt() {
        Script flaky = scripts.running("""
                [ $ROUSE_ATTEMPT = 2 ] && exec cat
                echo 'ERROR: stream disconnected before completion' >&2; exit 1
                """);

        JsonNode call = ended(flaky.agent(), "delivered").path("result");

        assertThat(call.path("attempt").asInt()).isEqualTo(2);
        assertThat(call.at("/last_error/category").asString()).isEqualTo("network");
    }

    @Test
    void failsWithExitZeroWhenItsOutputSaysSo() {
        Script envelope = scripts.running("echo '{\"success\": false, \"error_type\": \"UserError\"}'");
        Script flagged = scripts.running("echo Working; echo '{\"is_error\": true, \"result\": \"Invalid API key\"}'");

        assertThat(errorOf(envelope.agent(), 1).path("category").asString()).isEqualTo("invalid");
        assertThat(errorOf(flagged.agent(), 1).path("category").asString()).isEqualTo("auth");
    }

    @Test
    void aCrashIsRetriedButAnUnexplainedFailureIsNot() {
        JsonNode crash = errorOf(scripts.running("kill -9 $$").agent(), 3);
        JsonNode unexplained = errorOf(scripts.running("exit 3").agent(), 1);

        assertThat(crash.path("category").asString()).isEqualTo("crash");
        assertThat(crash.path("exit_code").asInt()).isEqualTo(137);
        assertThat(unexplained.path("category").asString()).isEqualTo("unknown");
        assertThat(unexplained.path("may_have_run").asBoolean()).isTrue();
    }

    @Test
    void isNotRunTwiceUnderRerunNever() {
        scripts.running("careful", "exit 75");

        assertThat(errorOf("careful", 1).path("category").asString()).isEqualTo("capacity");
    }

    @Test
    void aMissingProgramOrDirectoryIsAConfigFailureThatNamesIt() {
        Map.of("missing", "no-such-program", "lost", "/no/such/folder").forEach((agent, culprit) -> {
            JsonNode error = errorOf(agent, 1);

            assertThat(error.path("category").asString()).isEqualTo("config");
            assertThat(error.path("message").asString()).contains(culprit);
        });
    }

    @Test
    void aMachineThatIsShortOfProcessesIsAPassingFailure() {
        assertThat(Stream.of(
                                "error=11, Resource temporarily unavailable",
                                "posix_spawn failed, error: 12 (Cannot allocate memory)",
                                "error=13, Permission denied")
                        .map(cause -> EndedCommand.notStarted(new IOException("Cannot run program: " + cause))))
                .extracting(verdict -> verdict.failure().retryable())
                .containsExactly(true, true, false);
    }

    @Test
    void errorOutputThatIsNotTextIsRecordedClean() {
        JsonNode error = errorOf(
                scripts.running("printf 'Error: bad \\000 and \\377\\376 bytes' >&2; exit 1")
                        .agent(),
                1);

        assertThat(error.path("message").asString()).matches("Error: bad [ \uFFFD] and \uFFFD+ bytes");
    }

    @Test
    void itsKeyIsMaskedInItsErrorAndInTheNotice() {
        Script leaky =
                scripts.running("echo $ROUSE_KEY > key; echo \"Error: $ROUSE_KEY was refused\" >&2; env; exit 1");

        JsonNode failed = ended(leaky.agent(), "failed");

        String secret = leaky.read("key").substring(40);
        assertThat(failed.at("/last_error/message").asString()).contains("*** was refused");
        assertThat(failed.toString()).doesNotContain(secret);
        assertThat(admin.get("agents/admin/inbox").body())
                .contains("was refused")
                .doesNotContain(secret);
    }

    @Test
    void aUsageLimitThatStatesItsResetHoldsTheAgentWhichThenDrainsInOrder() {
        Script limited = scripts.running("limited", """
                [ -e reset ] && { cat >> handled; exit; }
                echo refused >> refusals
                echo "ERROR: You've hit your usage limit. Try again in 3 hours 20 minutes." >&2; exit 1
                """);
        List<String> ids = Stream.of("a", "b", "c", "d")
                .map(content -> admin.send(json("{'to': 'limited', 'content': '%s'}", content)))
                .toList();

        assertThat(admin.awaitState(ids.get(0), "retrying").path("attempt").asInt())
                .isZero();
        assertThat(ids).map(id -> admin.delivery(id).path("held_by").asString()).containsOnly("throttled");
        limited.write("reset", "");
        scripts.rouse().advanceClock(Duration.ofMinutes(200));

        assertThat(ids)
                .map(id -> admin.awaitState(id, "delivered").path("attempt").asInt())
                .containsOnly(1);
        assertThat(limited.read("handled")).isEqualTo("abcd");
        assertThat(limited.read("refusals")).isEqualTo("refused");
    }

    @Test
    void anExpiredLoginFailsThreeMessagesAndPausesTheAgent() {
        Script expired = scripts.running("""
                [ -e login ] && exit
                echo 'OAuth token has expired. Please run /login'; exit 1
                """);
        String agent = expired.agent();
        List<String> ids = Stream.generate(() -> admin.send(json("{'to': '%s'}", agent)))
                .limit(5)
                .toList();

        ids.subList(0, 3).forEach(id -> admin.awaitState(id, "failed"));

        JsonNode status = admin.get("agents/" + agent).expect(200).path("status");
        assertThat(status.path("state").asString()).isEqualTo("paused");
        assertThat(status.path("reason").asString()).contains("OAuth token has expired");
        assertThat(ids.subList(3, 5))
                .map(id -> admin.delivery(id).path("held_by").asString())
                .containsOnly("paused");
        assertThat(admin.items("agents/admin/inbox?type=agent_paused"))
                .map(alert -> alert.at("/payload/agent").asString())
                .containsOnlyOnce(agent);

        expired.write("login", "");
        admin.post("agents/" + agent + "/resume").expect(200);
        ids.subList(3, 5).forEach(id -> admin.awaitState(id, "delivered"));
    }

    private static JsonNode ended(String agent, String state) {
        return admin.awaitState(admin.send(json("{'to': '%s', 'retry': {'backoff': ['1ms']}}", agent)), state);
    }

    private static JsonNode errorOf(String agent, int attempts) {
        JsonNode failed = ended(agent, "failed");
        assertThat(failed.path("attempt").asInt()).as(failed::toString).isEqualTo(attempts);
        return failed.path("last_error");
    }
}
