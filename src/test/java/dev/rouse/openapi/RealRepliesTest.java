package dev.rouse.openapi;

import static dev.rouse.testing.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.testing.Api;
import dev.rouse.testing.Eventually;
import dev.rouse.testing.GitHubEvents;
import dev.rouse.testing.Scratch;
import dev.rouse.testing.TestRouse;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Calls every operation with its own example, and holds each reply to the description. */
class RealRepliesTest {
    private final Api admin = TestRouse.shared().admin();
    private final Description description = new Description(admin);
    private final String lumen = Scratch.name("lumen");
    private final String wrenName = admin.newAgent("{}");
    private final Api wren = admin.as(wrenName);

    @Test
    void everySuccessThatIsDescribedHappensAsDescribed() {
        manageAnAgent();
        sendAndFail();
        readAndMend();
        runAWorkflow();
        serveAsARunner();
        serveInBatches();
        manageSources();
        call(admin, "deleteAgent", 204, lumen);

        assertThat(description.operations.stream()
                        .flatMap(operation -> operation.node().path("responses").propertyNames().stream()
                                .filter(status -> status.startsWith("2"))
                                .map(status -> operation.id() + " " + status)))
                .isSubsetOf(description.met);
    }

    @Test
    void everyOperationRefusesAsDescribed() {
        for (Description.Operation operation : description.operations) {
            String id = operation.id();
            String[] unknown = operation
                    .path()
                    .chars()
                    .filter(c -> c == '{')
                    .mapToObj(c -> UUID.randomUUID().toString())
                    .toArray(String[]::new);
            call(admin.withKey(null), id, 401, unknown);
            call(
                    admin,
                    id,
                    400,
                    Stream.concat(Stream.of(unknown), Stream.of("misspelt=1")).toArray(String[]::new));
            if (!operation.body().isMissingNode()) {
                description.call(admin, id, 400, "{", unknown);
            }
            boolean forbids = operation.node().path("responses").has("403");
            if (unknown.length > 0) {
                call(wren, id, forbids && !id.matches("claim.*|.*(Delivery|Workflow|Output)") ? 403 : 404, unknown);
            } else if (operation.path().contains("/admin/")) {
                call(wren, id, 403);
            }
        }
        call(wren, "sendTrigger", 422);
        call(wren, "sendBatch", 422);
        call(wren, "startWorkflow", 400);
        call(wren, "validateWorkflow", 400);
    }

    private void manageAnAgent() {
        call(admin, "putAgent", 201, lumen);
        call(admin, "rotateSecret", 200, lumen);
        call(admin, "deleteSessions", 204, lumen);
        call(admin, "claim", 409, lumen);
        description.call(admin, "putAgent", 200, json("{'transport': {'type': 'pull'}}"), lumen);
        description.call(admin, "putAgent", 409, "{}", lumen);
        call(admin, "patchAgent", 200, lumen);
        String key = call(admin, "issueKey", 201, lumen).path("id").asString();
        call(admin, "listKeys", 200, lumen);
        call(admin, "revokeKey", 204, lumen, key);
        call(admin, "pauseAgent", 200, lumen);
        call(admin, "getSummary", 200);
        call(admin, "resumeAgent", 200, lumen);
        call(admin, "listAgents", 200);
        call(wren, "listAgents", 200);
        call(wren, "getAgent", 200, wrenName);
        call(wren, "getUsage", 200, wrenName);
        call(admin, "claim", 204, lumen);
    }

    private void sendAndFail() {
        JsonNode trigger = call(wren, "sendTrigger", 202);
        String delivery = trigger.at("/deliveries/0/id").asString();
        call(wren, "sendTrigger", 200);
        call(admin, "deleteAgent", 409, lumen);

        Api first = claim();
        call(first, "heartbeat", 200, delivery);
        call(wren, "getDelivery", 200, delivery);
        call(admin, "getOutput", 200, delivery);
        call(wren, "getOutput", 403, delivery);
        call(first, "fail", 200, delivery);
        call(first, "heartbeat", 409, delivery);
        call(admin, "listRetries", 200, "to=" + lumen);
        call(admin, "getSummary", 200);
        call(wren, "retryDelivery", 200, delivery);
        call(claim(), "fail", 200, delivery);
        call(admin, "retryAll", 200);
        call(wren, "retryDelivery", 200, delivery);
        call(claim(), "complete", 200, delivery);

        call(wren, "cancelDelivery", 409, delivery);
        call(wren, "retryDelivery", 409, delivery);
        call(wren, "getDelivery", 200, delivery);
        call(wren, "getTrigger", 200, trigger.path("id").asString());
    }

