package dev.rouse.mcp;

import static dev.rouse.testing.Api.json;
import static dev.rouse.testing.Checked.text;
import static dev.rouse.testing.Checked.texts;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.testing.TestDatabase;
import dev.rouse.testing.TestRouse;
import dev.rouse.testing.WaitingCommand;
import dev.rouse.testing.WithSender;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** What the tools do under the key of a running command. */
class AttemptToolsTest extends WithSender {

    private static final WaitingCommand COMMAND = new WaitingCommand();
    private static TestRouse own;

    private final String reader = admin.newAgent("{}");

    AttemptToolsTest() {
        super(own);
    }

    @BeforeAll
    static void start() {
        own = TestRouse.start(TestDatabase.create(), """
                rouse:
                  agents:
                    lumen: &command {transport: %s, concurrency: 10, description: Reviews pull requests}
                    myra: {<<: *command, concurrency: 1}
                    merger: {<<: *command, merge: {max: 10}}
                    model: {<<: *command, fallback: {type: command, cli: claude, program: "false", directory: /}}
                """.formatted(COMMAND.transport()));
    }

    @AfterAll
    static void stop() {
        own.close();
    }

    @Test
    void sendsStayInTheAttemptsThreadUnlessTheyNameAnother() {
        String id = send("lumen", "'thread_key': 'pr:32'");
        try (McpAgent attempt = attemptOf(id)) {
            attempt.call("send_to_inbox", "{'to': '%s', 'content': 'here'}", reader);
            attempt.call("trigger_agent", "{'to': '%s', 'thread_key': 'other'}", reader);
        }
        api.withKey(COMMAND.keyOf(id))
                .post("triggers/batch", json("{'triggers': [%s]}", trigger(reader)))
                .expect(202);

        assertThat(texts(unread(reader), "/thread_key")).containsExactly("pr:32", "other", "");
    }

    @Test
    void overRestOnlyTheSendsOfACodingAgentStayInItsThread() {
        api.withKey(COMMAND.keyOf(send("model", "'thread_key': 'pr:33'")))
                .post("triggers/batch", json("{'triggers': [%s]}", trigger(reader)))
                .expect(202);

        assertThat(texts(unread(reader), "/thread_key")).containsExactly("pr:33");
    }

    @Test
    void aQuestionFromAnAttemptWithNoThreadGetsOne() {
        String id = send("lumen");
        try (McpAgent attempt = attemptOf(id)) {
            attempt.call("send_to_inbox", "{'to': '%s', 'reply': true}", reader);
            attempt.call("send_to_inbox", "{'to': '%s'}", reader);
            assertThat(attempt.refusal("send_to_inbox", "{'to': '%s', 'reply': true, 'wake': false}", reader))
                    .contains("reply: would never come");
        }

        assertThat(texts(unread(reader), "/thread_key")).containsExactly("delivery:" + id, "");
    }

    @Test
    void anAttemptInAnotherThreadMayRepeatASend() {
        String once = trigger(reader, "'source_id': 'daily'");

        api.withKey(COMMAND.keyOf(send("model", "'thread_key': 'monday'")))
                .post("triggers", once)
                .expect(202);
        api.withKey(COMMAND.keyOf(send("model", "'thread_key': 'tuesday'")))
                .post("triggers", once)
                .expect(200);

        assertThat(texts(unread(reader), "/thread_key")).containsExactly("monday");
    }

    @Test
    void aWorkflowThatAnAttemptStartsReportsToItsThread() {
        String plan = json("{'source_id': 'rest', 'tasks': [{'id': 'rest', 'wait': '1ms'}]}");

        JsonNode started = api.withKey(COMMAND.keyOf(send("model", "'thread_key': 'one'")))
                .post("workflows", plan)
                .expect(202);
        api.withKey(COMMAND.keyOf(send("model", "'thread_key': 'two'")))
                .post("workflows", plan)
                .expect(200);

        assertThat(text(started, "/thread_key")).isEqualTo("one");
    }

