package dev.rouse.dispatch;

import static dev.rouse.testing.Api.json;
import static dev.rouse.testing.Recipient.inTurn;
import static dev.rouse.testing.Recipient.ok;
import static dev.rouse.testing.Recipient.reply;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.dispatch.Worker.Job;
import dev.rouse.testing.Api;
import dev.rouse.testing.Recipient;
import dev.rouse.testing.TestRouse;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class AsyncHttpTest {

    private static final Recipient.Behaviour STARTED = reply(202, "");

    private final TestRouse rouse = TestRouse.shared();
    private final Api admin = rouse.admin();
    private final Recipient recipient = new Recipient(STARTED);
    private final String agent = admin.newAgent(json(
            "{'transport': {'type': 'http', 'url': '%s', 'async': true}, 'concurrency': 1, 'retry': {'backoff': ['1ms']}}",
            recipient.url()));

    @AfterEach
    void close() {
        recipient.close();
    }

    @Test
    void a202MeansStartedAndTheAttemptKeepsItsSlotUntilItReports() {
        String first = send();
        String second = send();
        Job job = job(1);

        rouse.advanceClock(Duration.ofSeconds(60));
        job.report("heartbeat", "").expect(200);
        assertThat(admin.delivery(second).path("held_by").asString()).isEqualTo("concurrency");
        job.report("complete", "{'result': 'Looks good'}").expect(200);

        assertThat(admin.delivery(first).path("result").asString()).isEqualTo("Looks good");
        job(2).complete();
    }

    @Test
    void anyOtherAnswerEndsTheAttemptAsItWouldWithoutAsync() {
        recipient.behave(inTurn(reply(503, ""), reply(202, json("{'success': false, 'retryable': true}")), ok()));

        assertThat(admin.awaitState(send(), "delivered").path("attempt").asInt())
                .isEqualTo(3);
    }

    @Test
    void aReportThatOvertakesTheAnswerStands() {
        recipient.behave((call, exchange) -> {
            new Job(admin, call.json()).complete();
            reply(500, "").answer(call, exchange);
        });

        String first = send();
        admin.awaitState(send(), "delivered");

        assertThat(admin.delivery(first).path("state").asString()).isEqualTo("delivered");
        assertThat(recipient.calls()).hasSize(2);
    }

    @Test
    void silenceOrAReportedFailureBringsANewCallWithANewToken() {
        send();
        Job silent = job(1);

        rouse.advanceClock(Duration.ofSeconds(121));
        Job failing = job(2);
        failing.fail("{'error': 'Overloaded'}");

        assertThat(failing.call().at("/last_error/category").asString()).isEqualTo("interrupted");
        silent.report("complete", "{}").expect(409);
        job(3).complete();
    }

    @Test
    void withoutAsyncThereIsNoTokenAndA202IsASuccess() {
        admin.put("agents/" + agent, recipient.agent()).expect(200);

        admin.awaitState(send(), "delivered");

        assertThat(job(1).call().has("attempt_token")).isFalse();
    }

    private String send() {
        return admin.send(json("{'to': '%s'}", agent));
    }

    private Job job(int call) {
        return new Job(admin, recipient.awaitCalls(call).get(call - 1).json());
    }
}
