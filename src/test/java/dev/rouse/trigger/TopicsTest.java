package dev.rouse.trigger;

import static dev.rouse.testing.Api.json;
import static dev.rouse.testing.Checked.assertProblem;
import static dev.rouse.testing.Checked.text;
import static dev.rouse.testing.Checked.texts;
import static dev.rouse.testing.Recipient.ok;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.agent.Agent;
import dev.rouse.agent.Agents;
import dev.rouse.delivery.NewDelivery;
import dev.rouse.delivery.Trigger;
import dev.rouse.delivery.queue.TriggerWriter;
import dev.rouse.delivery.queue.Triggers;
import dev.rouse.testing.Api;
import dev.rouse.testing.Recipient;
import dev.rouse.testing.Scratch;
import dev.rouse.testing.WithSender;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class TopicsTest extends WithSender {

    /** Keeps this test's topics apart from the others'. */
    private final String area = Scratch.name("area");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            invoice.*     | invoice.paid       | true
            invoice.*     | invoice.line.added | true
            invoice.*     | invoice            | false
            invoice.*     | invoices.paid      | false
            invoice.paid  | invoice.paid       | true
            invoice.paid  | invoice.paid.late  | false
            *.paid        | invoice.paid       | true
            *.paid        | invoice.unpaid     | false
            Invoice.*     | INVOICE.Paid       | true
            a_*           | ab                 | false
            *a_b          | axb                | false
            repo:*/main   | repo:core/main     | true
            """)
    void aPatternMatchesInAnyLetterCaseAndOnlyItsStarIsSpecial(String pattern, String topic, boolean matches) {
        String subscriber = subscriber(pattern);

        assertThat(recipientsOf(publish(api, topic))).isEqualTo(matches ? List.of(subscriber) : List.of());
    }

    @Test
    void aSubscriberGetsOneCallHoweverManyPatternsMatchAndTheTypeIsTheTopic() {
        Recipient recipient = recipient(ok());
        admin.newAgent(recipient.agent("'subscribes': ['%1$s/*', '%1$s/a.*', '%1$s/A.*', '%1$s/a.b']".formatted(area)));

        JsonNode first = publish(api, "a.b", "'thread_key': 't'");
        JsonNode second = publish(api, "a.b", "'thread_key': 't'", "'type': 'own'");

        api.awaitState(text(second, "/deliveries/0/id"), "delivered");
        assertThat(recipient.calls()).map(call -> text(call.json(), "/type")).containsExactly(area + "/a.b", "own");
        assertThat(text(first, "/topic")).isEqualTo(area + "/a.b");
    }

    @Test
    void withNoSubscriberItIsAcceptedAndOnlyItsSenderCanReadIt() {
        JsonNode published = publish(api, "unheard");
        String path = "triggers/" + text(published, "/id") + "?wait=30s";

        assertThat(published.path("deliveries")).isEmpty();
        assertThat(text(api.get(path).expect(200), "/topic")).isEqualTo(area + "/unheard");
        assertProblem(admin.as(admin.newAgent("{}")).get(path), 404, "not_found");
    }

    @Test
    void aRepeatReachesNoNewSubscriberAndMustNameTheSameTopic() {
        String unheard = text(publish(api, "a", "'source_id': 'early'"), "/id");
        String subscriber = subscriber("*");
        publish(api, "a", "'source_id': 'once'", "'type': 'x'");
        subscriber("*");

        JsonNode early =
                api.post("triggers", event("a", "'source_id': 'early'")).expect(200);
        JsonNode once = api.post("triggers", event("a", "'source_id': 'once'", "'type': 'x'"))
                .expect(200);

        assertThat(text(early, "/id")).isEqualTo(unheard);
        assertThat(recipientsOf(early)).isEmpty();
        assertThat(recipientsOf(once)).containsExactly(subscriber);
        assertProblem(
                api.post("triggers", event("b", "'source_id': 'once'", "'type': 'x'")),
                422,
                "source_id_reused",
                "topic");
        assertProblem(
                api.post("triggers", trigger(subscriber, "'source_id': 'once'", "'type': 'x'")),
                422,
                "source_id_reused",
                "topic");
    }

    @Test
    void itReachesOnlySubscribersThatTheKeyMaySendTo() {
        String allowed = subscriber("*");
        String other = subscriber("*");
        String limited = admin.newAgent(json("{'may_send_to': ['%s']}", allowed));
        String receiveOnly = admin.newAgent(json("{'may_send_to': []}"));

        assertThat(recipientsOf(publish(admin.as(limited), "a"))).containsExactly(allowed);
        assertProblem(admin.as(receiveOnly).post("triggers", event("a")), 403, "forbidden");
        assertThat(unread(other)).isEmpty();
    }

    @Test
    void aChangeOfSubscriptionsAppliesToTheNextTriggerAndANamesakeInheritsNone() {
        String subscriber = subscriber("a");

        admin.call("PATCH", "agents/" + subscriber, json("{'subscribes': ['%s/b']}", area))
                .expect(200);
        assertThat(recipientsOf(publish(api, "a"))).isEmpty();
        assertThat(recipientsOf(publish(api, "b"))).containsExactly(subscriber);

        admin.delete("agents/" + subscriber).expect(204);
        admin.put("agents/" + subscriber, "{}").expect(201);
        assertThat(recipientsOf(publish(api, "b"))).isEmpty();
    }

    @Test
    void aBatchMixesTopicsAndNames() {
        String subscriber = subscriber("a");

        JsonNode items = api.post(
                        "triggers/batch",
                        json("{'triggers': [%s, %s, %s]}", event("a"), event("b"), trigger(subscriber)))
                .expect(202)
                .path("items");

        assertThat(items.values())
                .map(TopicsTest::recipientsOf)
                .containsExactly(List.of(subscriber), List.of(), List.of(subscriber));
    }

    @Test
    void theMcpToolsPublishToo() {
        String subscriber = subscriber("a");
        String call =
                "{'jsonrpc': '2.0', 'id': 1, 'method': 'tools/call', 'params': {'name': 'send_to_inbox', 'arguments': %s}}";

        JsonNode answer = api.post("/mcp", json(call, event("a")), "Accept", "application/json, text/event-stream")
                .expect(200);

        assertThat(recipientsOf(answer.at("/result/structuredContent"))).containsExactly(subscriber);
    }

    @Test
    void whatWasQueuedWhileItsAgentWasDeletedIsCanceled() {
        String agent = admin.newAgent(json("{'transport': {'type': 'pull'}}"));
        Agent asItWas = rouse.bean(Agents.class).require(agent);
        var writer = rouse.bean(TriggerWriter.class);
        Trigger late = rouse.bean(Triggers.class)
                .find(UUID.fromString(text(publish(api, "a"), "/id")))
                .orElseThrow();
        admin.delete("agents/" + agent).expect(204);

        NewDelivery orphan =
                writer.write(List.of(), List.of(writer.address(late, asItWas))).get(0);

        api.awaitState(orphan.id().toString(), "canceled");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {'to': 'a', 'topic': 'b'} | topic: replaces to
            {'content': 'a'}          | to: is required, or a topic
            {'topic': 'invoice.*'}    | must be 1 to 200
            {'topic': ''}             | must be 1 to 200
            """)
    void aBadTopicIsRefused(String trigger, String detail) {
        assertProblem(api.post("triggers", json(trigger)), 400, "invalid_request", detail);
    }

    @ParameterizedTest
    @ValueSource(strings = {"['a b']", "['']", "[null]", "['a.#']", "{}"})
    void aBadSubscriptionIsRefused(String patterns) {
        assertProblem(
                admin.put("agents/unsubscribed", json("{'subscribes': " + patterns + "}")),
                400,
                "invalid_request",
                "subscribes");
    }

    private String subscriber(String pattern) {
        return admin.newAgent(json("{'subscribes': ['%s/%s']}", area, pattern));
    }

    private String event(String topic, String... fields) {
        return Stream.concat(Stream.of("'topic': '" + area + "/" + topic + "'"), Stream.of(fields))
                .collect(Collectors.joining(", ", "{", "}"))
                .replace('\'', '"');
    }

    private JsonNode publish(Api as, String topic, String... fields) {
        return as.post("triggers", event(topic, fields)).expect(202);
    }

    private static List<String> recipientsOf(JsonNode trigger) {
        return texts(trigger.path("deliveries").values(), "/to");
    }
}
