package dev.rouse.delivery;

import static dev.rouse.testing.Api.json;
import static dev.rouse.testing.Checked.text;
import static dev.rouse.testing.Checked.time;
import static dev.rouse.testing.Eventually.await;
import static dev.rouse.testing.Recipient.hang;
import static dev.rouse.testing.Recipient.inTurn;
import static dev.rouse.testing.Recipient.ok;
import static dev.rouse.testing.Recipient.reply;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.testing.Recipient;
import dev.rouse.testing.WithSender;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class RetryingTest extends WithSender {

    @ParameterizedTest
    @CsvSource(textBlock = """
            refused,  always,        retrying, false
            refused,  after_failure, retrying, false
            refused,  never,         retrying, false
            reported, always,        retrying,
            reported, after_failure, retrying,
            reported, never,         failed,
            unknown,  always,        retrying, true
            unknown,  after_failure, failed,   true
            unknown,  never,         failed,   true
            timeout,  always,        retrying, true
            timeout,  after_failure, failed,   true
            timeout,  never,         failed,   true
            lost,     always,        retrying, true
            lost,     after_failure, failed,   true
            lost,     never,         failed,   true
            invalid,  always,        failed,
            """)
    void rerunSaysWhatIsSafeToRepeat(String what, String rerun, String state, Boolean mayHaveRun) {
        Recipient recipient = recipient(
                switch (what) {
                    case "unknown" -> reply(200, json("{'success': false, 'error': 'the moon is wrong'}"));
                    case "timeout" -> hang();
                    case "lost" -> (call, exchange) -> exchange.close();
                    case "invalid" -> reply(400, "");
                    default -> reply(503, "");
                });
        String name = admin.newAgent(recipient.agent("'rerun': '" + rerun + "'"));
        if (what.equals("refused")) {
            recipient.close();
        }

        JsonNode delivery = api.delivery(
                sendAndAwait(state, name, what.equals("timeout") ? "'timeout': '700ms'" : "'timeout': '30s'"));

        assertThat(text(delivery, "/attempt")).isEqualTo("1");
        assertThat(delivery.at("/last_error/retryable").asBoolean()).isEqualTo(state.equals("retrying"));
        assertThat(notices()).hasSize(state.equals("failed") ? 1 : 0);
        if (mayHaveRun != null) {
            assertThat(delivery.at("/last_error/may_have_run").asBoolean()).isEqualTo(mayHaveRun);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'max_attempts': 9                                            | 120 600 600
            'max_attempts': 9, 'backoff': ['1m', '5m']                   | 60 300 300
            'max_attempts': 9, 'backoff': {'initial': '1m', 'multiplier': 3, 'max': '5m'} | 60 180 300
            """)
    void aBackoffIsNeverShortenedAndJitterAddsATenthAtMost(String retry, String seconds) {
        String id = sendAndAwait("retrying", agent(reply(503, ""), "'retry': {" + retry + "}"));

        for (int wait : Stream.of(seconds.split(" ")).map(Integer::valueOf).toList()) {
            assertThat(waitOf(api.awaitState(id, "retrying"))).isBetween(wait - 5.0, wait * 1.1);
            api.post("deliveries/" + id + "/retry").expect(200);
            await().until(() -> waitOf(api.awaitState(id, "retrying")) > 0);
        }
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            3000,  2995, 3000
            soon,  115,  132
            -5,    115,  132
            """)
    void retryAfterReplacesTheBackoffUnlessItIsMalformed(String header, double least, double most) {
        String id = sendAndAwait("retrying", agent(reply(503, "", "Retry-After", header)));

        assertThat(waitOf(api.delivery(id))).isBetween(least, most);
    }

    @Test
    void retryAfterMayBeADateAndAnEnvelopeMayStateTheWait() {
        Instant back = rouse.now().plusSeconds(3_000).truncatedTo(ChronoUnit.SECONDS);
        String date = DateTimeFormatter.RFC_1123_DATE_TIME.format(back.atOffset(ZoneOffset.UTC));
        String byDate = sendAndAwait("retrying", agent(reply(503, "", "Retry-After", date)));
        String byEnvelope = sendAndAwait("retrying", agent(reply(503, json("{'success': false, 'retry_after': 900}"))));

        assertThat(time(api.delivery(byDate), "/next_attempt_at")).isBetween(back, back.plusSeconds(10));
        assertThat(waitOf(api.delivery(byEnvelope))).isBetween(895.0, 900.0);
    }

    @Test
    void aStatedWaitIsAtLeastASecond() {
        JsonNode delivery =
                api.delivery(sendAndAwait("delivered", agent(inTurn(reply(503, "", "Retry-After", "0"), ok()))));

        assertThat(Duration.between(time(delivery, "/attempts/0/started_at"), time(delivery, "/attempts/1/started_at")))
                .isGreaterThanOrEqualTo(Duration.ofSeconds(1));
    }

    @ParameterizedTest
    @ValueSource(strings = {"7200", "99999999999"})
    void aWaitBeyondTheTtlFailsAtOnceAndTheNoticeSaysWhenTheRecipientIsBack(String seconds) {
        sendAndAwait("failed", agent(reply(503, "down for repairs", "Retry-After", seconds)), "'ttl': '1h'");

        JsonNode notice = notices().get(0);
        assertThat(text(notice, "/content"))
                .contains("after 1 attempt:", "expects to be back at " + text(notice, "/payload/expected_back_at"));
    }

    @Test
    void aRateLimitThatStatesItsWaitGivesTheAttemptBackTenTimes() {
        Recipient limited = recipient(reply(429, "", "Retry-After", "600"));
        String name = admin.newAgent(limited.agent("'retry': {'max_attempts': 1}"));
        String id = send(name);

        for (int refusals = 1; refusals <= 10; refusals++) {
            limited.awaitCalls(refusals);
            assertThat(text(api.awaitState(id, "retrying"), "/attempt")).isEqualTo("0");
            admin.post("agents/" + name + "/resume").expect(200);
            api.post("deliveries/" + id + "/retry").expect(200);
        }

        api.awaitState(id, "failed");
        assertThat(limited.calls()).hasSize(11);
        admin.post("agents/" + name + "/resume").expect(200);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {}                                       | {}                                       | 3 | 120
            {}                                       | {'max_attempts': 7, 'backoff': ['1h']}   | 7 | 3600
            {'max_attempts': 5}                      | {'max_attempts': 7, 'backoff': ['1h']}   | 5 | 3600
            {'max_attempts': 5, 'backoff': ['20m']}  | {'max_attempts': 2, 'backoff': ['1h']}   | 2 | 1200
            """)
    void policyIsTheAgentsThenTheTriggersThenTheDefaultAndTheLowerCapWins(
            String agents, String triggers, int attempts, int wait) {
        String name = agent(reply(503, ""), "'retry': " + agents);

        JsonNode delivery = api.delivery(sendAndAwait("retrying", name, "'retry': " + triggers));

        assertThat(delivery.path("max_attempts").asInt()).isEqualTo(attempts);
        assertThat(waitOf(delivery)).isBetween(wait - 5.0, wait * 1.1);
    }

    @ParameterizedTest
    @CsvSource({"300ms, 1h", "1h, 300ms"})
    void theLowerTimeoutWins(String agents, String triggers) {
        String id =
                sendAndAwait("retrying", agent(hang(), "'timeout': '" + agents + "'"), "'timeout': '" + triggers + "'");

        assertThat(text(api.delivery(id), "/last_error/message")).contains("300ms");
    }

    @Test
    void policyIsFrozenAtAcceptanceButAMendedUrlAndHeadersApplyAtOnce() {
        String name = agent(reply(503, ""));
        String id = sendAndAwait("retrying", name);
        Recipient mended = recipient(inTurn(reply(503, ""), ok()));
        admin.put(
                        "agents/" + name,
                        json(
                                "{'transport': {'type': 'http', 'url': '%s', 'headers': {'X-Team': 'core'}}, 'retry': {'max_attempts': 1}, 'rerun': 'never'}",
                                mended.url()))
                .expect(200);

        api.post("deliveries/" + id + "/retry").expect(200);

        assertThat(mended.awaitCalls(1).get(0).headers().getFirst("X-Team")).isEqualTo("core");
        JsonNode delivery = api.awaitState(id, "retrying");
        assertThat(text(delivery, "/max_attempts")).isEqualTo("3");
        // Due times are cut to the millisecond.
        assertThat(Duration.between(time(delivery, "/created_at"), time(delivery, "/expires_at"))
                        .plusMillis(1)
                        .toMinutes())
                .isEqualTo(7 * 24 * 60 + 12);
    }

    /** In seconds. A failure is decided a moment before its end is written, which the lower bounds allow for. */
    private static double waitOf(JsonNode delivery) {
        JsonNode last = delivery.path("attempts").path(delivery.path("attempts").size() - 1);
        Instant next = time(delivery, "/next_attempt_at");
        return last.path("ended_at").isNull()
                        || next.isBefore(time(last, "/ended_at").plusSeconds(40))
                ? 0
                : Duration.between(time(last, "/ended_at"), next).toSeconds();
    }
}
