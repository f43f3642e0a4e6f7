package dev.rouse.mcp;

import static dev.rouse.testing.Recipient.ok;
import static dev.rouse.testing.Recipient.reply;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.json.Json;
import dev.rouse.testing.Api;
import dev.rouse.testing.Recipient;
import dev.rouse.testing.TestRouse;
import io.modelcontextprotocol.spec.McpSchema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class McpToolsTest {
    private final Api admin = TestRouse.shared().admin();
    private final McpAgent wren = McpAgent.create();
    private final McpAgent myra = McpAgent.create();

    @AfterEach
    void disconnect() {
        wren.close();
        myra.close();
    }

    @Test
    void theToolsSayWhatTheyChange() {
        String reads = "read-only idempotent";
        String ends = "destructive idempotent";

        assertThat(tools().stream().collect(Collectors.toMap(McpSchema.Tool::name, McpToolsTest::hints)))
                .isEqualTo(Map.ofEntries(
                        Map.entry("send_to_inbox", "open-world"),
                        Map.entry("trigger_agent", "open-world"),
                        Map.entry("get_trigger", reads),
                        Map.entry("get_inbox", reads),
                        Map.entry("mark_inbox_read", ends),
                        Map.entry("complete_delivery", ends),
                        Map.entry("fail_delivery", ends),
                        Map.entry("list_threads", reads),
                        Map.entry("get_thread_messages", reads),
                        Map.entry("list_agents", reads),
                        Map.entry("start_workflow", "open-world"),
                        Map.entry("get_workflow_status", reads),
                        Map.entry("list_workflows", reads),
                        Map.entry("cancel_workflow", ends)));
    }

    @Test
    void aLongAnswerIsTheSameAsTextAndAsStructuredContent() {
        String content = "a😀é\"\\\n\u2028😀😀".repeat(9_000);
        admin.post("triggers", Json.write(Map.of("to", wren.name(), "content", content)))
                .expect(202);

        assertThat(wren.call("get_inbox", "{}").at("/items/0/content").asString())
                .isEqualTo(content);
    }

    @Test
    void everyToolHasAPlainDescribedSchemaAndIsInTheManual() throws IOException {
        String manual = Files.readString(Path.of("docs/mcp.md"));

        assertThat(tools()).allSatisfy(tool -> {
            JsonNode schema = Json.MAPPER.valueToTree(tool.inputSchema());
            assertThat(manual).contains("`" + tool.name() + "`");
            assertThat(schema.toString()).doesNotContain("$ref", "anyOf");
            assertThat(schema.path("properties").values())
                    .isNotEmpty()
                    .allMatch(field -> field.has("type") && field.has("description"));
            schema.path("required")
                    .forEach(
                            field -> assertThat(wren.refusal(tool.name(), "{}")).contains(field.asString() + ": "));
        });
    }

    @Test
    void aMessageWakesItsRecipientAndTheSenderReadsTheResult() {
        try (var recipient = new Recipient(reply(200, "{\"approved\": true}"))) {
            String send = "{'to': '%s', 'content': 'Review', 'source_id': 'm1', 'priority': 'HIGH'}";
            String to = admin.newAgent(recipient.agent());
            String id = idOf(wren.call("send_to_inbox", send, to));

            JsonNode trigger = wren.call("get_trigger", "{'id': '%s', 'wait': '30s'}", id);

            assertThat(trigger.at("/deliveries/0/result/approved").asBoolean()).isTrue();
            assertThat(trigger).isEqualTo(admin.get("triggers/" + id).expect(200));
            assertThat(idOf(wren.call("send_to_inbox", send, to))).isEqualTo(id);
            assertThat(recipient.calls())
                    .extracting(call -> call.json().path("from").asString())
                    .containsExactly(wren.name());
        }
    }

    @Test
    void aMessageCanBeStoredWithoutWakingAndAnAgentWokenWithoutAMessage() {
        try (var recipient = new Recipient(ok())) {
            String to = admin.newAgent(recipient.agent());

            JsonNode stored = wren.call("send_to_inbox", "{'to': ['%s'], 'content': 'FYI', 'wake': false}", to);
            wren.call("trigger_agent", "{'to': ['%s']}", to);

            assertThat(stored.at("/deliveries/0/state").asString()).isEqualTo("stored");
            assertThat(recipient.awaitCalls(1))
                    .singleElement()
                    .matches(call -> call.json().path("content").isNull());
        }
    }

    @Test
    void aFailureNoticeIsReadAndThenMarkedRead() {
        try (var recipient = new Recipient(reply(401, "The login has expired"))) {
            wren.call("trigger_agent", "{'to': '%s'}", admin.newAgent(recipient.agent()));

            JsonNode notice = wren.call("get_inbox", "{'type': 'trigger_failed', 'wait': '30s'}")
                    .at("/items/0");

            assertThat(notice.path("content").asString()).contains("The login has expired");
            assertThat(wren.call("get_inbox", "{}").path("items")).containsExactly(notice);
            wren.call("mark_inbox_read", "{'ids': ['%s']}", idOf(notice));
            assertThat(wren.call("get_inbox", "{}").path("items")).isEmpty();
            assertThat(wren.call("get_inbox", "{'status': 'read'}").path("items"))
                    .hasSize(1);
        }
    }

    @Test
    void aConversationIsReadInOrderAPageAtATime() {
        String say = "{'to': '%s', 'thread_key': 'plan', 'content': '%s'}";
        wren.call("send_to_inbox", say, myra.name(), "Ready?");
        myra.call("send_to_inbox", say, wren.name(), "Yes");

        JsonNode first = wren.call("get_thread_messages", "{'thread_key': 'plan', 'limit': 1}");
        JsonNode rest = wren.call(
                "get_thread_messages",
                "{'thread_key': 'plan', 'cursor': '%s'}",
                first.path("next_cursor").asString());

        assertThat(wren.call("list_threads", "{}").findValuesAsString("thread_key"))
                .containsExactly("plan");
        assertThat(first.findValuesAsString("content")).containsExactly("Ready?");
        assertThat(rest.findValuesAsString("content")).containsExactly("Yes");
    }

    @Test
    void oneAgentCannotReadOrActForAnother() {
        JsonNode own = myra.call("send_to_inbox", "{'to': '%s', 'thread_key': 'diary'}", myra.name());
        String item = own.at("/deliveries/0/id").asString();

        assertThat(wren.refusal("get_inbox", "{'name': '%s'}", myra.name())).startsWith("not_found");
        assertThat(wren.refusal("mark_inbox_read", "{'name': '%s', 'ids': ['%s']}", myra.name(), item))
                .startsWith("not_found");
        assertThat(wren.refusal("get_trigger", "{'id': '%s'}", idOf(own))).startsWith("not_found");
        assertThat(wren.refusal("send_to_inbox", "{'from': '%1$s', 'to': '%1$s'}", myra.name()))
                .startsWith("forbidden");
        assertThat(wren.call("get_thread_messages", "{'thread_key': 'diary'}").path("items"))
                .isEmpty();
        assertThat(wren.call("list_agents", "{}").path("items")).isNotEmpty().allMatch(agent -> agent.size() == 1);
        try (McpAgent asAdmin = McpAgent.connect("admin", admin)) {
            assertThat(idOf(asAdmin.call("get_inbox", "{'name': '%s'}", myra.name())
                            .at("/items/0")))
                    .isEqualTo(item);
        }
    }

    @Test
    void aWorkflowRunsToItsEnd() {
        try (var recipient = new Recipient(reply(200, "{\"words\": 7}"))) {
            String id = idOf(wren.call("start_workflow", """
                    {'input': {'topic': 'tides'}, 'tasks': [
                      {'id': 'draft', 'agent': '%1$s', 'content': 'Write about ${input.topic}'},
                      {'id': 'check', 'agent': '%1$s', 'depends_on': ['draft'], 'content': '${draft.result.words} words'}]}
                    """, admin.newAgent(recipient.agent())));

            JsonNode workflow = wren.call("get_workflow_status", "{'id': '%s', 'wait': '30s'}", id);

            assertThat(workflow.path("state").asString()).isEqualTo("completed");
            assertThat(recipient.calls())
                    .extracting(call -> call.json().path("content").asString())
                    .containsExactly("Write about tides", "7 words");
            assertThat(wren.refusal("cancel_workflow", "{'id': '%s'}", id)).startsWith("workflow_ended");
        }
    }

    @Test
    void onlyItsStarterListsAndCancelsAWorkflow() {
        String id = idOf(wren.call("start_workflow", "{'tasks': [{'id': 'rest', 'wait': '20d'}]}"));

        assertThat(myra.call("list_workflows", "{}").path("items")).isEmpty();
        assertThat(myra.refusal("cancel_workflow", "{'id': '%s'}", id)).startsWith("not_found");
        assertThat(wren.call("cancel_workflow", "{'id': '%s'}", id))
                .isEqualTo(wren.call("cancel_workflow", "{'id': '%s'}", id));
        assertThat(wren.call("list_workflows", "{'state': 'canceled'}").findValuesAsString("id"))
                .containsExactly(id);
    }

    @Test
    void aRefusalNamesTheFieldAndTheCause() {
        assertThat(wren.refusal("send_to_inbox", "{'to': 'admin', 'body': 'Hi'}"))
                .startsWith("unknown_field: body")
                .contains("content");
        assertThat(wren.refusal("send_to_inbox", "{'to': 'no-such-agent'}"))
                .startsWith("unknown_recipient: to")
                .contains("no-such-agent");
        assertThat(wren.refusal("trigger_agent", "{'to': 'admin', 'content': 'Hi'}"))
                .startsWith("unknown_field: content");
        assertThat(wren.refusal("get_inbox", "{'wait': 30}")).contains("wait", "needs a unit");
        assertThat(wren.refusal("get_inbox", "{'wait': '5m'}")).startsWith("limit_exceeded: wait");
        assertThat(wren.refusal("get_inbox", "{'status': 'new'}")).contains("unread, read, all");
        assertThat(wren.refusal("start_workflow", "{'tasks': [{'id': 'a', 'wait': '1s', 'depends_on': ['a']}]}"))
                .startsWith("workflow_plan_invalid");
    }

    private List<McpSchema.Tool> tools() {
        return wren.client().listTools().tools();
    }

    private static String idOf(JsonNode thing) {
        return thing.path("id").asString();
    }

    private static String hints(McpSchema.Tool tool) {
        McpSchema.ToolAnnotations hints = tool.annotations();
        return ((hints.readOnlyHint() ? "read-only " : "")
                        + (hints.destructiveHint() ? "destructive " : "")
                        + (hints.idempotentHint() ? "idempotent " : "")
                        + (hints.openWorldHint() ? "open-world" : ""))
                .strip();
    }
}
