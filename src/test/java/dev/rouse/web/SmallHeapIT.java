package dev.rouse.web;

import static dev.rouse.testing.Api.json;
import static dev.rouse.testing.Checked.text;
import static dev.rouse.testing.Recipient.reply;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.json.Json;
import dev.rouse.testing.Api;
import dev.rouse.testing.Eventually;
import dev.rouse.testing.Recipient;
import dev.rouse.testing.RouseJar;
import dev.rouse.testing.Scratch;
import dev.rouse.testing.TestDatabase;
import dev.rouse.testing.TestRouse;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Many large requests and replies at once, and clients that stall, on a heap of 256 MB. */
class SmallHeapIT {

    private static final String KEY = "Authorization: Bearer " + TestRouse.ADMIN_KEY;
    private static final String JSON = "Content-Type: application/json";
    // One character beyond Latin-1 doubles what a Java string takes.
    private static final String MEGABYTE = "€" + "x".repeat(1_000_000);
    private static final String SEVENTY_KB = "{'to': '%s', 'content': '" + "x".repeat(70_000) + "'}";
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private static RouseJar rouse;
    private static Api admin;
    private static String reader;
    private static String triggerId;
    private static String repeat;
    private static String workflowId;

    private final List<RawPost> stalled = new ArrayList<>();

    @BeforeAll
    static void start() {
        List<String> arguments = new ArrayList<>(List.of("-Xmx256m", "-XX:+ExitOnOutOfMemoryError"));
        arguments.addAll(TestDatabase.create().arguments());
        rouse = RouseJar.start(Scratch.folder(), arguments);
        admin = rouse.admin();
        reader = admin.newAgent("{}");
        try (var recipient = new Recipient(reply(200, MEGABYTE))) {
            List<String> agents = Stream.generate(() -> admin.newAgent(recipient.agent("'concurrency': 1")))
                    .limit(4)
                    .toList();
            repeat = Json.write(Map.of("to", agents, "source_id", "large"));
            triggerId = text(admin.post("triggers", repeat).expect(202), "/id");
            var tasks = IntStream.range(0, 15)
                    .mapToObj(i -> Map.of("id", "t" + i, "agent", agents.get(0)))
                    .toList();
            workflowId = text(
                    admin.post("workflows", Json.write(Map.of("tasks", tasks))).expect(202), "/id");

            assertThat(text(admin.get("triggers/" + triggerId + "?wait=60s").expect(200), "/deliveries/3/result"))
                    .isEqualTo(MEGABYTE);
            assertThat(text(admin.get("workflows/" + workflowId + "?wait=60s").expect(200), "/tasks/t14/result"))
                    .isEqualTo(MEGABYTE);
        }
    }

    @AfterEach
    void hangUp() throws IOException {
        for (RawPost post : stalled) {
            post.close();
        }
    }

    @AfterAll
    static void stop() {
        rouse.close();
        assertThat(rouse.log()).doesNotContain("OutOfMemoryError", "ERROR");
    }

    @ParameterizedTest
    @CsvSource({"500, 1000, 10", "130, 8000000, 30000", "130, 1000000, 60000"})
    void stalledUploadsKeepNobodyElseWaiting(int count, int declared, int sent) throws IOException {
        for (int i = 0; i < count; i++) {
            stalled.add(upload(declared).fill(sent));
        }

        assertOthersAreServed();
    }

    @Test
    void uploadsThatStallAtTheirLastByteGiveWayToNewOnes() throws IOException {
        for (int i = 0; i < 8; i++) {
            stalled.add(upload(8_000_000).fill(7_999_999));
        }

        assertOthersAreServed();
        assertThat(stalled.get(0).status()).isEqualTo(503);
    }

