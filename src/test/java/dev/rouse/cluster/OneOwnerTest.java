package dev.rouse.cluster;

import static dev.rouse.testing.Api.json;
import static dev.rouse.testing.Recipient.after;
import static dev.rouse.testing.Recipient.hang;
import static dev.rouse.testing.Recipient.inTurn;
import static dev.rouse.testing.Recipient.ok;
import static dev.rouse.testing.Recipient.reply;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.cluster.Cluster.Placed;
import dev.rouse.delivery.settlement.ManualActions;
import dev.rouse.json.Json;
import dev.rouse.testing.Api;
import dev.rouse.testing.Eventually;
import dev.rouse.testing.Recipient;
import dev.rouse.testing.TestRouse;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;
import tools.jackson.databind.JsonNode;

/** Limits, holds and order are those of the agent, whichever node a request reaches. */
class OneOwnerTest extends ClusterFixture {

    @BeforeAll
    static void start() {
        cluster = new Cluster("", "15s");
    }

    @Test
    void agentsSpreadOverTheNodes() {
        try (var recipient = new Recipient(ok())) {
            List<String> agents = Stream.generate(() -> cluster.api(0).newAgent(recipient.agent()))
                    .limit(24)
                    .toList();

            JsonNode trigger = cluster.api(0)
                    .post("triggers", json("{'to': %s}", Json.write(agents)))
                    .expect(202);

            assertThat(trigger.path("deliveries").findValuesAsString("id"))
                    .map(id -> cluster.api(1)
                            .awaitState(id, "delivered")
                            .at("/attempts/0/node")
                            .asString())
                    .containsOnly("one", "two");
        }
    }

    @Test
    void concurrencyIsCountedOverAllNodes() {
        var release = new CountDownLatch(1);
        try (var recipient = new Recipient(after(release, ok()))) {
            Placed agent = cluster.newAgent(recipient.agent("'concurrency': 2"));

            List<String> ids = sendByTurns(8, turn -> agent.trigger());

            staysTrue(() -> recipient.calls().size() == 2);
            release.countDown();
            ids.forEach(id -> cluster.api(0).awaitState(id, "delivered"));
            assertThat(recipient.calls()).hasSize(8);
        }
    }

    @Test
    void aRateLimitIsCountedOverAllNodesAndOutlivesItsOwner() {
        try (var recipient = new Recipient(ok())) {
            Placed agent = cluster.newAgent(recipient.agent("'rate_limit': {'count': 2, 'per': '1h'}"));
            List<String> ids = sendByTurns(6, turn -> agent.trigger());
            ids.subList(0, 2).forEach(id -> cluster.api(0).awaitState(id, "delivered"));

            cluster.jdbc
                    .sql("delete from node where name = ?")
                    .param(agent.owner().name())
                    .update();

            staysTrue(() -> cluster.ownerOf(agent.name()).isPresent()
                    && recipient.calls().size() == 2);
        }
    }

    @Test
    void aThrottleHoldsWhatAnyNodeAccepts() {
        try (var recipient = new Recipient(reply(429, "Slow down", "Retry-After", "3600"))) {
            Placed agent = cluster.newAgent(recipient.agent());
            cluster.api(0).awaitState(agent.owner().api().send(agent.trigger()), "retrying");

            List<String> ids = sendByTurns(2, turn -> agent.trigger());

            staysTrue(() -> recipient.calls().size() == 1);
            assertThat(ids)
                    .map(id -> agent.other().api().delivery(id).path("held_by").asString())
                    .containsOnly("throttled");
        }
    }

    @Test
    void aThreadKeepsItsOrderWhenTheNodesAcceptItByTurns() {
        try (var recipient = new Recipient(inTurn(reply(503, ""), ok()))) {
            Placed agent = cluster.newAgent(recipient.agent("'retry': {'backoff': ['100ms']}"));

            List<String> ids = sendByTurns(60, turn -> agent.trigger("'thread_key': 'pr:32'", "'payload': " + turn));

            cluster.api(0).awaitState(ids.get(59), "delivered");
            assertThat(recipient.calls())
                    .map(call -> call.json().path("payload").asInt())
                    .containsExactlyElementsOf(IntStream.concat(IntStream.of(0), IntStream.range(0, 60))
                            .boxed()
                            .toList());
        }
    }

    @Test
    void aThreadGoesOnWhenItsFirstTwoMessagesEndAtOnceOnTwoNodes() {
        var release = new CountDownLatch(1);
        try (var recipient = new Recipient(after(release, ok()))) {
            Placed agent = cluster.newAgent(recipient.agent());
            List<String> ids = sendByTurns(3, turn -> agent.trigger("'thread_key': 'race'"));
            Eventually.await().until(() -> count("open_delivery where behind and thread_key = 'race'") == 2);
            TestRouse other = agent.other().rouse();

            new TransactionTemplate(other.bean(PlatformTransactionManager.class)).executeWithoutResult(open -> {
                other.bean(ManualActions.class).cancel(List.of(UUID.fromString(ids.get(1))));
                release.countDown();
                Eventually.await()
                        .until(() -> count("pg_locks where not granted") > 0
                                || state(ids.get(0)).equals("delivered"));
            });

            cluster.api(0).awaitState(ids.get(2), "delivered");
            assertThat(recipient.calls()).hasSize(2);
        }
    }