    @Test
    void completingEndsTheAttemptsOwnDeliveryAndSendsTheReply() {
        String id = send("lumen", "'reply': true");
        try (McpAgent attempt = attemptOf(id)) {
            assertThat(attempt.refusal("complete_delivery", "{'id': '%s'}", send(reader)))
                    .startsWith("not_found");
            assertThat(text(attempt.call("complete_delivery", "{'result': 'Approved'}"), "/state"))
                    .isEqualTo("delivered");
        }
        COMMAND.exit(id, 1);

        assertThat(texts(notices(), "/content")).containsExactly("Approved");
    }

    @Test
    void failingIsClassifiedAndRetriedAsTheAttemptSays() {
        String refused = send("lumen");
        String later = send("lumen");
        try (McpAgent first = attemptOf(refused);
                McpAgent second = attemptOf(later)) {
            first.call("fail_delivery", "{'error': 'There is no such pull request', 'error_code': 'no_pr'}");
            second.call("fail_delivery", "{'error': 'The workspace is locked', 'retryable': true, 'retry_after': 600}");
        }

        assertThat(stateOf(refused)).isEqualTo("failed");
        assertThat(text(admin.delivery(refused), "/last_error/error_code")).isEqualTo("no_pr");
        assertThat(stateOf(later)).isEqualTo("retrying");
    }

    @Test
    void anAgentsOwnKeyCannotEndAnAttempt() {
        String id = sendAndAwait("running", "lumen");
        try (var lumen = McpAgent.connect("lumen", admin.as("lumen"))) {
            assertThat(lumen.refusal("complete_delivery", "{}")).isEqualTo("invalid_request: id: is required");
            assertThat(lumen.refusal("fail_delivery", "{'id': '%s'}", id)).startsWith("forbidden");
        }
    }

    @Test
    void theInboxLeavesOutTheRunningMessageWhoseReadingLeavesAQuestionToRun() {
        String running = send("myra");
        try (McpAgent attempt = attemptOf(running)) {
            String question = send("myra", "'reply': true");

            assertThat(texts(
                            attempt.call("get_inbox", "{'status': 'all'}")
                                    .path("items")
                                    .values(),
                            "/id"))
                    .containsExactly(question);
            assertThat(attempt.call("mark_inbox_read", "{'ids': ['%s']}", question)
                            .path("count")
                            .asInt())
                    .isZero();
            COMMAND.exit(running, 0);
            api.awaitState(question, "running");
        }
    }

    @Test
    void theInboxLeavesOutTheMessagesThatWereMergedIntoTheCall() {
        admin.post("agents/merger/pause").expect(200);
        send("merger", "'thread_key': 't'");
        String newest = send("merger", "'thread_key': 't'");
        admin.post("agents/merger/resume").expect(200);
        try (McpAgent attempt = attemptOf(newest)) {
            String later = send("merger", "'thread_key': 't'");

            assertThat(texts(attempt.call("get_inbox", "{}").path("items").values(), "/id"))
                    .containsExactly(later);
        }
    }

    @Test
    void everyKeyThatListsAnAgentIsShownItsDescriptionAndNoMore() {
        try (var agent = McpAgent.connect(sender, api)) {
            assertThat(agent.call("list_agents", "{}").path("items").values())
                    .map(JsonNode::toString)
                    .contains(
                            json("{'name':'lumen','description':'Reviews pull requests'}"),
                            json("{'name':'%s'}", reader));
        }
        assertThat(admin.as("lumen").get("agents/lumen").expect(200).propertyNames())
                .contains("description")
                .doesNotContain("transport");
        assertThat(text(
                        admin.put("agents/wordy", json("{'description': '%s'}", "x".repeat(1_001)))
                                .expect(400),
                        "/detail"))
                .isEqualTo("description: has 1001 characters; the limit is 1000");
    }

    private McpAgent attemptOf(String deliveryId) {
        return McpAgent.connect("", api.withKey(COMMAND.keyOf(deliveryId)));
    }
}