    @Test
    void manyLargeBodiesAtOnceAreTakenOrRefused() {
        String trigger = json("{'to': '%s', 'content': '%s'}", reader, MEGABYTE);
        String batch = "{\"triggers\": [" + (trigger + ",").repeat(7) + trigger + "]}";

        assertThat(statuses(12, "triggers/batch", batch)).contains(202).isSubsetOf(202, 503);
        assertThat(statuses(100, "triggers", trigger)).contains(202).isSubsetOf(202, 503);
    }

    @Test
    void bodiesOfTinyValuesTakeTurns() {
        String tiny = "[" + "{},".repeat(330_000) + "{}]";
        String call = json(
                "{'jsonrpc': '2.0', 'id': 1, 'method': 'tools/call', 'params': {'name': 'trigger_agent', 'arguments': {'to': '%s', 'payload': %s}}}",
                reader, tiny);

        assertThat(statuses(40, "/mcp", call)).contains(200).isSubsetOf(200, 503);
        assertThat(statuses(40, "workflows", "{\"tasks\": " + tiny + "}"))
                .contains(400)
                .isSubsetOf(400, 503);
    }

    @Test
    void manyWorkersMayClaimLargeMessagesAtOnce() {
        String puller = admin.newAgent(json("{'transport': {'type': 'pull'}, 'concurrency': 310}"));
        String trigger = json("{'to': '%s', 'content': '%s'}", puller, MEGABYTE);
        IntStream.range(0, 310).forEach(i -> admin.post("triggers", trigger).expect(202));

        assertThat(statuses(150, "agents/" + puller + "/claim?wait=60s", "")).containsOnly(200);
        assertThat(statuses(40, "agents/" + puller + "/claim/batch?limit=500&wait=60s", ""))
                .containsOnly(200);
    }

    @Test
    void largeRepliesTakeTurns() {
        assertThat(statuses(4, "workflows/" + workflowId, null)).containsOnly(200);
        assertThat(statuses(40, "workflows/" + workflowId, null)).contains(200).isSubsetOf(200, 503);
        assertThat(statuses(200, "triggers/" + triggerId, null)).contains(200).isSubsetOf(200, 503);
        assertThat(statuses(250, "/ui/workflows/" + workflowId, null))
                .contains(200)
                .isSubsetOf(200, 503);
        assertThat(statuses(60, "triggers", repeat)).contains(200).isSubsetOf(200, 503);
        assertThat(statuses(40, "/mcp", toolCall("get_workflow_status", workflowId)))
                .contains(200)
                .isSubsetOf(200, 503);
    }

    @Test
    void clientsThatNeverReadKeepNobodyElseWaiting() throws IOException {
        String call = toolCall("get_trigger", triggerId);
        for (int i = 0; i < 250; i++) {
            stalled.add(new RawPost(admin.url(), "/mcp", KEY, JSON, "Content-Length: " + call.length()).write(call));
        }

        assertOthersAreServed();
        Eventually.patiently().until(() -> admin.get("triggers/" + triggerId).status() == 200);
    }

    @Test
    void attemptsThatHangLeaveMemoryForOtherAgents() {
        var answered = new CountDownLatch(1);
        try (var hanging = new Recipient(Recipient.after(answered, Recipient.ok()));
                var failing =
                        new Recipient(Recipient.inTurn(Recipient.ok(), Recipient.after(answered, Recipient.ok())));
                var healthy = new Recipient(Recipient.ok())) {
            fillMemoryWithCallsTo(hanging);

            String wasPrompt = json(SEVENTY_KB, admin.newAgent(failing.agent("'concurrency': 40", "'timeout': '1h'")));
            String first = text(admin.post("triggers", wasPrompt).expect(202), "/id");
            admin.get("triggers/" + first + "?wait=60s").expect(200);
            IntStream.range(0, 40)
                    .forEach(i -> admin.post("triggers", wasPrompt).expect(202));
            failing.awaitCalls(2);

            String other = admin.newAgent(healthy.agent());
            admin.post("triggers", json("{'to': '%s', 'content': '%s'}", other, "x".repeat(1_000_000)))
                    .expect(202);
            IntStream.range(0, 20)
                    .forEach(
                            i -> admin.post("triggers", json(SEVENTY_KB, other)).expect(202));

            healthy.awaitCalls(21);
            assertThat(hanging.calls().size()).isLessThan(400);
            answered.countDown();
            hanging.awaitCalls(400);
            failing.awaitCalls(41);
        }
    }