    @Test
    void aCancelOnAnotherNodeStopsTheAttemptAndFreesItsSlot() {
        try (var recipient = new Recipient(inTurn(hang(), ok()))) {
            Placed agent = cluster.newAgent(recipient.agent("'concurrency': 1", "'timeout': '1h'"));
            List<String> ids = sendByTurns(2, turn -> agent.trigger());
            recipient.awaitCalls(1);

            agent.other().api().post("deliveries/" + ids.get(0) + "/cancel").expect(200);

            cluster.api(0).awaitState(ids.get(1), "delivered");
            assertThat(state(ids.get(0))).isEqualTo("canceled");
        }
    }

    @Test
    void aPauseOnAnotherNodeHoldsTheVeryNextTrigger() {
        try (var recipient = new Recipient(ok())) {
            Placed agent = cluster.newAgent(recipient.agent());

            agent.other().api().post("agents/" + agent.name() + "/pause").expect(200);
            String id = agent.owner().api().send(agent.trigger());

            staysTrue(() -> recipient.calls().isEmpty());
            agent.other().api().post("agents/" + agent.name() + "/resume").expect(200);
            cluster.api(0).awaitState(id, "delivered");
        }
    }

    @Test
    void claimsOnBothNodesGetEachDeliveryOnceAndEitherNodeCompletesIt() {
        Placed agent = cluster.newAgent(json("{'transport': {'type': 'pull'}, 'concurrency': 10}"));
        List<String> ids = sendByTurns(10, turn -> agent.trigger());

        List<Api.Reply> claims = atOnce(10, "agents/" + agent.name() + "/claim?wait=30s", turn -> null);

        assertThat(claims)
                .map(claim -> claim.expect(200).path("delivery_id").asString())
                .containsExactlyInAnyOrderElementsOf(ids);
        for (int turn = 0; turn < claims.size(); turn++) {
            JsonNode claim = claims.get(turn).json();
            cluster.api(turn + 1)
                    .withKey(claim.path("attempt_token").asString())
                    .post("deliveries/" + claim.path("delivery_id").asString() + "/complete", "{}")
                    .expect(200);
        }
        assertThat(ids).map(ClusterFixture::state).containsOnly("delivered");
    }

    @Test
    void twentyPostsWithOneSourceIdMakeOneTriggerAndOneCall() {
        try (var recipient = new Recipient(ok())) {
            Placed agent = cluster.newAgent(recipient.agent());

            List<Api.Reply> replies = atOnce(20, "triggers", turn -> agent.trigger("'source_id': 'msg-81'"));

            assertThat(replies).map(Api.Reply::status).containsOnly(200, 202).containsOnlyOnce(202);
            assertThat(replies.stream().map(reply -> reply.json().path("id")).distinct())
                    .hasSize(1);
            cluster.api(0)
                    .awaitState(replies.get(0).json().at("/deliveries/0/id").asString(), "delivered");
            assertThat(recipient.calls()).hasSize(1);
        }
    }

    @Test
    void batchesWithTheSameSourceIdsInOppositeOrderStoreEachOnce() {
        String agent = cluster.api(0).newAgent("{}");

        List<Api.Reply> replies = atOnce(
                4,
                "triggers/batch",
                turn -> IntStream.range(0, 50)
                        .mapToObj(i -> json("{'to': '%s', 'source_id': 'batch-%d'}", agent, turn % 2 == 0 ? i : 49 - i))
                        .collect(Collectors.joining(",", "{\"triggers\": [", "]}")));

        assertThat(replies).map(Api.Reply::status).containsExactlyInAnyOrder(202, 200, 200, 200);
        assertThat(cluster.api(1).items("deliveries?limit=500&to=" + agent)).hasSize(50);
    }

    @Test
    void siblingTasksThatEndOnTwoNodesStartTheirJoinOnce() {
        try (var siblings = new Recipient(ok());
                var join = new Recipient(ok())) {
            Placed left = cluster.newAgent(siblings.agent());
            Placed right = Stream.generate(() -> cluster.newAgent(siblings.agent()))
                    .filter(agent -> agent.owner().equals(left.other()))
                    .findFirst()
                    .orElseThrow();
            String plan = json("""
                    {'tasks': [{'id': 'left', 'agent': '%s'}, {'id': 'right', 'agent': '%s'},
                               {'id': 'join', 'agent': '%s', 'depends_on': ['left', 'right']}]}
                    """, left.name(), right.name(), cluster.api(0).newAgent(join.agent()));

            List<Api.Reply> started = atOnce(30, "workflows", turn -> plan);

            assertThat(started)
                    .map(reply -> cluster.api(0)
                            .get("workflows/" + reply.expect(202).path("id").asString() + "?wait=30s"))
                    .map(reply -> reply.json().path("state").asString())
                    .containsOnly("completed");
            assertThat(join.calls()).hasSize(30);
        }
    }

    private static List<String> sendByTurns(int count, IntFunction<String> trigger) {
        return IntStream.range(0, count)
                .mapToObj(turn -> cluster.api(turn).send(trigger.apply(turn)))
                .toList();
    }

    private static List<Api.Reply> atOnce(int count, String path, IntFunction<String> body) {
        List<CompletableFuture<Api.Reply>> replies = IntStream.range(0, count)
                .mapToObj(turn -> cluster.api(turn).callAsync("POST", path, body.apply(turn)))
                .toList();
        return replies.stream().map(CompletableFuture::join).toList();
    }

    private static int count(String rows) {
        return cluster.jdbc
                .sql("select count(*) from " + rows)
                .query(Integer.class)
                .single();
    }
}
