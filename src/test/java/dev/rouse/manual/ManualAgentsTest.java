package dev.rouse.manual;

import static dev.rouse.testing.Api.json;
import static dev.rouse.testing.Checked.assertProblem;
import static dev.rouse.testing.Checked.text;
import static dev.rouse.testing.Checked.texts;
import static dev.rouse.testing.Eventually.await;
import static dev.rouse.testing.Recipient.after;
import static dev.rouse.testing.Recipient.ok;
import static dev.rouse.testing.Recipient.reply;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.testing.Api;
import dev.rouse.testing.Recipient;
import dev.rouse.testing.WithSender;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class ManualAgentsTest extends WithSender {

    private static final String MANUAL = json("{'transport': {'type': 'manual'}, 'concurrency': 1}");
    private static final String THREAD = "'thread_key': 'release'";

    private final String person = admin.newAgent(MANUAL);
    private final Api own = admin.as(person);

    @Test
    void deliveriesWaitForAnAnswerInAnyOrderAndTheAttemptSaysWhoGaveIt() {
        JsonNode accepted = api.post("triggers", trigger(person, THREAD)).expect(202);
        String first = text(accepted, "/deliveries/0/id");
        String second = send(person, THREAD, "'reply': true");
        assertThat(texts(List.of(accepted.at("/deliveries/0"), api.delivery(second)), "/held_by"))
                .containsOnly("answer");

        complete(own, second, "'Ship it'").expect(200);
        assertThat(stateOf(first)).isEqualTo("queued");
        admin.post("deliveries/" + first + "/complete").expect(200);

        assertThat(texts(api.delivery(second).path("attempts").values(), "/answered_by"))
                .containsExactly(person);
        assertThat(texts(api.delivery(first).path("attempts").values(), "/answered_by"))
                .containsExactly("admin");
        assertThat(texts(notices(), "/content")).containsExactly("Ship it");
    }

    @Test
    void ofAnswersGivenAtOnceOneStandsAndOnlyThatMayBeRepeated() {
        String id = send(person, THREAD);

        List<Api.Reply> replies = IntStream.range(0, 6)
                .mapToObj(n -> own.callAsync(
                        "POST", "deliveries/" + id + "/complete", json("{'result': {'n': %d, 'ok': true}}", n)))
                .toList()
                .stream()
                .map(CompletableFuture::join)
                .toList();

        int winner = api.delivery(id).at("/result/n").asInt();
        assertThat(replies).filteredOn(reply -> reply.status() != 409).containsExactly(replies.get(winner));
        complete(admin, id, "{'ok': true, 'n': " + winner + "}").expect(200);
        assertProblem(own.post("deliveries/" + id + "/fail"), 409, "already_answered", person);
        assertThat(api.delivery(id).path("attempts")).hasSize(1);
    }

    @Test
    void aRefusalIsFinalWhateverItSaysAndNeverHoldsTheAgent() {
        String no =
                json("{'error': '503 Service Unavailable', 'error_code': 'no', 'retryable': true, 'retry_after': 5}");
        List<String> ids = Stream.generate(() -> send(person)).limit(6).toList();

        ids.forEach(id -> assertThat(
                        text(own.post("deliveries/" + id + "/fail", no).expect(200), "/state"))
                .isEqualTo("failed"));

        own.post("deliveries/" + ids.get(0) + "/fail", no).expect(200);
        assertThat(texts(notices(), "/payload/error/category")).hasSize(6).containsOnly("refused");
        assertThat(text(api.delivery(ids.get(0)), "/last_error/error_code")).isEqualTo("no");
        assertThat(text(admin.get("agents/" + person).expect(200), "/status/state"))
                .isEqualTo("active");
    }

    @Test
    void aResultThatMatchesFailWhenIsARefusalAndARetryAsksAgain() {
        String strict = admin.newAgent(
                json("{'transport': {'type': 'manual', 'fail_when': {'ref': '${result}', 'not_equals': 'yes'}}}"));
        String id = send(strict);
        complete(admin, id, "'no'").expect(200);
        assertThat(text(api.delivery(id), "/last_error/category")).isEqualTo("refused");

        api.post("deliveries/" + id + "/retry").expect(200);

        assertThat(text(complete(admin, id, "'yes'").expect(200), "/state")).isEqualTo("delivered");
        assertThat(api.delivery(id).path("attempts")).hasSize(2);
    }

    @Test
    void nobodyElseAnswersAndNeitherDoesReadingOrAGet() {
        String id = send(person);
        String pulled = send(admin.newAgent(json("{'transport': {'type': 'pull'}}")));

        complete(api, id, "1").expect(403);
        complete(admin.as(admin.newAgent(MANUAL)), id, "1").expect(404);
        complete(admin, pulled, "1").expect(403);
        own.get("deliveries/" + id + "/complete").expect(405);
        own.post("agents/" + person + "/inbox/read", json("{'ids': ['%s']}", id))
                .expect(200);

        assertThat(List.of(id, pulled)).map(this::stateOf).containsOnly("queued");
    }

    @Test
    void anAnswerAfterTheTtlOrACancelIsTooLate() {
        String expired = sendAndAwait("failed", person, "'ttl': '50ms'");
        String canceled = send(person);
        api.post("deliveries/" + canceled + "/cancel").expect(200);

        assertThat(text(api.delivery(expired), "/last_error/category")).isEqualTo("expired");
        assertProblem(complete(own, expired, "1"), 409, "delivery_ended", "failed");
        assertProblem(complete(own, canceled, "1"), 409, "delivery_ended", "canceled");
    }

    @Test
    void aRefusalStopsAWorkflowUnlessItsTaskContinuesOnError() {
        Recipient merges = recipient(ok());
        String merger = admin.newAgent(merges.agent());
        List<String> states = new ArrayList<>();
        for (boolean continues : List.of(false, true)) {
            String workflow = text(
                    api.post("workflows", json("""
                    {'tasks': [{'id': 'approve', 'agent': '%s', 'execution': {'continue_on_error': %s}},
                               {'id': 'merge', 'agent': '%s', 'depends_on': ['approve'], 'content': '${approve.result.error_code}'}]}
                    """, person, continues, merger)).expect(202), "/id");
            JsonNode task = await().until(() -> own.items("deliveries?state=queued"), found -> !found.isEmpty())
                    .get(0);
            own.post("deliveries/" + text(task, "/id") + "/fail").expect(200);
            states.add(text(api.get("workflows/" + workflow + "?wait=30s").expect(200), "/state"));
        }

        assertThat(states).containsExactly("failed", "completed");
        assertThat(merges.calls()).map(call -> text(call.json(), "/content")).containsExactly("refused");
    }

    @Test
    void whatIsDueIsAnnouncedOnceAndThenLeavesTheIndexThatNodesPoll() {
        String later = send(person, "'delay': '1h'");
        List<JsonNode> batch = List.copyOf(api.post(
                        "triggers/batch",
                        json(
                                "{'triggers': [%s]}",
                                String.join(
                                        ",",
                                        Collections.nCopies(
                                                300, trigger(person, THREAD, "'content': 'Merge PR 32?'")))))
                .expect(202)
                .path("items")
                .values());
        await().until(() -> polled().equals(List.of(later)));

        complete(own, text(batch.get(0), "/deliveries/0/id"), "true").expect(200);
        await().until(() -> polled().equals(List.of(later)));

        assertThat(allPages(admin, "agents/admin/inbox?type=answer_needed"))
                .filteredOn(alert -> text(alert, "/payload/agent").equals(person))
                .singleElement()
                .satisfies(alert -> {
                    assertThat(text(alert, "/content"))
                            .contains(sender, "Merge PR 32?", text(batch.get(299), "/deliveries/0/id"));
                    assertThat(alert.at("/payload/count").asInt()).isEqualTo(300);
                });
        assertThat(rouse.database()
                        .jdbc()
                        .sql("select due_at is null from alert_window join agent on id = agent_id where name = ?")
                        .param(person)
                        .query(Boolean.class)
                        .single())
                .as("no further alert is held back")
                .isTrue();
    }

    @Test
    void aReplyToAManualAgentAsksForNoAnswer() {
        own.awaitState(own.send(trigger(agent(reply(200, "Done")), "'reply': true")), "delivered");

        assertThat(texts(unread(person), "/state")).containsExactly("stored");
    }

    @Test
    void whatHasNoAnswerIsSentInOrderOnceTheAgentHasAnotherTransport() {
        List<String> ids = Stream.generate(() -> send(person, THREAD)).limit(3).toList();
        await().until(() -> polled().isEmpty());
        Recipient service = recipient(ok());

        admin.put("agents/" + person, service.agent()).expect(200);

        assertThat(service.awaitCalls(3))
                .map(call -> text(call.json(), "/delivery_id"))
                .isEqualTo(ids);
    }

    @Test
    void whenAnAgentBecomesManualItsRunningAttemptEndsAndTheRestIsAnswered() {
        var release = new CountDownLatch(1);
        String changed = agent(after(release, reply(503, "")));
        String running = sendAndAwait("running", changed, THREAD);
        String follower = send(changed, THREAD);

        admin.call("PATCH", "agents/" + changed, MANUAL).expect(200);
        assertProblem(complete(admin, running, "1"), 409, "attempt_running");
        assertProblem(complete(admin, follower, "1"), 409, "attempt_running");
        release.countDown();

        assertThat(text(api.awaitState(running, "retrying"), "/held_by")).isEqualTo("answer");
        complete(admin, follower, "1").expect(200);
        complete(admin, running, "1").expect(200);
        assertThat(api.delivery(running).path("attempts")).hasSize(2);
    }

    private List<String> polled() {
        return rouse.database()
                .jdbc()
                .sql(
                        "select d.id::text from open_delivery as d join agent on agent.id = recipient_id where name = ? and not behind")
                .param(person)
                .query(String.class)
                .list();
    }

    private static Api.Reply complete(Api by, String id, String result) {
        return by.post("deliveries/" + id + "/complete", json("{'result': " + result + "}"));
    }
}