    @Test
    void aSlowAgentsBacklogDoesNotKeepTheLastMemoryToItself() {
        String large = "{'to': '%s', 'content': '" + "x".repeat(1_000_000) + "'}";
        var answered = new CountDownLatch(1);
        try (var hanging = new Recipient(Recipient.after(answered, Recipient.ok()));
                var slow = new Recipient(Recipient.after(answered, Recipient.ok()));
                var healthy = new Recipient(Recipient.ok())) {
            fillMemoryWithCallsTo(hanging);
            String backlogged = admin.newAgent(slow.agent(
                    "'concurrency': 1",
                    "'timeout': '400ms'",
                    "'retry': {'max_attempts': 1}",
                    "'outage_after': 0",
                    "'pause_after': 0"));
            admin.post("agents/" + backlogged + "/pause").expect(200);
            IntStream.range(0, 30)
                    .forEach(
                            i -> admin.post("triggers", json(large, backlogged)).expect(202));
            admin.post("agents/" + backlogged + "/resume").expect(200);
            slow.awaitCalls(1);

            admin.post("triggers", json(large, admin.newAgent(healthy.agent()))).expect(202);

            healthy.awaitCalls(1);
            assertThat(slow.calls().size()).isLessThan(20);
            answered.countDown();
            hanging.awaitCalls(400);
            Eventually.patiently()
                    .until(() -> admin.items("deliveries?state=queued&to=" + backlogged)
                            .isEmpty());
            Eventually.await()
                    .until(() -> admin.items("deliveries?state=running&to=" + backlogged)
                            .isEmpty());
        }
    }

    private static void fillMemoryWithCallsTo(Recipient hanging) {
        String trigger = json(SEVENTY_KB, admin.newAgent(hanging.agent("'concurrency': 400", "'timeout': '1h'")));
        IntStream.range(0, 400).forEach(i -> admin.post("triggers", trigger).expect(202));
        hanging.awaitCalls(250);
    }

    private static void assertOthersAreServed() {
        assertThat(admin.get("/actuator/health/liveness").status()).isEqualTo(200);
        for (int size : List.of(10, 20_000, 1_000_000)) {
            admin.post("triggers", json("{'to': '%s', 'content': '%s'}", reader, "x".repeat(size)))
                    .expect(202);
        }
    }

    private static RawPost upload(int declared) throws IOException {
        return new RawPost(admin.url(), "/api/v1/triggers/batch", KEY, JSON, "Content-Length: " + declared);
    }

    private static String toolCall(String tool, String id) {
        return json(
                "{'jsonrpc': '2.0', 'id': 1, 'method': 'tools/call', 'params': {'name': '%s', 'arguments': {'id': '%s'}}}",
                tool, id);
    }

    /** Sends them all at once: GETs if there is no body. */
    private static List<Integer> statuses(int count, String path, String body) {
        HttpRequest request = HttpRequest.newBuilder(
                        URI.create(admin.url() + "/api/v1/").resolve(path))
                .timeout(Duration.ofSeconds(90))
                .headers("Authorization", "Bearer " + admin.key(), "Content-Type", "application/json")
                .method(
                        body == null ? "GET" : "POST",
                        HttpRequest.BodyPublishers.ofByteArray(body == null ? new byte[0] : body.getBytes(UTF_8)))
                .build();
        var replies = Stream.generate(() -> CLIENT.sendAsync(request, HttpResponse.BodyHandlers.discarding()))
                .limit(count)
                .toList();
        return replies.stream()
                .map(CompletableFuture::join)
                .map(HttpResponse::statusCode)
                .toList();
    }
}
