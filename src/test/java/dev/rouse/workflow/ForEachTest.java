package dev.rouse.workflow;

import static dev.rouse.testing.Recipient.after;
import static dev.rouse.testing.Recipient.reply;
import static dev.rouse.workflow.Starter.echo;
import static dev.rouse.workflow.Starter.tree;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.testing.Eventually;
import dev.rouse.testing.Recipient;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class ForEachTest {

    @AutoClose
    private final Starter starter = new Starter();

    @Test
    void tenRunAtOnceAndResultsKeepTheOrderOfTheSource() {
        var others = new CountDownLatch(1);
        var first = new CountDownLatch(1);
        Recipient recipient = starter.recipient(
                (call, exchange) -> after(Starter.payloadOf(call).equals("0") ? first : others, echo())
                        .answer(call, exchange));
        String id = starter.start(
                "{'tasks': [{'id': 'a', 'agent': '%s', 'for_each': %s, 'payload': '${index}'}]}",
                starter.agent(recipient), numbers(25));

        recipient.awaitCalls(10);
        assertThat(starter.get(id).at("/tasks/a/instances"))
                .isEqualTo(tree("{'total': 25, 'running': 10, 'done': 0, 'continued': 0}"));
        others.countDown();
        Eventually.await()
                .until(() -> starter.get(id).at("/tasks/a/instances/done").asInt() == 24);
        first.countDown();

        assertThat(starter.awaitEnd(id).at("/tasks/a/result"))
                .containsExactlyElementsOf(numbers(25).stream()
                        .map(i -> tree("{'index': %d, 'state': 'completed', 'result': %<d}", i))
                        .toList());
        assertThat(recipient.calls()).hasSize(25);
    }

    @Test
    void aConditionOnTheItemSkipsSingleInstances() {
        JsonNode workflow = starter.run("""
                {'tasks': [{'id': 'a', 'agent': '%s', 'max_parallel': 1, 'when': {'ref': '${item.draft}', 'equals': false},
                            'for_each': [{'draft': true}, {'draft': false, 'n': 7}, {'draft': true}], 'payload': '${item.n}'}]}
                """, starter.agent(echo()));

        assertThat(workflow.at("/tasks/a/result")).isEqualTo(tree("""
                [{'index': 0, 'state': 'skipped', 'result': null}, {'index': 1, 'state': 'completed', 'result': 7},
                 {'index': 2, 'state': 'skipped', 'result': null}]
                """));
    }

    @Test
    void moreInstancesThanOneStepStartsAreAllStartedAndAllCanceled() {
        String paused = starter.agent(Recipient.ok());
        starter.admin.post("agents/" + paused + "/pause").expect(200);
        String id = starter.start(
                "{'tasks': [{'id': 'a', 'agent': '%s', 'for_each': %s, 'max_parallel': 1100}]}",
                paused, numbers(1_200));
        Eventually.await()
                .until(() -> starter.get(id).at("/tasks/a/instances/running").asInt() == 1_100);

        JsonNode canceled = starter.api.post("workflows/" + id + "/cancel").expect(200);

        assertThat(canceled.at("/tasks/a/result").findValuesAsString("state"))
                .hasSize(1_200)
                .containsOnly("canceled");
        assertThat(starter.api.items("deliveries?state=queued")).isEmpty();
    }

    @Test
    void resultsTooLargeToShowTogetherAreReadAndPassedOnOneByOne() {
        String large = "x".repeat(1_000_000);
        Recipient reader = starter.recipient(Recipient.ok());

        JsonNode workflow = starter.run("""
                {'tasks': [{'id': 'a', 'agent': '%s', 'for_each': %s},
                           {'id': 'one', 'agent': '%3$s', 'depends_on': 'a', 'content': '${a.result[16].result}'},
                           {'id': 'all', 'agent': '%3$s', 'depends_on': 'one', 'payload': '${a.result}'}]}
                """, starter.agent(reply(200, large)), numbers(17), starter.agent(reader));

        assertThat(Starter.states(workflow).values()).containsExactly("completed", "completed", "failed");
        assertThat(workflow.at("/errors/0/error_code").asString()).isEqualTo("workflow_value_too_large");
        assertThat(workflow.at("/tasks/a/result_omitted").asBoolean()).isTrue();
        assertThat(reader.calls())
                .extracting(call -> call.json().path("content").asString())
                .containsExactly(large);
        String instances = "workflows/" + workflow.path("id").asString() + "/tasks/a/instances";
        JsonNode page = starter.api.get(instances).expect(200);
        assertThat(page.path("items").size()).isLessThan(17);
        assertThat(page.at("/items/0/result").asString()).isEqualTo(large);
        assertThat(starter.api.items(instances + "?limit=1&cursor="
                        + page.path("next_cursor").asString()))
                .extracting(instance -> instance.path("index").asInt())
                .containsExactly(page.path("items").size());
    }

    private static List<Integer> numbers(int count) {
        return IntStream.range(0, count).boxed().toList();
    }
}
