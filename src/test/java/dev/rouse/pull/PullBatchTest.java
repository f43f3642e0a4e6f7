package dev.rouse.pull;

import static dev.rouse.testing.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.testing.Api;
import dev.rouse.testing.WithSender;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class PullBatchTest extends WithSender {

    private String agent;
    private Api worker;

    @Test
    void callsComeInOrderUpToTheLimitAndAreReportedTogether() {
        pullAgent("");
        assertThat(claim("")).isEmpty();
        List<String> ids = List.of(send(agent, "'content': 'Review'"), send(agent), send(agent), send(agent));

        List<JsonNode> calls = claim("limit=3");
        List<JsonNode> answers = report(
                of(calls.get(0), "complete", ", 'result': {'n': 0.10000000000000000001}"),
                of(calls.get(1), "fail", ", 'failure': {'error': 'read ECONNRESET'}"),
                of(calls.get(2), "heartbeat", ""));

        assertThat(values(calls, "delivery_id")).isEqualTo(ids.subList(0, 3));
        assertThat(calls.get(0).path("content").asString()).isEqualTo("Review");
        assertThat(values(answers, "id")).isEqualTo(ids.subList(0, 3));
        assertThat(values(answers, "state")).containsExactly("delivered", "retrying", "running");
        assertThat(admin.get("deliveries/" + ids.get(0)).body()).contains("{\"n\":0.10000000000000000001}");
        assertThat(admin.delivery(ids.get(1)).at("/last_error/category").asString())
                .isEqualTo("network");
        assertThat(stateOf(ids.get(3))).isEqualTo("queued");
    }

    @Test
    void aWaitingClaimAnswersWithTheFirstCallAndItsTrace() {
        pullAgent("");
        String parent = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01";
        var waiting = worker.callAsync("POST", "agents/" + agent + "/claim/batch?wait=30s", null);

        api.post("triggers", trigger(agent), "traceparent", parent, "tracestate", "a=1")
                .expect(202);

        JsonNode call = waiting.join().expect(200).at("/items/0");
        assertThat(call.path("traceparent").asString()).isEqualTo(parent);
        assertThat(call.path("tracestate").asString()).isEqualTo("a=1");
    }

    @Test
    void claimsThatRaceShareNoDeliveryAndKeepTheConcurrencyCap() {
        pullAgent(", 'concurrency': 700");
        sendMany(1_000);

        List<JsonNode> calls = atOnce(Collections.nCopies(12, "claim/batch?limit=90"), null).stream()
                .flatMap(reply -> reply.path("items").valueStream())
                .toList();

        assertThat(values(calls, "delivery_id")).hasSize(700).doesNotHaveDuplicates();
    }

    @Test
    void theRateLimitCountsEachCall() {
        pullAgent(", 'rate_limit': {'count': 3, 'per': '1h'}");
        sendMany(5);

        assertThat(claim("")).hasSize(3);
        assertThat(claim("")).isEmpty();
    }

    @Test
    void aPausedAgentGetsNothingAndOneInAnOutageOneProbe() {
        pullAgent(", 'outage_after': 2");
        sendMany(6);
        admin.post("agents/" + agent + "/pause").expect(200);
        assertThat(claim("")).isEmpty();
        admin.post("agents/" + agent + "/resume").expect(200);

        report(claim("limit=2").stream()
                .map(call -> of(call, "fail", ", 'failure': {'error': 'connect ECONNREFUSED'}"))
                .toArray(String[]::new));
        rouse.advanceClock(Duration.ofMinutes(5));

        assertThat(claim("wait=30s")).hasSize(1);
    }

    @Test
    void aThreadHasOneCallInABatchAndItsMessagesMerge() {
        pullAgent(", 'merge': {'max': 2}");
        List<String> thread = IntStream.range(0, 3)
                .mapToObj(n -> send(agent, "'thread_key': 'a'", "'content': 'x'"))
                .toList();
        String other = send(agent, "'content': 'y'");

        List<JsonNode> calls = claim("");
        assertThat(values(calls, "delivery_id")).containsExactly(thread.get(1), other);
        assertThat(claim("")).isEmpty();
        report(of(calls.get(0), "complete", ""));

        assertThat(stateOf(thread.get(0))).isEqualTo("delivered");
        assertThat(values(claim(""), "delivery_id")).containsExactly(thread.get(2));
    }

    @Test
    void claimersWhoseDeliveriesMergedIntoAnothersCallGetTheNext() {
        pullAgent(", 'merge': {'max': 10}");
        IntStream.range(0, 80).forEach(n -> send(agent));

        assertThat(atOnce(Collections.nCopies(8, "claim/batch?limit=1"), null))
                .allMatch(reply -> reply.at("/items/0/earlier").size() == 9);
    }

    @Test
    void aListOfLargeMessagesEndsEarlyAndLargeResultsGoTogether() {
        pullAgent("");
        String large = "x".repeat(1_000_000);
        IntStream.range(0, 6).forEach(n -> send(agent, "'content': '" + large + "'"));

        List<JsonNode> calls = claim("");

        assertThat(calls).hasSize(4);
        assertThat(claim("")).hasSize(2);
        assertThat(values(
                        report(
                                of(calls.get(0), "complete", ", 'result': '" + large + "'"),
                                of(calls.get(1), "complete", ", 'result': '" + large + large + "'")),
                        "code"))
                .containsExactly("", "limit_exceeded");
    }

    @Test
    void aBadOrStaleReportSpoilsNoOther() {
        pullAgent("");
        send(agent);
        JsonNode foreign = claim("").get(0);
        pullAgent("");
        sendMany(3);
        List<JsonNode> calls = claim("");
        List<String> ids = values(calls, "delivery_id");
        admin.post("deliveries/" + ids.get(0) + "/cancel").expect(200);

        List<JsonNode> answers = report(
                of(calls.get(0), "complete", ""),
                of(calls.get(0), "heartbeat", ""),
                of(foreign, "complete", ""),
                of(calls.get(1), "complete", "").replace(ids.get(1), ids.get(2)),
                of(calls.get(1), "complete", ", 'reslut': 1"),
                of(calls.get(1), "fail", ", 'failure': {'retryable': 'maybe'}"),
                of(calls.get(1), "fail", ", 'result': 1"),
                of(calls.get(1), "finish", ""),
                "7",
                of(calls.get(2), "complete", ""));

        assertThat(values(answers, "status"))
                .containsExactly("409", "409", "401", "401", "400", "400", "400", "400", "400", "200");
        assertThat(values(answers, "detail").subList(4, 8))
                .map(detail -> detail.split(":", 2)[0])
                .containsExactly(
                        "reports[4].reslut", "reports[5].failure.retryable", "reports[6].result", "reports[7].type");
        assertThat(ids).map(this::stateOf).containsExactly("canceled", "running", "delivered");
        assertThat(stateOf(foreign.path("delivery_id").asString())).isEqualTo("running");
    }

    @Test
    void theFirstEndOfAnAttemptCountsAndAReplayChangesNothing() {
        pullAgent("");
        sendMany(2);
        List<JsonNode> calls = claim("");
        String[] reports = {
            of(calls.get(0), "complete", ", 'result': 1"),
            of(calls.get(0), "complete", ", 'result': 2"),
            of(calls.get(0), "fail", ""),
            of(calls.get(1), "fail", ", 'failure': {'retryable': false}"),
            of(calls.get(1), "fail", ", 'failure': {'retryable': false}"),
            of(calls.get(1), "complete", "")
        };

        assertThat(values(report(reports), "status")).containsExactly("200", "200", "409", "200", "409", "409");
        assertThat(values(report(reports), "status")).containsExactly("200", "200", "409", "409", "409", "409");
        assertThat(admin.delivery(calls.get(0).path("delivery_id").asString())
                        .path("result")
                        .asInt())
                .isOne();
        assertThat(notices()).hasSize(1);
    }

    @Test
    void reportsThatRaceEndAnAttemptOnce() {
        pullAgent("");
        send(agent);
        String batch = json("{'reports': [%s]}", of(claim("").get(0), "fail", ", 'failure': {'retryable': false}"));

        assertThat(atOnce(Collections.nCopies(12, "report/batch"), batch))
                .map(reply -> reply.at("/items/0/status").asInt())
                .containsOnly(200, 409)
                .containsOnlyOnce(200);
        assertThat(notices()).hasSize(1);
    }

    @Test
    void heartbeatsKeepOnlyTheirOwnAttemptsAlive() {
        pullAgent("");
        sendMany(3);
        List<JsonNode> calls = claim("");
        List<String> ids = values(calls, "delivery_id");

        rouse.advanceClock(Duration.ofSeconds(90));
        report(of(calls.get(0), "heartbeat", ""), of(calls.get(1), "heartbeat", ""));
        rouse.advanceClock(Duration.ofSeconds(40));

        admin.awaitState(ids.get(2), "failed");
        assertThat(ids.subList(0, 2)).map(this::stateOf).containsOnly("running");
    }

    @Test
    void limitsAndAccessAreChecked() {
        pullAgent("");
        String id = send(agent);
        JsonNode call = claim("").get(0);
        String path = "agents/" + agent;
        String report = of(call, "complete", "");
        String batch = json("{'reports': [%s]}", report);

        worker.post(path + "/claim/batch?limit=0").expect(400);
        worker.post(path + "/claim/batch?limit=501").expect(400);
        worker.post(path + "/report/batch", "{}").expect(400);
        worker.post(
                        path + "/report/batch",
                        json("{'reports': [%s]}", String.join(",", Collections.nCopies(501, report))))
                .expect(400);
        api.post(path + "/claim/batch").expect(404);
        api.post(path + "/report/batch", batch).expect(404);
        api.withKey(call.path("attempt_token").asString())
                .post(path + "/report/batch", batch)
                .expect(401);

        assertThat(report()).isEmpty();
        assertThat(stateOf(id)).isEqualTo("running");
    }

    private void pullAgent(String moreFields) {
        agent = admin.newAgent(json("{'transport': {'type': 'pull'}" + moreFields + "}"));
        worker = admin.as(agent);
    }

    private void sendMany(int count) {
        api.post(
                        "triggers/batch",
                        json("{'triggers': [%s]}", String.join(",", Collections.nCopies(count, trigger(agent)))))
                .expect(202);
    }

    private List<JsonNode> claim(String query) {
        return items(worker.post("agents/" + agent + "/claim/batch?" + query));
    }

    private List<JsonNode> report(String... reports) {
        return items(
                worker.post("agents/" + agent + "/report/batch", json("{'reports': [%s]}", String.join(",", reports))));
    }

    private List<JsonNode> atOnce(List<String> paths, String body) {
        List<CompletableFuture<Api.Reply>> replies = paths.stream()
                .map(path -> worker.callAsync("POST", "agents/" + agent + "/" + path, body))
                .toList();
        return replies.stream().map(reply -> reply.join().expect(200)).toList();
    }

    private static String of(JsonNode call, String type, String moreFields) {
        return json(
                "{'attempt_token': '%s', 'type': '%s'" + moreFields + "}",
                call.path("attempt_token").asString(),
                type);
    }

    private static List<JsonNode> items(Api.Reply reply) {
        return List.copyOf(reply.expect(200).path("items").values());
    }

    private static List<String> values(List<JsonNode> items, String field) {
        return items.stream().map(item -> item.path(field).asString("")).toList();
    }
}
