package dev.rouse.delivery.api;

import static dev.rouse.testing.Api.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.testing.Api;
import dev.rouse.testing.Recipient;
import dev.rouse.testing.Scratch;
import dev.rouse.testing.WithSender;
import java.net.URLEncoder;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class DeliverySearchTest extends WithSender {

    private final String reader = admin.newAgent("{}");
    private final String other = admin.newAgent("{}");

    @Test
    void anIdOrASourceIdFindsItsDeliveries() {
        String source = Scratch.name("sought");
        JsonNode trigger = api.post(
                        "triggers",
                        json(
                                "{'to': ['%s', '%s'], 'source_id': '%s', 'type': 'review', 'subject': 'PR 32'}",
                                reader, other, source))
                .expect(202);
        List<String> both = trigger.path("deliveries")
                .valueStream()
                .map(each -> each.path("id").asString())
                .toList();
        send(reader, "'content': 'Something else'");

        assertThat(found(admin, source)).hasSameElementsAs(both);
        assertThat(found(admin, trigger.path("id").asString().toUpperCase(Locale.ROOT)))
                .hasSameElementsAs(both);
        assertThat(found(admin, " " + both.get(0) + "\n")).containsExactly(both.get(0));
        assertThat(admin.items("deliveries?source_id=" + source))
                .hasSize(2)
                .allSatisfy(item -> assertThat(Stream.of("source_id", "type", "subject")
                                .map(field -> item.path(field).asString()))
                        .containsExactly(source, "review", "PR 32"));
    }

    @Test
    void aSourceIdAlsoFindsRecentMessagesThatMentionIt() {
        String named = send(reader, "'source_id': 'msg-81'");
        String mentioning = send(reader, "'content': 'Did MSG-81 arrive?'");
        assertThat(found(api, "msg-81")).containsExactly(mentioning, named);
    }

    @Test
    void aSourceIdDoesNotHideOlderText() {
        String mentioning = send(reader, "'content': 'Please deploy'");
        api.post(
                        "triggers/batch",
                        "{\"triggers\": [" + String.join(",", Collections.nCopies(600, trigger(reader))) + "]}")
                .expect(202);
        String named = send(reader, "'source_id': 'deploy'");
        assertThat(allPages(api, "deliveries?q=deploy"))
                .map(item -> item.path("id").asString())
                .containsExactly(named, mentioning);
    }

    @ParameterizedTest
    @CsvSource({
        "subject, Review PR 32, pr 32",
        "content, Grüße aus Köln, GRÜSSE AUS KÖLN",
        "content, ΟΔΌΣ, οδός",
        "content, cafe\u0301, CAFÉ",
        "content, 50% of a_b, % of a_",
        "content, a\\u0000b, b",
        "source_id, Msg-81, msg-8"
    })
    void textIsFoundInAnyLetterCase(String field, String text, String query) {
        String id = send(reader, "'%s': '%s'".formatted(field, text));
        send(reader, "'content': 'x'");
        assertThat(found(api, query)).containsExactly(id);
    }

    @ParameterizedTest
    @ValueSource(strings = {"%", "_", ".*", "\0", "' or true --"})
    void aQueryIsOnlyText(String query) {
        send(reader, "'content': 'Hello'");
        assertThat(found(api, query)).isEmpty();
    }

    @Test
    void aKeyFindsOnlyWhatItMaySee() {
        String id = send(reader, "'source_id': 'private-1'", "'content': 'A secret plan'");
        assertThat(List.of(id, "private-1", "secret plan")).allSatisfy(query -> {
            assertThat(found(admin.as(other), query)).isEmpty();
            assertThat(found(admin.as(reader), query)).containsExactly(id);
        });
    }

    @Test
    void pagesGoOnAcrossLargeMessagesAndWithinATrigger() {
        String toBoth = json("{'to': ['%s', '%s'], 'content': 'A needle'}", reader, other);
        api.send(toBoth);
        IntStream.range(0, 8).forEach(n -> send(reader, "'content': '" + "hay ".repeat(200_000) + "'"));
        api.send(toBoth);
        for (String order : List.of("newest", "oldest")) {
            assertThat(allPages(api, "deliveries?limit=1&q=needle&order=" + order))
                    .map(item -> item.path("id").asString())
                    .hasSize(4)
                    .doesNotHaveDuplicates();
        }
    }

    @Test
    void typeNarrowsAListAndABulkAction() {
        String plain = send(reader);
        String typed = send(reader, "'type': 'review'");
        assertThat(api.items("deliveries?type=message"))
                .map(item -> item.path("id").asString())
                .containsExactly(plain);
        assertThat(api.items("deliveries?type=review"))
                .map(item -> item.path("id").asString())
                .containsExactly(typed);

        String worker = admin.newAgent(json("{'transport': {'type': 'pull'}}"));
        List<String> waiting = List.of(send(worker), send(worker, "'type': 'review'"));
        admin.post(
                        "admin/deliveries/cancel",
                        json("{'filter': {'state': 'queued', 'to': '%s', 'type': 'review'}}", worker))
                .expect(200);
        assertThat(waiting).map(this::stateOf).containsExactly("queued", "canceled");
    }

    @ParameterizedTest
    @ValueSource(strings = {"failed", "canceled", "stored"})
    void whatWasNotDeliveredIsListedBySenderAndByRecipient(String state) {
        String agent = agent(Recipient.inTurn(Recipient.ok(), Recipient.reply(400, "no")), "'pause_after': 0");
        sendAndAwait("delivered", agent);
        List<String> ids = Stream.of(api, admin, api)
                .map(caller -> {
                    String id = caller.send(trigger(
                            agent,
                            "'wake': " + !state.equals("stored"),
                            state.equals("canceled") ? "'delay': '1h'" : "'delay': null"));
                    if (state.equals("canceled")) {
                        caller.post("deliveries/" + id + "/cancel").expect(200);
                    }
                    admin.awaitState(id, state);
                    return id;
                })
                .toList();
        String list = "deliveries?limit=1&state=" + state + "&to=" + agent;

        assertThat(allPages(api, list)).map(item -> item.path("id").asString()).containsExactly(ids.get(2), ids.get(0));
        assertThat(allPages(admin, list + "&from=admin"))
                .map(item -> item.path("id").asString())
                .containsExactly(ids.get(1));
        assertThat(allPages(admin.as(agent), "deliveries?limit=1&order=oldest&state=" + state))
                .map(item -> item.path("id").asString())
                .isEqualTo(ids);
    }

    @Test
    void workflowsAreListedByThread() {
        for (String thread : List.of("pr:1", "pr:2")) {
            api.post(
                            "workflows",
                            json(
                                    "{'thread_key': '%s', 'tasks': [{'id': 'a', 'agent': '%s'}]}",
                                    thread, agent(Recipient.ok())))
                    .expect(202);
        }
        assertThat(api.items("workflows?thread_key=pr:2"))
                .map(item -> item.path("thread_key").asString())
                .containsExactly("pr:2");
    }

    private static List<String> found(Api caller, String query) {
        return caller.items("deliveries?q=" + URLEncoder.encode(query, UTF_8)).stream()
                .map(item -> item.path("id").asString())
                .toList();
    }
}
