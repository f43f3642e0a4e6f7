package dev.rouse.transport;

import static dev.rouse.testing.Api.json;
import static dev.rouse.transport.ScriptAgents.FAMILY;
import static dev.rouse.transport.ScriptAgents.alive;
import static dev.rouse.transport.ScriptAgents.awaitAlive;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.testing.Api;
import dev.rouse.testing.Eventually;
import dev.rouse.testing.TestRouse;
import dev.rouse.transport.ScriptAgents.Script;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** What a command can do with its key while it runs, and how it is stopped. */
class CommandLifetimeTest {

    private static final Duration PAST_TIMEOUT = Duration.ofMinutes(31);
    private static final String COMPLETE = "api deliveries/$ROUSE_DELIVERY_ID/complete '{\"result\": \"early\"}'\n";

    private static ScriptAgents scripts;
    private static TestRouse rouse;
    private static Api admin;

    private final String sender = admin.newAgent("{}");

    @BeforeAll
    static void start() {
        scripts = new ScriptAgents(Map.of(
                "quiet", "{transport: {SCRIPT, idle_timeout: 1m}, retry: {max_attempts: 1}}",
                "sleepy", "{transport: {SCRIPT, idle_timeout: 1m}}",
                "wide", "{transport: {SCRIPT}, concurrency: 2}"));
        rouse = scripts.rouse();
        admin = rouse.admin();
    }

    @AfterAll
    static void stop() {
        scripts.close();
    }

    @Test
    void oneThatCompletesAndThenFailsIsDeliveredOnceWithNoNotice() {
        Script script = scripts.running(
                "echo $ROUSE_DELIVERY_ID >> runs\n" + COMPLETE + "echo 'Error: read ECONNRESET' >&2; exit 1");

        String first = send(script);
        String second = send(script);
        admin.awaitState(second, "delivered");

        JsonNode delivered = admin.delivery(first);
        assertThat(delivered.path("state").asString()).isEqualTo("delivered");
        assertThat(delivered.path("result").asString()).isEqualTo("early");
        assertThat(delivered.path("attempts")).hasSize(1);
        assertThat(script.read("runs").lines()).containsExactly(first, second);
        assertThat(admin.items("agents/" + sender + "/inbox")).isEmpty();
    }

    @Test
    void oneThatCompletedKeepsItsSlotAndKeyUntilItsTimeoutWhichUndoesNothing() {
        Script script =
                scripts.running("[ -e pids ] && exit\n" + COMPLETE + "echo $ROUSE_KEY > key\n" + FAMILY + "wait");
        String first = send(script);
        String pids = script.read("pids");
        String second = send(script);

        rouse.advanceClock(Duration.ofMinutes(1));
        assertThat(admin.delivery(second).path("held_by").asString()).isEqualTo("concurrency");
        admin.withKey(script.read("key")).get("agents").expect(200);
        rouse.advanceClock(PAST_TIMEOUT);

        admin.awaitState(second, "delivered");
        assertThat(alive(pids)).isEmpty();
        assertThat(admin.delivery(first).path("state").asString()).isEqualTo("delivered");
        assertThat(admin.items("agents/" + sender + "/inbox")).isEmpty();
    }

    @Test
    void oneThatCompletedKeepsItsThreadUntilItExits() {
        Script script =
                scripts.running("wide", "[ -e reported ] && exit\n" + COMPLETE + "echo yes > reported; await leave");
        String inThread = json("{'to': 'wide', 'thread_key': 'pr:1'}");
        admin.send(inThread);
        script.read("reported");

        String follower = admin.send(inThread);
        admin.awaitState(send(script), "delivered");

        assertThat(admin.delivery(follower).path("state").asString()).isEqualTo("queued");
        script.write("leave", "");
        admin.awaitState(follower, "delivered");
    }

    @Test
    void oneThatReportsAFailureIsStoppedAndRetried() {
        Script script = scripts.running("""
                [ $ROUSE_ATTEMPT = 2 ] && exit
                api deliveries/$ROUSE_DELIVERY_ID/fail '{"error": "Busy", "retryable": true}'; sleep 600
                """);

        assertThat(admin.awaitState(send(script), "delivered")
                        .at("/attempts/0/error/message")
                        .asString())
                .isEqualTo("Busy");
    }

    @Test
    void itsKeyActsAsTheAgentsOnlyWhileItRuns() {
        Script script = scripts.running("echo $ROUSE_KEY > key; await leave");
        String id = send(script);
        Api agent = admin.withKey(script.read("key"));

        agent.send(json("{'to': '%s', 'content': 'On it'}", sender));
        agent.get("admin/retries").expect(403);
        agent.post("agents/" + script.agent() + "/keys").expect(403);
        agent.get("agents/" + script.agent() + "/inbox").expect(200);
        script.write("leave", "");
        admin.awaitState(id, "delivered");

        Eventually.await().until(() -> agent.get("agents").status() == 401);
        assertThat(admin.items("agents/" + sender + "/inbox"))
                .map(reply -> reply.path("from").asString())
                .containsExactly(script.agent());
    }

