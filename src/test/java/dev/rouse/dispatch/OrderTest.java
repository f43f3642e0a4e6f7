package dev.rouse.dispatch;

import static dev.rouse.testing.Api.json;
import static dev.rouse.testing.Recipient.after;
import static dev.rouse.testing.Recipient.ok;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.dispatch.Worker.Job;
import dev.rouse.testing.Api;
import dev.rouse.testing.Recipient;
import dev.rouse.testing.TestRouse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

class OrderTest {

    private static final String THREAD = "'thread_key': 'pr:32'";

    @RegisterExtension
    final Workers workers = new Workers();

    private final TestRouse rouse = TestRouse.shared();
    private final Api admin = rouse.admin();

    @Test
    void higherPriorityGoesFirstAndThenOlder() {
        var open = new CountDownLatch(1);
        try (var recipient = new Recipient(after(open, ok()))) {
            String agent = admin.newAgent(recipient.agent("'concurrency': 1"));
            admin.send(json("{'to': '%s', 'priority': 'low'}", agent));
            recipient.awaitCalls(1);
            List<String> ids = Stream.of("low", "normal", "urgent", "high", "normal", "urgent")
                    .map(priority -> admin.send(json("{'to': '%s', 'priority': '%s'}", agent, priority)))
                    .toList();

            open.countDown();

            assertThat(recipient.awaitCalls(7).subList(1, 7))
                    .map(call -> ids.indexOf(call.json().path("delivery_id").asString()))
                    .containsExactly(2, 5, 3, 1, 4, 0);
            admin.awaitState(ids.get(0), "delivered");
        }
    }

    @Test
    void aThreadRunsOneAtATimeInTheOrderAcceptedWhateverThePriority() {
        Worker worker = workers.with();
        String first = worker.send(THREAD, "'priority': 'low'");
        String second = worker.send(THREAD, "'priority': 'urgent'");

        Job job = worker.claim();

        assertThat(job.id()).isEqualTo(first);
        assertThat(worker.findsNothing()).isTrue();
        assertThat(worker.heldBy(second)).isEqualTo("thread");
        job.complete();
        assertThat(worker.claim().id()).isEqualTo(second);
    }

    @Test
    void aRetryHoldsItsOwnThreadOnlyAndAFinalFailureFreesIt() {
        Worker worker = workers.with();
        Worker colleague = workers.with();
        String first = worker.send(THREAD);
        String second = worker.send(THREAD);
        worker.claim().fail("{'retryable': true}");

        String elsewhere = worker.send("'thread_key': 'pr:33'");
        String sameThread = colleague.send(THREAD);

        assertThat(colleague.claim().id()).isEqualTo(sameThread);
        Job unrelated = worker.claim();
        assertThat(unrelated.id()).isEqualTo(elsewhere);
        unrelated.complete();
        assertThat(worker.findsNothing()).isTrue();
        rouse.advanceClock(Duration.ofSeconds(133));
        Job retry = worker.claim();
        assertThat(retry.id()).isEqualTo(first);
        retry.fail("{'retryable': false}");
        assertThat(worker.claim().id()).isEqualTo(second);
    }

    @Test
    void aDelayedDeliveryJoinsItsThreadWhenDue() {
        Worker worker = workers.with();
        String delayed = worker.send(THREAD, "'delay': '1m'");
        String before = worker.send(THREAD);
        rouse.advanceClock(Duration.ofSeconds(61));
        String later = worker.send(THREAD);

        assertThat(drain(worker)).containsExactly(before, delayed, later);
    }

    @Test
    void aManualRetryJoinsTheTailOfItsThread() {
        Worker worker = workers.with();
        String first = worker.send(THREAD);
        String second = worker.send(THREAD);
        worker.claim().fail("{'retryable': false}");

        admin.post("deliveries/" + first + "/retry").expect(200);

        assertThat(drain(worker)).containsExactly(second, first);
    }

    @Test
    void aHeadThatIsCanceledReadOrExpiredFreesItsThread() {
        Worker worker = workers.with();
        String canceled = worker.send(THREAD);
        String read = worker.send(THREAD);
        String expiring = worker.send(THREAD, "'ttl': '1m'");
        String last = worker.send(THREAD);
        worker.claim();
        assertThat(worker.findsNothing()).isTrue();

        admin.post("deliveries/" + canceled + "/cancel").expect(200);
        admin.post("agents/" + worker.name() + "/inbox/read", json("{'ids': ['%s']}", read))
                .expect(200);
        rouse.advanceClock(Duration.ofSeconds(61));
        admin.awaitState(expiring, "failed");

        assertThat(drain(worker)).containsExactly(last);
    }

    @Test
    void aBatchKeepsItsOrderWithinAThread() {
        Worker worker = workers.with();
        String triggers = String.join(",", Collections.nCopies(20, worker.trigger(THREAD)));

        JsonNode accepted = admin.post("triggers/batch", json("{'triggers': [%s]}", triggers))
                .expect(202);

        assertThat(drain(worker))
                .hasSize(20)
                .isEqualTo(accepted.findValues("deliveries").stream()
                        .map(deliveries -> deliveries.at("/0/id").asString())
                        .toList());
    }

    private static List<String> drain(Worker worker) {
        List<String> ids = new ArrayList<>();
        for (Api.Reply reply = worker.tryClaim(); reply.status() != 204; reply = worker.tryClaim()) {
            var job = new Job(worker.api(), reply.expect(200));
            job.complete();
            ids.add(job.id());
        }
        return ids;
    }
}
