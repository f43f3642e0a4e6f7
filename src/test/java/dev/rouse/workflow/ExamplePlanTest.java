package dev.rouse.workflow;

import static dev.rouse.testing.Api.json;
import static dev.rouse.testing.Recipient.reply;
import static dev.rouse.workflow.Starter.tree;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.testing.Recipient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class ExamplePlanTest {

    @Test
    void theExampleReviewsEachPullRequestAndReportsDespiteOneFailure() throws IOException {
        try (var starter = new Starter()) {
            Recipient github =
                    starter.recipient(reply(200, json("{'open': true, 'prs': [{'number': 31}, {'number': 32}]}")));
            Recipient lumen = starter.recipient(
                    (call, exchange) -> (call.json().path("content").asString().equals("Review PR 31")
                                    ? reply(200, "Looks good")
                                    : reply(400, "The diff is too long"))
                            .answer(call, exchange));
            Recipient wren = starter.recipient(Recipient.ok());
            String plan = Files.readString(Path.of("examples/workflow.json"))
                    .replace("github", starter.agent(github))
                    .replace("lumen", starter.agent(lumen))
                    .replace("wren", starter.agent(wren));

            JsonNode workflow = starter.awaitEnd(
                    starter.api.post("workflows", plan).expect(202).path("id").asString());

            assertThat(workflow.path("state").asString()).as("%s", workflow).isEqualTo("completed");
            assertThat(github.calls().get(0).json().path("payload")).isEqualTo(tree("{'repo': 'core'}"));
            JsonNode reviews = tree("""
                    [{'index': 0, 'state': 'completed', 'result': 'Looks good'},
                     {'index': 1, 'state': 'completed', 'result':
                      {'failed': true, 'error_code': 'invalid', 'error': 'The diff is too long', 'kind': 'handler_terminal'}}]
                    """);
            assertThat(workflow.at("/tasks/review/result")).isEqualTo(reviews);
            assertThat(wren.calls())
                    .singleElement()
                    .satisfies(call -> assertThat(call.json().path("payload"))
                            .isEqualTo(tree("{'reviews': %s, 'incomplete': true}", reviews)));
            assertThat(starter.notices()).singleElement().satisfies(notice -> {
                assertThat(notice.path("type").asString()).isEqualTo("workflow_completed");
                assertThat(notice.path("priority").asString()).isEqualTo("high");
                assertThat(notice.at("/payload/continued_failures").asInt()).isEqualTo(1);
                assertThat(notice.path("content").asString())
                        .isEqualTo("Workflow review open pull requests completed with 1 continued failure");
            });
        }
    }
}
