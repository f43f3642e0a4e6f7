package dev.rouse.dispatch;

import static dev.rouse.testing.Api.json;
import static dev.rouse.testing.Recipient.after;
import static dev.rouse.testing.Recipient.ok;
import static dev.rouse.testing.Recipient.reply;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.dispatch.Worker.Job;
import dev.rouse.testing.Api;
import dev.rouse.testing.Eventually;
import dev.rouse.testing.Recipient;
import dev.rouse.testing.Scratch;
import dev.rouse.testing.WithSender;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class MergeTest extends WithSender {

    private static final String MERGE = "'merge': {}";
    private static final String QUIET = "'merge': {'quiet': '10m', 'max_wait': '25m'}";
    private static final String THREAD = "'thread_key': 'pr:32'";
    private static final String OVERLOADED = "{'error': '503 Service Unavailable'}";

    @RegisterExtension
    final Workers workers = new Workers();

    @Test
    void tenMessagesToABusyAgentMakeOneFurtherCall() {
        var busy = new CountDownLatch(1);
        Recipient recipient = recipient(after(busy, reply(200, "done")));
        String agent = admin.newAgent(recipient.agent(MERGE));
        send(agent, THREAD);
        recipient.awaitCalls(1);
        List<String> ids = IntStream.range(0, 10)
                .mapToObj(n -> send(agent, THREAD, "'content': 'm" + n + "'"))
                .toList();
        busy.countDown();

        for (String id : ids) {
            JsonNode delivery = api.awaitState(id, "delivered");
            assertThat(delivery.path("result").asString()).isEqualTo("done");
            assertThat(delivery.path("attempts")).hasSize(1);
            assertThat(delivery.path("merged_into").stringValue(null))
                    .isEqualTo(id.equals(ids.get(9)) ? null : ids.get(9));
        }
        assertThat(recipient.calls()).hasSize(2);
        JsonNode call = recipient.calls().get(1).json();
        assertThat(idsIn(call)).isEqualTo(ids);
        assertThat(call.path("content").asString()).isEqualTo("m9");
        assertThat(call.at("/earlier/0/content").asString()).isEqualTo("m0");
    }

    @Test
    void nothingMergesUnlessTheAgentAsksForIt() {
        Worker worker = workers.with();
        String first = worker.send(THREAD);
        worker.send(THREAD);
        JsonNode call = worker.claim().call();
        assertThat(call.has("earlier")).isFalse();
        assertThat(idsIn(call)).containsExactly(first);
    }

    @Test
    void onlyAdjacentMessagesOfOneSenderMergeAndNoMoreThanMax() {
        Worker worker = workers.with("'merge': {'max': 2}");
        List<String> own = List.of(worker.send(THREAD), worker.send(THREAD), worker.send(THREAD));
        String others = send(worker.name(), THREAD);
        String last = worker.send(THREAD);
        assertThat(drain(worker)).containsExactly(own.subList(0, 2), own.subList(2, 3), List.of(others), List.of(last));
    }

    @ParameterizedTest
    @ValueSource(strings = {"'reply': true", "'timeout': '1m'"})
    void aMessageThatNeedsACallOfItsOwnDividesTheOthers(String field) {
        Worker worker = workers.with(MERGE);
        List<String> ids = List.of(
                send(worker.name(), THREAD),
                send(worker.name(), THREAD, field),
                send(worker.name(), THREAD),
                send(worker.name(), THREAD));
        assertThat(drain(worker)).containsExactly(ids.subList(0, 1), ids.subList(1, 2), ids.subList(2, 4));
    }

    @Test
    void aWorkflowsTasksDoNotMerge() {
        Worker worker = workers.with(MERGE);
        api.post(
                        "workflows",
                        json("{'tasks': [{'id': 'a', 'agent': '%1$s'}, {'id': 'b', 'agent': '%1$s'}]}", worker.name()))
                .expect(202);
        Eventually.await()
                .until(() -> admin.items("deliveries?to=" + worker.name()).size() == 2);
        assertThat(drain(worker)).map(List::size).containsExactly(1, 1);
    }

    @Test
    void bareWakeUpsOfOneSenderMergeWhateverLiesBetween() {
        Worker worker = workers.with(MERGE);
        String first = worker.send();
        String said = worker.send("'content': 'Hello'");
        String others = send(worker.name());
        String second = worker.send();
        assertThat(drain(worker)).containsExactly(List.of(first, second), List.of(said), List.of(others));
    }

    @Test
    void largeMessagesStopJoiningAtAMebibyte() {
        Worker worker = workers.with(MERGE);
        IntStream.range(0, 3).forEach(n -> worker.send(THREAD, "'content': '" + "x".repeat(400_000) + "'"));
        assertThat(drain(worker)).map(List::size).containsExactly(2, 1);
    }

    @Test
    void aDelayedMessageIsNotTakenAlongEarly() {
        Worker worker = workers.with(MERGE);
        String now = worker.send(THREAD);
        worker.send(THREAD, "'delay': '30d'");
        assertThat(drain(worker)).containsExactly(List.of(now));
    }

    @Test
    void aRetryHasTheSameMessagesAndEachGetsANoticeIfItFails() {
        Worker worker = workers.with(MERGE, "'retry': {'max_attempts': 2}");
        List<String> ids = List.of(worker.send(THREAD), worker.send(THREAD));
        Job first = worker.claim();
        assertThat(ids).map(this::stateOf).containsOnly("running");
        String late = worker.send(THREAD);
        first.fail(OVERLOADED);
        assertThat(ids).map(this::stateOf).containsOnly("retrying");

        admin.post("deliveries/" + ids.get(1) + "/retry").expect(200);
        Job second = worker.claim();
        assertThat(idsIn(second.call())).isEqualTo(ids);
        second.fail(OVERLOADED);

        assertThat(ids).map(this::stateOf).containsOnly("failed");
        assertThat(worker.notices())
                .map(notice -> notice.at("/payload/delivery_id").asString())
                .containsExactlyInAnyOrderElementsOf(ids);
        assertThat(drain(worker)).containsExactly(List.of(late));
    }

    @Test
    void aMergedCallCountsOnceTowardsLimitsAndHolds() {
        Worker worker = workers.with(MERGE, "'concurrency': 2", "'rate_limit': {'count': 3, 'per': '1h'}");
        IntStream.range(0, 6).forEach(n -> worker.send(THREAD));
        Job merged = worker.claim();
        worker.send("'content': 'Beside it'");
        worker.claim().complete();
        merged.fail(OVERLOADED);
        assertThat(worker.state()).isEqualTo("active");
        String third = worker.send("'content': 'Within the rate'");
        assertThat(worker.claim().id()).isEqualTo(third);
    }

    @Test
    void cancelingAnEarlierMessageLeavesTheCallToTheOthers() {
        Worker worker = workers.with(MERGE);
        List<String> ids = List.of(worker.send(THREAD), worker.send(THREAD), worker.send(THREAD));
        Job job = worker.claim();
        assertThat(admin.post("deliveries/" + ids.get(0) + "/cancel")
                        .expect(200)
                        .at("/last_error/may_have_run")
                        .asBoolean())
                .isTrue();
        job.complete();
        assertThat(ids).map(this::stateOf).containsExactly("canceled", "delivered", "delivered");
    }

    @ParameterizedTest
    @CsvSource({"after_failure, failed", "always, retrying"})
    void cancelingTheNewestInterruptsTheOthers(String rerun, String state) {
        Worker worker = workers.with(MERGE, "'rerun': '" + rerun + "'");
        String earlier = worker.send(THREAD);
        worker.send(THREAD);
        admin.post("deliveries/" + worker.claim().id() + "/cancel").expect(200);
        assertThat(stateOf(earlier)).isEqualTo(state);
        assertThat(admin.delivery(earlier).at("/last_error/may_have_run").asBoolean())
                .isTrue();
    }

    @Test
    void aRetryGoesOnWithoutTheNewestIfThatIsCanceled() {
        Worker worker = workers.with(MERGE);
        List<String> ids = List.of(worker.send(THREAD), worker.send(THREAD), worker.send(THREAD));
        worker.claim().fail(OVERLOADED);
        admin.post("deliveries/" + ids.get(2) + "/cancel").expect(200);
        rouse.advanceClock(Duration.ofMinutes(3));
        assertThat(drain(worker)).containsExactly(ids.subList(0, 2));
        assertThat(admin.delivery(ids.get(0)).path("merged_into").asString()).isEqualTo(ids.get(1));
    }

    @Test
    void aSilentWorkerLosesTheWholeCallAndAHeartbeatKeepsIt() {
        Worker worker = workers.with(MERGE);
        List<String> ids = List.of(worker.send(THREAD), worker.send(THREAD));
        Job job = worker.claim();
        for (int beat = 0; beat < 2; beat++) {
            rouse.advanceClock(Duration.ofSeconds(90));
            assertThat(job.report("heartbeat", "{}").status()).isLessThan(300);
        }
        assertThat(ids).map(this::stateOf).containsOnly("running");
        rouse.advanceClock(Duration.ofMinutes(3));
        ids.forEach(id -> admin.awaitState(id, "failed"));
    }

    @ParameterizedTest
    @ValueSource(strings = {THREAD, "'type': 'wake'"})
    void aCallWaitsUntilItsThreadHasBeenQuiet(String field) {
        Recipient recipient = recipient(ok());
        String agent = admin.newAgent(recipient.agent(QUIET));
        String first = send(agent, field);
        rouse.advanceClock(Duration.ofMinutes(6));
        String second = send(agent, field);
        rouse.advanceClock(Duration.ofMinutes(6));
        sendAndAwait("delivered", agent, "'content': 'In no thread'");
        assertThat(List.of(first, second))
                .map(id -> api.delivery(id).path("held_by").asString())
                .containsOnly("merge");

        rouse.advanceClock(Duration.ofMinutes(5));
        assertThat(idsIn(recipient.awaitCalls(2).get(1).json())).containsExactly(first, second);
    }

    @Test
    void aThreadThatNeverFallsQuietIsServedAtMaxWait() {
        Worker worker = workers.with(QUIET);
        for (int minute = 0; minute < 25; minute += 9) {
            worker.send(THREAD);
            assertThat(worker.findsNothing()).isTrue();
            rouse.advanceClock(Duration.ofMinutes(9));
        }
        assertThat(drain(worker)).map(List::size).containsExactly(3);
    }

    @ParameterizedTest
    @ValueSource(strings = {THREAD, "'type': 'wake'"})
    void anUrgentMessageEndsTheWait(String field) {
        Recipient recipient = recipient(ok());
        String agent = admin.newAgent(recipient.agent(QUIET));
        String first = send(agent, field);
        Eventually.await()
                .until(() -> Instant.parse(
                                api.delivery(first).path("next_attempt_at").asString())
                        .isAfter(rouse.now().plusSeconds(60)));
        String urgent = send(agent, field, "'priority': 'urgent'");
        assertThat(idsIn(recipient.awaitCalls(1).get(0).json())).containsExactly(first, urgent);
    }

    @Test
    void aMessageDoesNotWaitPastItsTtl() {
        Worker worker = workers.with(QUIET);
        assertThat(List.of(List.of(worker.send(THREAD, "'ttl': '5m'")))).isEqualTo(drain(worker));
    }

    @Test
    void messagesThatMayHaveRunAreRetriedByHandUnderTheirOwnKeys() {
        Worker worker = workers.with(MERGE);
        List<String> ids = List.of(worker.send(THREAD), worker.send(THREAD));
        admin.post("deliveries/" + worker.claim().id() + "/cancel").expect(200);
        ids.forEach(id -> admin.post("deliveries/" + id + "/retry").expect(200));
        assertThat(drain(worker)).containsExactly(ids.subList(0, 1), ids.subList(1, 2));
    }

    @Test
    void eachDeliveryOfAFailedCallGoesByItsOwnPolicy() {
        Worker worker = workers.with(MERGE);
        String once = worker.send(THREAD, "'retry': {'max_attempts': 1}");
        worker.send(THREAD);
        assertThat(worker.claim().fail(OVERLOADED)).isEqualTo("retrying");
        assertThat(stateOf(once)).isEqualTo("failed");
    }

    @Test
    void takingQuietAwayEndsTheWait() {
        Worker worker = workers.with(QUIET);
        String id = worker.send(THREAD);
        assertThat(worker.findsNothing()).isTrue();
        admin.call("PATCH", "agents/" + worker.name(), json("{'merge': null}")).expect(200);
        assertThat(worker.claim().id()).isEqualTo(id);
    }

    @Test
    void threadsThatWaitForQuietDoNotHoldUpOtherWork() {
        Worker worker = workers.with(QUIET, "'concurrency': 1");
        IntStream.range(0, 20).forEach(n -> worker.send("'thread_key': 'thread-" + n + "'"));
        String ready = worker.send("'content': 'In no thread'");
        assertThat(worker.claim().id()).isEqualTo(ready);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {"{'max': 0} | merge.max", "{'max': 101} | merge.max", "{'max_wait': '1m'} | merge.max_wait"})
    void aMistakeInMergeIsNamed(String merge, String field) {
        Api.Reply reply = admin.put("agents/" + Scratch.name("agent"), json("{'merge': " + merge + "}"));
        assertThat(reply.status()).isBetween(400, 422);
        assertThat(reply.json().path("detail").asString()).contains(field);
    }

    /** Completes all that can be claimed, and returns the deliveries of each call. */
    private static List<List<String>> drain(Worker worker) {
        List<List<String>> calls = new ArrayList<>();
        for (Api.Reply claim = worker.tryClaim(); claim.status() == 200; claim = worker.tryClaim()) {
            calls.add(idsIn(claim.json()));
            new Job(worker.api(), claim.json()).complete();
        }
        return calls;
    }

    static List<String> idsIn(JsonNode call) {
        return Stream.concat(call.path("earlier").valueStream(), Stream.of(call))
                .map(message -> message.path("delivery_id").asString())
                .toList();
    }
}
