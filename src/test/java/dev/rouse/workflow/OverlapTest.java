package dev.rouse.workflow;

import static dev.rouse.testing.Api.json;
import static dev.rouse.testing.Checked.assertProblem;
import static dev.rouse.testing.Checked.text;
import static dev.rouse.testing.Checked.texts;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.testing.Api;
import dev.rouse.testing.Checked;
import dev.rouse.testing.Eventually;
import dev.rouse.testing.Recipient;
import dev.rouse.testing.TestDatabase;
import dev.rouse.testing.TestRouse;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class OverlapTest {

    private static final TestDatabase DATABASE = TestDatabase.create();

    @AutoClose
    private static final TestRouse NODE = TestRouse.start(DATABASE, "");

    @AutoClose
    private static final TestRouse OTHER_NODE = TestRouse.start(DATABASE, "");

    @AutoClose
    private final Starter starter = new Starter(NODE);

    @Test
    void ofManyThatReplaceAtOnceOnTwoNodesOnlyTheNewestIsReviewed() {
        var release = new CountDownLatch(1);
        String reviewer = starter.agent(Recipient.after(release, Starter.echo()));
        List<String> threads = List.of("pr:1", "pr:2", "pr:3", "pr:4");

        for (String thread : threads) {
            assertThat(atOnce(json(
                            "{'thread_key': '%s', 'overlap': 'replace', 'tasks': [{'id': 'review', 'agent': '%s'}]}",
                            thread, reviewer)))
                    .allSatisfy(reply -> reply.expect(202));
        }
        release.countDown();

        for (String thread : threads) {
            List<String> ids = idsIn(thread);
            assertThat(ids).hasSize(6);
            assertThat(text(starter.awaitEnd(ids.get(0)), "/state")).isEqualTo("completed");
            List<JsonNode> older = ids.stream().skip(1).map(starter::get).toList();
            assertThat(texts(older, "/state")).containsOnly("canceled");
            assertThat(texts(older, "/replaced_by")).doesNotHaveDuplicates().isSubsetOf(ids);
        }
        assertThat(starter.api.items("deliveries?state=delivered&to=" + reviewer))
                .hasSize(threads.size());
    }

    @Test
    void ofManyThatSkipAtOnceOnTwoNodesOneStartsAndAllAreAnsweredWithIt() {
        List<Api.Reply> replies = atOnce(timer("pr:1", "skip"));

        assertThat(replies).extracting(Api.Reply::status).containsOnlyOnce(202).containsOnly(200, 202);
        assertThat(idsIn("pr:1")).hasSize(1);
        assertThat(replies)
                .allSatisfy(reply -> assertThat(text(reply.json(), "/id"))
                        .isEqualTo(idsIn("pr:1").get(0)));
        Eventually.await()
                .until(() -> starter.api.items("activity?type=workflow_skipped").size() == 5);
        assertThat(texts(starter.api.items("activity?type=workflow_skipped"), "/detail/running_workflow_id"))
                .containsOnly(idsIn("pr:1").get(0));
    }

    @Test
    void aWorkflowThatHasEndedCausesNoSkip() {
        starter.api
                .post("workflows/" + starter.start(timer("pr:1", "skip")) + "/cancel")
                .expect(200);

        starter.start(timer("pr:1", "skip"));

        assertThat(idsIn("pr:1")).hasSize(2);
    }

    @Test
    void onlyTheSameStartersWorkflowsInTheSameThreadAreReplaced() {
        try (var other = new Starter(NODE)) {
            String ofOther = other.start(timer("pr:1", "replace"));
            String elsewhere = starter.start(timer("pr:2", "replace"));
            List<String> allowed =
                    List.of(starter.start(timer("pr:1", "allow")), starter.start(timer("pr:1", "allow")));

            starter.start(timer("pr:1", "replace"));

            assertThat(texts(List.of(other.get(ofOther), starter.get(elsewhere)), "/state"))
                    .containsOnly("running");
            assertThat(texts(allowed.stream().map(starter::get).toList(), "/state"))
                    .containsOnly("canceled");
        }
    }

    @Test
    void neitherARepeatNorARetryOfAnOlderOneDisturbsTheNewest() {
        String first = text(
                starter.api
                        .post("workflows", timer("pr:1", "replace"), "Idempotency-Key", "a")
                        .expect(202),
                "/id");
        String second = starter.start(timer("pr:1", "replace"));

        JsonNode repeated = starter.api
                .post("workflows", timer("pr:1", "replace"), "Idempotency-Key", "a")
                .expect(200);
        assertProblem(starter.api.post("workflows/" + first + "/retry"), 409, "not_retryable", second);

        assertThat(text(repeated, "/id")).isEqualTo(first);
        assertThat(text(starter.get(second), "/state")).isEqualTo("running");
        starter.api.post("workflows/" + second + "/cancel").expect(200);
        assertThat(starter.api
                        .post("workflows/" + first + "/retry")
                        .expect(200)
                        .path("replaced_by")
                        .isNull())
                .isTrue();
    }

    @Test
    void itNeedsAThreadKey() {
        assertProblem(
                starter.api.post("workflows", json("{'overlap': 'skip', 'tasks': [{'id': 'a', 'wait': '1h'}]}")),
                400,
                "workflow_plan_invalid",
                "overlap",
                "thread_key");
    }

    private List<Api.Reply> atOnce(String plan) {
        List<Api> nodes = List.of(starter.api, OTHER_NODE.admin().withKey(starter.api.key()));
        return IntStream.range(0, 6)
                .mapToObj(i -> nodes.get(i % 2).callAsync("POST", "workflows", plan))
                .toList()
                .stream()
                .map(CompletableFuture::join)
                .toList();
    }

    /** The last to be accepted first. */
    private List<String> idsIn(String thread) {
        return starter.api.items("workflows").stream()
                .filter(workflow -> text(workflow, "/thread_key").equals(thread))
                .sorted(Comparator.comparing((JsonNode workflow) -> Checked.time(workflow, "/created_at"))
                        .reversed())
                .map(workflow -> text(workflow, "/id"))
                .toList();
    }

    private static String timer(String thread, String overlap) {
        return json("{'thread_key': '%s', 'overlap': '%s', 'tasks': [{'id': 'a', 'wait': '1h'}]}", thread, overlap);
    }
}
