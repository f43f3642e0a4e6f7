package dev.rouse.delivery;

import static dev.rouse.testing.Api.json;
import static dev.rouse.testing.Checked.text;
import static dev.rouse.testing.Checked.texts;
import static dev.rouse.testing.Eventually.await;
import static dev.rouse.testing.Recipient.hang;
import static dev.rouse.testing.Recipient.inTurn;
import static dev.rouse.testing.Recipient.ok;
import static dev.rouse.testing.Recipient.reply;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.json.Json;
import dev.rouse.testing.Api;
import dev.rouse.testing.Recipient;
import dev.rouse.testing.Scratch;
import dev.rouse.testing.WithSender;
import java.util.List;
import java.util.Map;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class RepliesTest extends WithSender {

    private static final String REPLY = "'reply': true";
    private static final String PULL = json("{'transport': {'type': 'pull'}}");

    private final Recipient askers = recipient(ok());
    private final String asker = admin.newAgent(askers.agent());
    private final Api asking = admin.as(asker);

    @Test
    void aTextualResultWakesTheSenderInTheSameThreadWhateverTheRecipientMaySendTo() {
        String lumen = agent(reply(200, "Approved"), "'may_send_to': []");
        String traceparent = "00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01";
        JsonNode question = asking.post(
                        "triggers",
                        trigger(lumen, REPLY, "'thread_key': 'pr:32'", "'priority': 'high'"),
                        "traceparent",
                        traceparent)
                .expect(202);

        Recipient.Received answer = askers.awaitCalls(1).get(0);

        assertThat(question.path("reply").asBoolean()).isTrue();
        assertThat(Stream.of("/from", "/type", "/thread_key", "/priority", "/content")
                        .map(field -> text(answer.json(), field)))
                .containsExactly(lumen, "trigger_reply", "pr:32", "high", "Approved");
        assertThat(answer.json().path("payload").toString())
                .isEqualTo(json(
                        "{'delivery_id':'%s','trigger_id':'%s','result':'Approved'}",
                        text(question, "/deliveries/0/id"), text(question, "/id")));
        assertThat(answer.headers().getFirst("traceparent")).isEqualTo(traceparent);
        asking.awaitState(text(answer.json(), "/delivery_id"), "delivered");
        assertThat(admin.items("agents/" + lumen + "/inbox?status=all")).hasSize(1);
    }

    @Test
    void aResultThatIsNotTextIsOnlyInThePayloadAndIsThereAsSoonAsTheSuccess() {
        String laptop = admin.newAgent(PULL);
        String id = send(laptop, REPLY);
        Api attempt = admin.withKey(
                text(admin.post("agents/" + laptop + "/claim?wait=30s").expect(200), "/attempt_token"));

        attempt.post("deliveries/" + id + "/complete", json("{'result': {'b': 1.10, 'a': []}}"))
                .expect(200);
        attempt.post("deliveries/" + id + "/complete", json("{'result': 'again'}"))
                .expect(200);

        assertThat(notices()).singleElement().satisfies(answer -> {
            assertThat(answer.path("content").isNull()).isTrue();
            assertThat(answer.at("/payload/result").toString()).isEqualTo(json("{'b':1.10,'a':[]}"));
        });
    }

    @Test
    void eachRecipientOfABatchRepliesOnceForEachRoundAndOnlyWhereAsked() {
        String flaky = agent(inTurn(reply(503, ""), reply(200, "first"), reply(200, "second")), QUICK);
        String steady = agent(reply(200, "steady"));
        JsonNode batch = api.post(
                        "triggers/batch",
                        json("{'triggers': [{'to': ['%s', '%s'], 'reply': true}, {'to': '%2$s'}]}", flaky, steady))
                .expect(202);
        batch.path("items")
                .forEach(sent ->
                        api.get("triggers/" + text(sent, "/id") + "?wait=30s").expect(200));
        String id = text(batch, "/items/0/deliveries/0/id");

        api.post("deliveries/" + id + "/retry", json("{'force': true}")).expect(200);
        api.awaitState(id, "delivered");

        assertThat(texts(notices(), "/content")).containsExactlyInAnyOrder("first", "steady", "second");
    }

    @Test
    void theNoticeOfAFailureWakesOnlyASenderThatAsked() {
        String broken = agent(reply(400, "No such pull request"));
        asking.awaitState(asking.send(trigger(broken)), "failed");
        String asked = asking.send(trigger(broken, REPLY));

        JsonNode notice = askers.awaitCalls(1).get(0).json();

        assertThat(text(notice, "/type")).isEqualTo("trigger_failed");
        assertThat(text(notice, "/payload/delivery_id")).isEqualTo(asked);
    }

    @Test
    void aReplyThatFailsLeavesTheSuccessAndANoticeThatWakesNobody() {
        askers.behave(reply(400, "Unexpected"));
        String lumen = agent(reply(200, "Approved"));
        String id = asking.send(trigger(lumen, REPLY));

        JsonNode notice = await().until(
                        () -> admin.items("agents/" + lumen + "/inbox?type=trigger_failed"), found -> !found.isEmpty())
                .get(0);

        assertThat(text(notice, "/state")).isEqualTo("stored");
        assertThat(stateOf(id)).isEqualTo("delivered");
        assertThat(texts(unread(asker), "/content")).containsExactly("Approved");
    }

    @Test
    void aCancelSendsNothingAndReadingDoesNotEndIt() {
        String busy = agent(hang(), "'concurrency': 1");
        String running = sendAndAwait("running", busy, REPLY);
        String waiting = send(busy, REPLY);

        JsonNode marked = admin.post("agents/" + busy + "/inbox/read", json("{'ids': ['%s']}", waiting))
                .expect(200);
        api.post("deliveries/" + running + "/cancel").expect(200);

        assertThat(marked.path("count").asInt()).isZero();
        api.awaitState(waiting, "running");
        assertThat(notices()).isEmpty();
    }

    @Test
    void aSenderThatWasDeletedGetsNothingAndNeitherDoesItsNamesake() {
        String lumen = agent(reply(200, "Approved"));
        admin.post("agents/" + lumen + "/pause").expect(200);
        String id = asking.send(trigger(lumen, REPLY));
        admin.delete("agents/" + asker).expect(204);
        admin.put("agents/" + asker, askers.agent()).expect(201);

        admin.post("agents/" + lumen + "/resume").expect(200);

        admin.awaitState(id, "delivered");
        assertThat(admin.items("deliveries?from=" + lumen)).isEmpty();
    }

    @Test
    void aResultOverTheLimitArrivesAsItWasKeptAndSaysSo() {
        String id = asking.send(trigger(agent(reply(200, "x".repeat(1_200_000) + "end")), REPLY));

        JsonNode answer = askers.awaitCalls(1).get(0).json();

        assertThat(text(answer, "/content"))
                .endsWith("end")
                .isEqualTo(text(answer, "/payload/result"))
                .isEqualTo(text(admin.delivery(id), "/result"));
        assertThat(answer.at("/payload/result_truncated").asBoolean()).isTrue();
    }

    @Test
    void aRepeatMustAskForAReplyIfAndOnlyIfTheFirstDid() {
        String lumen = admin.newAgent(PULL);
        send(lumen, REPLY, "'source_id': 'q'");

        api.post("triggers", trigger(lumen, REPLY, "'source_id': 'q'")).expect(200);
        assertThat(text(api.post("triggers", trigger(lumen, "'source_id': 'q'")).expect(422), "/detail"))
                .endsWith("another reply");
    }

    @Test
    void aSenderThatAsksAgainOnEachReplyIsStoppedByTheLimitOfHops() {
        String lumen = agent(reply(200, "Try again"));
        var refusals = new LinkedBlockingQueue<Api.Reply>();
        askers.behave((call, exchange) -> {
            Api.Reply again = asking.post("triggers", trigger(lumen, REPLY, "'thread_key': 'loop'"));
            if (again.status() != 202) {
                refusals.add(again);
            }
            ok().answer(call, exchange);
        });
        asking.send(trigger(lumen, REPLY, "'thread_key': 'loop'"));

        await().until(() -> !admin.items("deliveries?state=stored&to=" + asker).isEmpty());

        assertThat(askers.calls()).hasSize(25);
        assertThat(refusals).isEmpty();
    }

    @Test
    void aThreadShowsEachCallerTheStatesAndResultsThatItMaySee() {
        String lumen = agent(reply(200, "{\"ok\": 1}"));
        String myra = agent(reply(400, "No"));
        String thread = Scratch.name("thread");
        JsonNode sent = api.post("triggers", json("{'to': ['%s', '%s'], 'thread_key': '%s'}", lumen, myra, thread))
                .expect(202);
        api.get("triggers/" + text(sent, "/id") + "?wait=30s").expect(200);
        String path = "threads/messages?thread_key=" + thread;

        JsonNode all = api.items(path).get(0).path("deliveries");

        assertThat(all.values().stream()
                        .map(one -> text(one, "/to") + " " + text(one, "/state") + " " + one.path("result")))
                .containsExactly(lumen + " delivered {\"ok\":1}", myra + " failed null");
        assertThat(admin.as(myra).items(path))
                .singleElement()
                .satisfies(seen -> assertThat(seen.path("deliveries")).containsExactly(all.get(1)));
    }

    @Test
    void largeResultsEndAThreadsPageEarlyAndOneMessageShowsOnlySome() {
        Recipient verbose = recipient(reply(200, "x".repeat(1_000_000)));
        List<String> to =
                Stream.generate(() -> admin.newAgent(verbose.agent())).limit(3).toList();
        String thread = Scratch.name("thread");
        for (int i = 0; i < 3; i++) {
            JsonNode sent = api.post("triggers", Json.write(Map.of("to", to, "thread_key", thread)))
                    .expect(202);
            api.get("triggers/" + text(sent, "/id") + "?wait=30s").expect(200);
        }
        String path = "threads/messages?thread_key=" + thread;

        assertThat(api.items(path)).hasSizeLessThan(3);
        assertThat(allPages(api, path))
                .hasSize(3)
                .allSatisfy(message -> assertThat(message.path("deliveries").values().stream()
                                .map(one ->
                                        one.path("result").asString("").length() + " " + one.path("result_truncated")))
                        .containsExactly("1000000 false", "1000000 false", "0 true"));
    }
}
