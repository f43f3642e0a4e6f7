package dev.rouse.dispatch;

import static dev.rouse.testing.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import dev.rouse.testing.Api;
import dev.rouse.testing.Eventually;
import dev.rouse.testing.Recipient;
import dev.rouse.testing.TestDatabase;
import dev.rouse.testing.TestRouse;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Merging under a seeded mix of sends, failures, cancels, pauses and restarts. */
class MergePropertyTest {

    private static final int STEPS = 400;
    private static final int RESTART_EVERY = 150;

    private record Sent(String id, String from, String thread) {}

    private record Answered(List<String> ids, int status) {}

    private final Random random = new Random(Long.getLong("merge.seed", 13));
    private final TestDatabase database = TestDatabase.create();
    private final List<Answered> calls = new CopyOnWriteArrayList<>();
    private final List<Sent> sent = new ArrayList<>();
    private TestRouse rouse = TestRouse.start(database, "");

    @AfterEach
    void stop() {
        rouse.close();
    }

    @Test
    void eachMessageIsDeliveredOnceAndInOrderOrHasOneNotice() {
        try (var recipient = new Recipient(this::answerAsThePayloadSays)) {
            String agent = rouse.admin()
                    .newAgent(recipient.agent(
                            "'merge': {'max': 4}, 'concurrency': 2, 'rerun': 'after_failure'",
                            "'outage_after': 0, 'retry': {'backoff': ['20ms']}"));
            List<String> senders =
                    List.of(rouse.admin().newAgent("{}"), rouse.admin().newAgent("{}"));
            for (int step = 1; step <= STEPS; step++) {
                act(agent, senders);
                if (step % RESTART_EVERY == 0) {
                    rouse.close();
                    rouse = TestRouse.start(database, "");
                }
            }
            rouse.admin().post("agents/" + agent + "/resume").expect(200);

            Map<String, JsonNode> ended = sent.stream().collect(Collectors.toMap(Sent::id, this::awaitEnd));
            assertThat(calls)
                    .anyMatch(call -> call.ids().size() == 4)
                    .allMatch(call -> call.ids().size() <= 4);
            checkSuccesses(ended);
            checkCalls(ended);
            assertThat(senders.stream()
                            .flatMap(sender -> rouse.admin().items("agents/" + sender + "/inbox?limit=500").stream()))
                    .map(notice -> notice.at("/payload/delivery_id").asString())
                    .isNotEmpty()
                    .containsExactlyInAnyOrderElementsOf(idsIn(ended, "failed"));
        }
    }

    private void act(String agent, List<String> senders) {
        Api admin = rouse.admin();
        int die = sent.isEmpty() ? 19 : random.nextInt(20);
        if (die < 2) {
            Sent recent = sent.get(Math.max(0, sent.size() - 1 - random.nextInt(12)));
            assertThat(admin.post("deliveries/" + recent.id() + "/cancel").status())
                    .isIn(200, 409);
        } else if (die < 5) {
            admin.post("agents/" + agent + (die == 2 ? "/pause" : "/resume")).expect(200);
        } else {
            String from = senders.get(random.nextInt(8) == 0 ? 1 : 0);
            String thread = "thread-" + random.nextInt(3);
            String id = admin.send(json(
                    "{'from': '%s', 'to': '%s', 'thread_key': '%s', 'payload': {'failures': %d, 'status': %d, 'work': %d}}",
                    from,
                    agent,
                    thread,
                    Math.max(0, random.nextInt(8) - 4),
                    random.nextInt(4) == 0 ? 400 : 503,
                    random.nextInt(40)));
            sent.add(new Sent(id, from, thread));
        }
    }

    /** Only a message whose call was cut short may have been done without ending as delivered. None is done twice. */
    private void checkSuccesses(Map<String, JsonNode> ended) {
        List<String> done = calls.stream()
                .filter(call -> call.status() == 200)
                .flatMap(call -> call.ids().stream())
                .toList();
        assertThat(done)
                .doesNotHaveDuplicates()
                .containsAll(idsIn(ended, "delivered"))
                .allMatch(id -> stateOf(ended.get(id)).equals("delivered")
                        || ended.get(id).at("/last_error/may_have_run").asBoolean());
        sent.stream()
                .filter(message -> stateOf(ended.get(message.id())).equals("delivered"))
                .collect(Collectors.groupingBy(Sent::thread, Collectors.mapping(Sent::id, Collectors.toList())))
                .forEach((thread, ids) -> assertThat(done).containsSubsequence(ids));
    }

    /** A call has one sender's adjacent messages, and a retry has none that the first attempt lacked. */
    private void checkCalls(Map<String, JsonNode> ended) {
        Map<String, List<String>> firstCall = new HashMap<>();
        for (Answered call : calls) {
            List<Sent> members = sent.stream()
                    .filter(message -> call.ids().contains(message.id()))
                    .toList();
            assertThat(members).map(Sent::id).isEqualTo(call.ids());
            assertThat(members).map(Sent::from).containsOnly(members.get(0).from());
            assertThat(sent.subList(sent.indexOf(members.get(0)), sent.indexOf(members.get(members.size() - 1)) + 1))
                    .filteredOn(
                            message -> message.thread().equals(members.get(0).thread()))
                    .containsAll(members)
                    .allMatch(message -> members.contains(message)
                            || stateOf(ended.get(message.id())).equals("canceled"));
            call.ids()
                    .forEach(id -> assertThat(firstCall.computeIfAbsent(id, first -> call.ids()))
                            .containsAll(call.ids()));
        }
    }

    private void answerAsThePayloadSays(Recipient.Received received, HttpExchange exchange) throws Exception {
        JsonNode call = received.json();
        int status =
                call.path("attempt").asInt() <= call.at("/payload/failures").asInt()
                        ? call.at("/payload/status").asInt()
                        : 200;
        calls.add(new Answered(MergeTest.idsIn(call), status));
        Thread.sleep(call.at("/payload/work").asInt());
        Recipient.reply(status, "").answer(received, exchange);
    }

    private JsonNode awaitEnd(Sent message) {
        return Eventually.await()
                .until(
                        () -> rouse.admin().delivery(message.id()),
                        delivery -> Set.of("delivered", "failed", "canceled").contains(stateOf(delivery)));
    }

    private static List<String> idsIn(Map<String, JsonNode> ended, String state) {
        return ended.keySet().stream()
                .filter(id -> stateOf(ended.get(id)).equals(state))
                .toList();
    }

    private static String stateOf(JsonNode delivery) {
        return delivery.path("state").asString();
    }
}
