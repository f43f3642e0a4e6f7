package dev.rouse.dispatch;

import static dev.rouse.testing.Api.json;
import static dev.rouse.testing.Recipient.after;
import static dev.rouse.testing.Recipient.inTurn;
import static dev.rouse.testing.Recipient.ok;
import static dev.rouse.testing.Recipient.reply;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.testing.Eventually;
import dev.rouse.testing.Recipient;
import dev.rouse.testing.Scratch;
import dev.rouse.testing.TestDatabase;
import dev.rouse.testing.TestRouse;
import dev.rouse.testing.WithSender;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class FallbackTest extends WithSender {

    private static final String THREAD = "'thread_key': 'night'";

    private final Recipient first = recipient(ok());
    private final Recipient second = recipient(ok());

    @Test
    void aLimitInTheMiddleOfAThreadMovesTheWorkInOrderAndTheResetMovesItBack() {
        first.behave(inTurn(ok(), limitFor(Duration.ofHours(5)), ok()));
        String agent = withFallback();
        List<String> ids =
                IntStream.range(0, 4).mapToObj(n -> send(agent, THREAD)).toList();
        api.awaitState(ids.get(3), "delivered");

        assertThat(idsSeenBy(first)).isEqualTo(ids.subList(0, 2));
        assertThat(idsSeenBy(second)).isEqualTo(ids.subList(1, 4));
        assertThat(viaOf(ids.get(1))).containsExactly(null, "fallback");
        assertThat(api.delivery(ids.get(1)).path("attempt").asInt()).isOne();
        assertThat(statesOf(agent)).containsExactly("throttled", "active");

        rouse.advanceClock(Duration.ofHours(5));
        assertThat(viaOf(sendAndAwait("delivered", agent, THREAD))).containsOnlyNulls();
    }

    @Test
    void aLimitThatOutlastsTheTtlFailsNothing() {
        first.behave(limitFor(Duration.ofDays(3)));
        assertThat(viaOf(sendAndAwait("delivered", withFallback("'ttl': '1h'"))))
                .containsExactly(null, "fallback");
    }

    @Test
    void withBothAtTheirLimitTheWorkGoesByTheOneThatIsBackFirst() {
        first.behave(inTurn(limitFor(Duration.ofHours(2)), ok()));
        second.behave(limitFor(Duration.ofDays(3)));
        String agent = withFallback();
        String id = send(agent);
        Eventually.await().until(() -> statesOf(agent).equals(List.of("throttled", "throttled")));
        assertThat(api.delivery(id).path("held_by").asString()).isEqualTo("throttled");

        rouse.advanceClock(Duration.ofHours(2));
        api.awaitState(id, "delivered");
        assertThat(viaOf(id)).containsExactly(null, "fallback", null);
    }

    @Test
    void aWeeklyLimitOnBothLosesNothing() {
        Instant reset = rouse.now().plus(Duration.ofDays(3));
        Recipient.Behaviour untilTheReset = (call, exchange) -> (rouse.now().isBefore(reset)
                        ? limitFor(Duration.between(rouse.now(), reset).plusSeconds(1))
                        : ok())
                .answer(call, exchange);
        first.behave(untilTheReset);
        second.behave(untilTheReset);
        String id = send(withFallback());
        for (int round = 1; round <= 11; round++) {
            second.awaitCalls(round);
            api.awaitState(id, "retrying");
            rouse.advanceClock(Duration.ofMinutes(361));
        }
        rouse.advanceClock(Duration.ofHours(7));
        api.awaitState(id, "delivered");
    }

    @Test
    void anOutageMovesPendingRetriesAtOnceAndAProbeMovesTheWorkBack() {
        first.behave(reply(503, ""));
        String agent = withFallback("'outage_after': 2");
        String backingOff = sendAndAwait("retrying", agent);
        sendAndAwait("delivered", agent);
        api.awaitState(backingOff, "delivered");
        assertThat(statesOf(agent)).containsExactly("outage", "active");

        rouse.advanceClock(Duration.ofMinutes(2));
        assertThat(viaOf(sendAndAwait("delivered", agent))).containsExactly(null, "fallback");

        first.behave(ok());
        rouse.advanceClock(Duration.ofMinutes(2));
        assertThat(viaOf(sendAndAwait("delivered", agent))).containsOnlyNulls();
        assertThat(statesOf(agent)).containsExactly("active", "active");
        assertThat(notices()).isEmpty();
    }

    @Test
    void aProbeThatHangsDoesNotHoldUpTheFallback() {
        first.behave(inTurn(reply(401, ""), Recipient.hang()));
        String agent = withFallback("'pause_after': 1, 'timeout': '1h'");
        sendAndAwait("delivered", agent);
        rouse.advanceClock(Duration.ofMinutes(2));
        int before = first.calls().size();
        send(agent);
        first.awaitCalls(before + 1);
        assertThat(viaOf(sendAndAwait("delivered", agent))).containsExactly("fallback");
    }

    @ParameterizedTest
    @ValueSource(ints = {401, 410})
    void anAutomaticPauseMovesTheWork(int status) {
        first.behave(reply(status, ""));
        String agent = withFallback("'pause_after': 1");
        assertThat(viaOf(sendAndAwait("delivered", agent))).containsExactly(null, "fallback");
        assertThat(statesOf(agent)).containsExactly("paused", "active");
    }

    @Test
    void aBadMessageIsNotHandedOver() {
        first.behave(reply(400, ""));
        sendAndAwait("failed", withFallback());
        assertThat(second.calls()).isEmpty();
    }

    @Test
    void rerunNeverKeepsARefusedMessageFromTheFallbackButNotTheNext() {
        first.behave(limitFor(Duration.ofHours(5)));
        String agent = withFallback("'rerun': 'never'");
        String refused = sendAndAwait("failed", agent);
        String next = sendAndAwait("delivered", agent);
        api.post("deliveries/" + refused + "/retry").expect(200);
        api.awaitState(refused, "delivered");
        assertThat(idsSeenBy(second)).containsExactly(next, refused);
    }

    @Test
    void bothShareTheConcurrencyAndAPauseByHandStopsBoth() {
        var busy = new CountDownLatch(1);
        first.behave(limitFor(Duration.ofHours(5)));
        second.behave(after(busy, ok()));
        String agent = withFallback("'concurrency': 1");
        String running = send(agent);
        second.awaitCalls(1);
        String waiting = send(agent);
        assertThat(api.delivery(waiting).path("held_by").asString()).isEqualTo("concurrency");

        admin.post("agents/" + agent + "/pause").expect(200);
        busy.countDown();
        api.awaitState(running, "delivered");
        assertThat(api.delivery(waiting).path("held_by").asString()).isEqualTo("paused");
        assertThat(second.calls()).hasSize(1);
    }

    @Test
    void itsSecretsAreHiddenAndSurviveAPatch() {
        first.behave(limitFor(Duration.ofHours(5)));
        String agent = admin.newAgent(first.agent(json(
                "'fallback': {'type': 'http', 'url': '%s?key=k3y', 'headers': {'X-Key': 'h3ader'}}", second.url())));
        JsonNode shown = admin.get("agents/" + agent).expect(200).path("fallback");
        assertThat(shown.toString()).doesNotContain("k3y", "h3ader");
        admin.call("PATCH", "agents/" + agent, json("{'fallback': %s}", shown)).expect(200);
        sendAndAwait("delivered", agent);
        assertThat(second.calls().get(0).headers().getFirst("X-Key")).isEqualTo("h3ader");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'fallback': {'type': 'http', 'url': 'http://127.0.0.1:9/'}}",
                "{'transport': {'type': 'pull'}, 'fallback': {'type': 'http', 'url': 'http://127.0.0.1:9/'}}",
                "{'transport': {'type': 'http', 'url': 'http://127.0.0.1:9/'}, 'fallback': {'type': 'pull'}}",
                "{'transport': {'type': 'http', 'url': 'http://127.0.0.1:9/'}, 'fallback': {'type': 'command', 'argv': ['true']}}"
            })
    void aFallbackThatCannotWorkIsRefused(String spec) {
        assertThat(admin.put("agents/" + Scratch.name("agent"), json(spec))
                        .expect(400)
                        .path("detail")
                        .asString())
                .contains("fallback");
    }

    @Test
    void aCommandCanBackAnHttpAgentUnderDefaultsThatAreSafeForIt() {
        first.behave(limitFor(Duration.ofHours(5)));
        try (var own = TestRouse.start(TestDatabase.create(), """
                rouse:
                  agents:
                    lumen:
                      transport: {type: http, url: "%s"}
                      fallback: {type: command, argv: [sh, -c, 'echo $MODE'], env: {MODE: spare}}
                """.formatted(first.url()))) {
            JsonNode delivery = own.admin().awaitState(own.admin().send(json("{'to': 'lumen'}")), "delivered");
            assertThat(delivery.path("result").asString().strip()).isEqualTo("spare");
            JsonNode effective = own.admin().get("agents/lumen").expect(200).path("effective");
            assertThat(Stream.of("concurrency", "timeout", "rerun")
                            .map(field -> effective.path(field).asString()))
                    .containsExactly("1", "30m", "after_failure");
        }
    }

    private String withFallback(String... fields) {
        String fallback = json("'fallback': {'type': 'http', 'url': '%s'}", second.url());
        return admin.newAgent(first.agent(
                Stream.concat(Stream.of(fallback), Stream.of(fields)).toArray(String[]::new)));
    }

    private static Recipient.Behaviour limitFor(Duration wait) {
        return reply(429, "", "Retry-After", String.valueOf(wait.toSeconds()));
    }

    private static List<String> idsSeenBy(Recipient recipient) {
        return recipient.calls().stream()
                .map(call -> call.json().path("delivery_id").asString())
                .toList();
    }

    private List<String> viaOf(String id) {
        return api.delivery(id)
                .path("attempts")
                .valueStream()
                .map(attempt -> attempt.path("via").stringValue(null))
                .toList();
    }

    private List<String> statesOf(String agent) {
        JsonNode view = admin.get("agents/" + agent).expect(200);
        return List.of(
                view.at("/status/state").asString(),
                view.at("/fallback_status/state").asString());
    }
}