    private void readAndMend() {
        JsonNode batch = call(wren, "sendBatch", 202);
        call(wren, "sendBatch", 200);
        call(admin, "cancelAll", 200);
        call(wren, "cancelDelivery", 200, batch.at("/items/0/deliveries/0/id").asString());
        call(admin, "markRead", 200, lumen);
        call(wren, "classify", 200);
        call(wren, "listDeliveries", 400, "cursor=x");
        assertThat(List.of(
                        call(wren, "listDeliveries", 200, "limit=2"),
                        call(wren, "getInbox", 200, wrenName),
                        call(wren, "listThreads", 200),
                        call(wren, "getThreadMessages", 200, "thread_key=pr:32"),
                        call(admin, "getActivity", 200, "order=newest&agent=" + lumen)))
                .allMatch(page -> !page.path("items").isEmpty());
    }

    private void runAWorkflow() {
        call(wren, "validateWorkflow", 200);
        String id = call(wren, "startWorkflow", 202).path("id").asString();
        call(wren, "startWorkflow", 200);
        call(wren, "retryWorkflow", 409, id);
        JsonNode list = call(admin, "claim", 200, lumen, "wait=30s");
        description.call(
                admin.withKey(list.path("attempt_token").asString()),
                "complete",
                200,
                json("{'result': {'prs': [{'number': 31}, {}]}}"),
                list.path("delivery_id").asString());

        assertThat(call(wren, "getWorkflow", 200, id, "wait=30s").path("errors"))
                .isNotEmpty();
        call(wren, "listInstances", 200, id, "list");
        call(wren, "listWorkflows", 200);
        call(wren, "cancelWorkflow", 409, id);
        call(wren, "retryWorkflow", 200, id);
        call(wren, "getWorkflow", 200, id, "wait=30s");

        String timer = json("{'tasks': [{'id': 'rest', 'wait': '20d'}]}");
        call(
                wren,
                "cancelWorkflow",
                200,
                description.call(wren, "startWorkflow", 202, timer).path("id").asString());
    }

    private void serveAsARunner() {
        String agent = admin.newAgent(json("{'transport': {'type': 'pull'}}"));
        String id = wren.send(json("{'to': '%s'}", agent));
        Api runner = admin.withKey(call(admin, "claim", 200, agent, "runner=cli&wait=30s")
                .path("attempt_token")
                .asString());
        call(runner, "beginRun", 200, id);
        call(runner, "reportRunProgress", 200, id);
        call(runner, "endRun", 200, id);
        call(runner, "beginRun", 409, id);
        call(admin, "reload", 200);
    }

    private void serveInBatches() {
        String agent = admin.newAgent(json("{'transport': {'type': 'pull'}}"));
        wren.send(json("{'to': '%s'}", agent));
        String token = call(admin, "claimBatch", 200, agent, "wait=30s")
                .at("/items/0/attempt_token")
                .asString();
        String report = json("{'attempt_token': '%s', 'type': 'complete'}", token);
        call(admin, "reportBatch", 200, agent);
        description.call(admin, "reportBatch", 200, json("{'reports': [%s]}", report), agent);
    }

    private void manageSources() {
        String name = Scratch.name("source");
        for (String kind : List.of("Schedule", "Hook")) {
            call(admin, "put" + kind, 201, name);
            call(admin, "put" + kind, 200, name);
            call(admin, "get" + kind, 200, name);
            call(admin, "list" + kind + "s", 200);
        }
        call(admin, "previewSchedule", 200);
        call(admin, "pauseSchedule", 200, name);
        String run =
                call(admin, "runSchedule", 202, name).at("/last/trigger_id").asString();
        admin.post("deliveries/"
                        + admin.get("triggers/" + run)
                                .json()
                                .at("/deliveries/0/id")
                                .asString() + "/cancel")
                .expect(200);
        call(admin, "resumeSchedule", 200, name);
        call(admin, "deleteSchedule", 204, name);
        String[] signed = GitHubEvents.headers("the-secret-that-github-has", "push", "d-1", "{}");
        description.assertFits(
                admin.withKey(null).post("/hooks/" + name, "{}", signed).expect(200),
                description.document.requiredAt(
                        "/paths/~1hooks~1{name}/post/responses/200/content/application~1json/schema"));
        Eventually.await()
                .until(() -> !call(admin, "listHookRequests", 200, name)
                        .path("items")
                        .isEmpty());
        call(admin, "deleteHook", 204, name);
    }

    private Api claim() {
        return admin.withKey(call(admin, "claim", 200, lumen, "wait=30s")
                .path("attempt_token")
                .asString());
    }

    private JsonNode call(Api api, String id, int status, String... values) {
        JsonNode example = description.operation(id).body().get("example");
        return description.call(
                api, id, status, example == null ? null : example.toString().replace("lumen", lumen), values);
    }
}