    @Test
    void twoThatWakeEachOtherAreStoppedAfterFiftyHops() {
        String answer = """
                api triggers "{\\"to\\": \\"$ROUSE_FROM\\", \\"thread_key\\": \\"rally\\"}" | grep hops > refusal || true
                """;
        Script ping = scripts.running(answer);
        Script pong = scripts.running(answer);

        admin.send(json("{'from': '%s', 'to': '%s'}", ping.agent(), pong.agent()));

        Eventually.patiently()
                .until(() ->
                        admin.items("deliveries?thread_key=rally&limit=100").size() >= 50);
        assertThat(pong.read("refusal")).contains("too_many_hops", "422");
        assertThat(admin.items("deliveries?thread_key=rally&limit=100")).hasSize(50);
    }

    @Test
    void aChildThatOutlivesTheTimeoutIsGoneBeforeTheRetryStarts() {
        Script script = scripts.running("""
                if [ $ROUSE_ATTEMPT = 2 ]; then echo yes > retried; await leave; exit; fi
                echo 'Reading the diff' >&2
                sh -c 'trap "" TERM; echo $$ > stubborn; exec sleep 600' &
                """ + FAMILY + "wait");
        String id = send(script);
        String pids = script.read("pids") + " " + script.read("stubborn");
        awaitAlive(pids, 4);

        rouse.advanceClock(PAST_TIMEOUT);
        script.read("retried");

        assertThat(alive(pids)).isEmpty();
        script.write("leave", "");
        JsonNode error = admin.awaitState(id, "delivered").at("/attempts/0/error");
        assertThat(error.path("message").asString()).isEqualTo("Timed out after 30m");
        assertThat(error.path("detail").asString()).contains("Reading the diff");
    }

    @Test
    void exitingZeroOnSigtermDoesNotTurnATimeoutIntoASuccess() {
        Script script = scripts.running("[ $ROUSE_ATTEMPT = 2 ] && exit\ntrap 'exit 0' TERM\n" + FAMILY + "wait");
        String id = send(script);
        script.read("pids");

        rouse.advanceClock(PAST_TIMEOUT);

        assertThat(admin.awaitState(id, "delivered").path("attempt").asInt()).isEqualTo(2);
    }

    @Test
    void aSuccessStandsWhenTheTimeoutFallsWhileItsLeftoversAreBeingStopped() {
        Script script = scripts.running("""
                sh -c 'trap "echo yes > signalled" TERM; touch ready; until [ -e leave ]; do sleep 0.02; done' &
                await ready
                """);
        Script bystander = scripts.running(FAMILY + "wait");
        String id = send(script);
        String overdue = admin.send(json("{'to': '%s', 'retry': {'max_attempts': 1}}", bystander.agent()));
        bystander.read("pids");
        script.read("signalled");

        rouse.advanceClock(PAST_TIMEOUT);
        admin.awaitState(overdue, "failed");
        script.write("leave", "");

        assertThat(admin.awaitState(id, "delivered").path("attempt").asInt()).isOne();
    }

    @Test
    void silenceEndsOneThatHasAnIdleTimeout() {
        Script script = scripts.running("quiet", FAMILY + "wait");
        String id = send(script);
        String pids = script.read("pids");

        rouse.advanceClock(Duration.ofSeconds(61));

        assertThat(admin.awaitState(id, "failed").at("/last_error/message").asString())
                .isEqualTo("No output for 1m");
        assertThat(alive(pids)).isEmpty();
    }

    @Test
    void threeMessagesThatLackAProgramFailOnceEachAndTheNextOneRuns() {
        Script script = scripts.running("if grep -q typo; then pytset; fi");
        List<String> bad = Stream.generate(() -> admin.send(json("{'to': '%s', 'content': 'typo'}", script.agent())))
                .limit(3)
                .toList();

        assertThat(bad)
                .allSatisfy(id -> assertThat(admin.awaitState(id, "failed").path("attempts"))
                        .hasSize(1));
        admin.awaitState(send(script), "delivered");
    }

    @Test
    void timeAsleepIsNeitherSilenceNorRunningTime() {
        Script script = scripts.running("sleepy", "echo yes > started; await leave");
        Script bystander = scripts.running("sleep 600");
        String id = send(script);
        script.read("started");

        rouse.shiftTimeOfDay(Duration.ofHours(1));
        // Its timeout shows that deadlines have been looked at since.
        admin.awaitState(
                admin.send(json("{'to': '%s', 'timeout': '1ms', 'retry': {'max_attempts': 1}}", bystander.agent())),
                "failed");
        script.write("leave", "");

        assertThat(admin.awaitState(id, "delivered").path("attempts")).hasSize(1);
    }

    @Test
    void aCancelEndsTheWholeTreeBeforeTheSlotIsReused() {
        Script script = scripts.running("[ -e pids ] && exit\necho $ROUSE_KEY > key\n" + FAMILY + "wait");
        String id = send(script);
        String pids = script.read("pids");
        String next = send(script);

        admin.post("deliveries/" + id + "/cancel").expect(200);

        admin.withKey(script.read("key")).post("deliveries/" + id + "/complete").expect(409);
        admin.awaitState(next, "delivered");
        assertThat(alive(pids)).isEmpty();
        assertThat(admin.delivery(id).path("state").asString()).isEqualTo("canceled");
    }

    private String send(Script script) {
        return admin.send(json("{'from': '%s', 'to': '%s', 'retry': {'backoff': ['1ms']}}", sender, script.agent()));
    }
}
