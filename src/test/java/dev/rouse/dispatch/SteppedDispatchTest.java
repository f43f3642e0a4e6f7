package dev.rouse.dispatch;

import static dev.rouse.testing.Api.json;
import static dev.rouse.testing.Recipient.hang;
import static dev.rouse.testing.Recipient.inTurn;
import static dev.rouse.testing.Recipient.ok;
import static dev.rouse.testing.Recipient.reply;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.agent.Agents;
import dev.rouse.testing.Eventually;
import dev.rouse.testing.ManualJobs;
import dev.rouse.testing.Recipient;
import dev.rouse.testing.TestClock;
import dev.rouse.testing.TestDatabase;
import dev.rouse.testing.TestRouse;
import dev.rouse.testing.WithSender;
import dev.rouse.web.LoadShedding;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** Dispatch one step at a time, on a monotonic clock that stands still. The reconciler runs only when a test says so. */
class SteppedDispatchTest extends WithSender {

    private static final ManualJobs JOBS =
            new ManualJobs("dispatcher", "recorder", "reconciler", "cancels", "work-scan");
    private static final TestRouse ROUSE = TestRouse.start(TestDatabase.create(), new TestClock(false), JOBS, "");

    SteppedDispatchTest() {
        super(ROUSE);
    }

    @BeforeEach
    void endTheLoad() {
        rouse.advanceClock(Duration.ofSeconds(1));
    }

    @AfterAll
    static void stop() {
        JOBS.resume();
        ROUSE.close();
    }

    @Test
    void aRetryStartsAtTheFirstStepAfterItsBackoff() {
        String agent = owned(recipient(inTurn(reply(503, ""), ok())));
        String id = send(agent);
        record(1);

        JOBS.step("dispatcher");
        assertThat(stateOf(id)).isEqualTo("retrying");
        rouse.advanceClock(Duration.ofSeconds(133));
        JOBS.step("dispatcher");
        assertThat(stateOf(id)).isEqualTo("running");
        record(1);
        assertThat(stateOf(id)).isEqualTo("delivered");
    }

    @Test
    void triggersBatchesAndTasksShareTheSlotsAndStartWithNoStepOfTheDispatcher() {
        Recipient recipient = recipient(ok());
        String agent = owned(recipient, "'concurrency': 3");

        send(agent);
        api.post("workflows", json("{'tasks': [{'id': 'one', 'agent': '%s'}]}", agent))
                .expect(202);
        recipient.awaitCalls(2);
        JsonNode batch = batch(agent, 2);

        assertThat(batch.findValuesAsString("state")).containsExactly("running", "queued");
        assertThat(recipient.awaitCalls(3)).hasSize(3);
    }

    @Test
    void underLoadASuccessFreesItsSlotBeforeItIsWritten() {
        Recipient recipient = recipient(ok());
        String agent = owned(recipient, "'concurrency': 1");
        batch(owned(recipient(ok()), "'concurrency': 32"), 32);
        assertThat(rouse.bean(BatchingPolicy.class).isUnderLoad()).isFalse();
        record(32);
        assertThat(rouse.bean(BatchingPolicy.class).isUnderLoad()).isTrue();

        String first = send(agent);
        awaitEnded(1);
        String second = send(agent);

        assertThat(recipient.awaitCalls(2)).hasSize(2);
        assertThat(List.of(first, second)).map(this::stateOf).containsOnly("running");
        record(2);
    }

    @ParameterizedTest
    @CsvSource({"true, 4, running", "false, 4, queued", "true, 1, queued"})
    void underLoadHandedOverWorkGathersForAPollAndMayBePassed(boolean underLoad, int concurrency, String state) {
        String agent = owned(recipient(ok()), "'concurrency': " + concurrency);
        int agentId = rouse.bean(Agents.class).require(agent).id();
        rouse.bean(AgentQueues.class).expectWork(agentId, Instant.EPOCH);
        assertThat(stateOf(send(agent))).isEqualTo("queued");
        if (underLoad) {
            rouse.bean(BatchingPolicy.class).countOutcomes(32);
        }
        JOBS.step("dispatcher");
        record(1);
        rouse.bean(AgentQueues.class).expectWork(agentId, Instant.EPOCH);

        // An urgent trigger does not wait for a slot.
        String id = send(agent, "'priority': 'urgent'");

        assertThat(stateOf(id)).isEqualTo(state);
        api.post("deliveries/" + id + "/cancel").expect(200);
    }

    @Test
    void aCanceledAttemptIsStoppedByTheReconciler() {
        String agent = owned(recipient(hang()), "'concurrency': 1");
        api.post("deliveries/" + send(agent) + "/cancel").expect(200);
        String next = send(agent);

        JOBS.step("dispatcher");
        assertThat(stateOf(next)).isEqualTo("queued");
        JOBS.step("cancels");
        record(1);
        JOBS.step("dispatcher");
        assertThat(stateOf(next)).isEqualTo("running");
    }

    @Test
    void everyWayInIsShedByTheSameLimit() {
        String agent = admin.newAgent(json("{'transport': {'type': 'pull'}}"));
        AtomicInteger waiting = rouse.bean(LoadShedding.class).waitingForCommit();
        String plan = json("{'tasks': [{'id': 'one', 'agent': '%s'}]}", agent);

        waiting.addAndGet(1_000);
        List<String> answers = List.of(
                api.post("triggers", trigger(agent)).body(),
                api.post("triggers/batch", "{\"triggers\": [" + trigger(agent) + "]}")
                        .body(),
                api.post("workflows", plan).body(),
                callTool("send_to_inbox", trigger(agent)),
                callTool("start_workflow", plan));
        waiting.addAndGet(-1_000);

        assertThat(answers).allMatch(answer -> answer.contains("saturated"));
        assertThat(admin.items("deliveries?to=" + agent)).isEmpty();
    }

    private String callTool(String name, String arguments) {
        return api.post(
                        "/mcp",
                        json(
                                "{'jsonrpc': '2.0', 'id': 1, 'method': 'tools/call', 'params': {'name': '%s', 'arguments': %s}}",
                                name, arguments))
                .body();
    }

    /** A new agent that this node has taken, and whose queue it knows to be empty. */
    private String owned(Recipient recipient, String... fields) {
        String agent = admin.newAgent(recipient.agent(fields));
        rouse.bean(AgentQueues.class)
                .expectWork(rouse.bean(Agents.class).require(agent).id(), Instant.EPOCH);
        JOBS.step("dispatcher");
        return agent;
    }

    private JsonNode batch(String agent, int count) {
        return api.post("triggers/batch", "{\"triggers\": " + Collections.nCopies(count, trigger(agent)) + "}")
                .expect(202);
    }

    private void awaitEnded(int count) {
        Eventually.await().until(() -> rouse.bean(Recorder.class).unwritten() >= count);
    }

    private void record(int count) {
        awaitEnded(count);
        JOBS.step("recorder");
    }

    @AfterEach
    void stopWhatStillRuns() {
        rouse.bean(RunningAttempts.class).interruptAll();
        Eventually.await().until(() -> {
            JOBS.step("recorder");
            return rouse.bean(RunningAttempts.class).count() == 0;
        });
    }
}
