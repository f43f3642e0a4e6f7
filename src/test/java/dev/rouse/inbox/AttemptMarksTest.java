package dev.rouse.inbox;

import static dev.rouse.testing.Api.json;
import static dev.rouse.testing.Checked.text;
import static dev.rouse.testing.Checked.texts;
import static dev.rouse.testing.Eventually.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.json.Json;
import dev.rouse.testing.Api;
import dev.rouse.testing.TestDatabase;
import dev.rouse.testing.TestRouse;
import dev.rouse.testing.WaitingCommand;
import dev.rouse.testing.WithSender;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** A command marks messages read with its attempt's key. */
class AttemptMarksTest extends WithSender {

    private static final WaitingCommand COMMAND = new WaitingCommand();
    private static TestRouse own;

    AttemptMarksTest() {
        super(own);
    }

    @BeforeAll
    static void start() {
        own = TestRouse.start(TestDatabase.create(), """
                rouse:
                  agents:
                    lumen: &command {transport: %s, pause_after: 0}
                    myra: *command
                    wren: *command
                    wide: {<<: *command, concurrency: 2}
                """.formatted(COMMAND.transport()));
    }

    @AfterAll
    static void stop() {
        own.close();
    }

    @Test
    void marksCountWhenTheAttemptSucceedsAndNeverEndAWorkflowTask() {
        String running = send("lumen");
        Api attempt = api.withKey(COMMAND.keyOf(running));
        List<String> jobs = List.of(send("lumen"), send("lumen", "'thread_key': 't'"), send("lumen", "'wake': false"));
        api.post("workflows", json("{'tasks': [{'id': 'review', 'agent': 'lumen'}]}"))
                .expect(202);
        List<String> seen = await().until(() -> texts(unread("lumen"), "/id"), ids -> ids.size() == 5);
        String task = seen.get(4);

        assertThat(mark(attempt, "lumen", seen)).isEqualTo(3);

        assertThat(unread("lumen")).hasSize(5);
        assertThat(texts(attempt.items("agents/lumen/inbox"), "/id")).containsExactly(task);
        COMMAND.exit(running, 0);
        api.awaitState(running, "delivered");
        assertThat(jobs).map(api::delivery).allSatisfy(job -> {
            assertThat(text(job, "/state")).isEqualTo("stored");
            assertThat(job.path("read").asBoolean()).isTrue();
            assertThat(job.path("attempts")).isEmpty();
        });
        api.awaitState(task, "running");
    }

    @Test
    void theMarksOfAnAttemptThatFailsOrIsCanceledAreDroppedAndTheMessagesRun() {
        String failing = send("myra");
        Api attempt = api.withKey(COMMAND.keyOf(failing));
        String canceled = send("myra");
        String last = send("myra");
        String mail = send("myra", "'wake': false");
        mark(attempt, "myra", List.of(canceled, last, mail));
        COMMAND.exit(failing, 3);

        mark(api.withKey(COMMAND.keyOf(canceled)), "myra", List.of(last, mail));
        api.post("deliveries/" + canceled + "/cancel").expect(200);

        COMMAND.exit(last, 0);
        api.awaitState(last, "delivered");
        assertThat(api.delivery(mail).path("read").asBoolean()).isFalse();
    }

    @Test
    void aMarkedMessageDoesNotStartInAFreeSlotNorWhenItsThreadMovesOn() {
        String reader = send("wide");
        String head = send("wide", "'thread_key': 't'");
        Api attempt = api.withKey(COMMAND.keyOf(reader));
        COMMAND.keyOf(head);
        List<String> marked = List.of(send("wide", "'thread_key': 't'"), send("wide"));
        String later = send("wide");
        mark(attempt, "wide", marked);

        COMMAND.exit(head, 0);

        api.awaitState(later, "running");
        assertThat(marked).map(this::stateOf).containsOnly("queued");
        COMMAND.exit(reader, 0);
        marked.forEach(id -> api.awaitState(id, "stored"));
    }

    @Test
    void afterItHasReportedSuccessACommandsMarksCountAtOnce() {
        String running = send("wren");
        Api attempt = api.withKey(COMMAND.keyOf(running));
        String waiting = send("wren");
        attempt.post("deliveries/" + running + "/complete").expect(200);

        mark(attempt, "wren", List.of(waiting));

        assertThat(stateOf(waiting)).isEqualTo("stored");
        COMMAND.exit(running, 0);
    }

    private static int mark(Api attempt, String agent, List<String> ids) {
        return attempt.post("agents/" + agent + "/inbox/read", Json.write(Map.of("ids", ids)))
                .expect(200)
                .path("count")
                .asInt();
    }
}
