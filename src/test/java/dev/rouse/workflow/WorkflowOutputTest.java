package dev.rouse.workflow;

import static dev.rouse.testing.Api.json;
import static dev.rouse.testing.Checked.assertProblem;
import static dev.rouse.testing.Checked.text;
import static dev.rouse.workflow.Starter.tree;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class WorkflowOutputTest {

    @AutoClose
    private final Starter starter = new Starter();

    private final String echo = starter.agent(Starter.echo());

    @Test
    void itsValueIsInTheReplyAndTheClosingNotice() {
        JsonNode workflow = starter.run("""
                {'input': {'pr': 32},
                 'output': {'title': 'PR ${input.pr}', 'score': '${a.result.score}', 'last': '${b.result[1].result}', 'skipped': '${c.result}'},
                 'tasks': [{'id': 'a', 'agent': '%1$s', 'payload': {'score': 1.50}},
                           {'id': 'b', 'agent': '%1$s', 'for_each': ['x', 'y'], 'payload': '${item}'},
                           {'id': 'c', 'agent': '%1$s', 'when': {'ref': '${input.pr}', 'equals': 0}}]}
                """, echo);

        JsonNode expected = tree("{'title': 'PR 32', 'score': 1.50, 'last': 'y', 'skipped': null}");
        assertThat(workflow.path("output")).isEqualTo(expected);
        assertThat(starter.notices().get(0).at("/payload/output")).isEqualTo(expected);
    }

    @Test
    void itIsNullUntilTheWorkflowHasCompleted() {
        String id = starter.start("{'output': 1, 'tasks': [{'id': 'a', 'wait': '1h'}]}");

        assertThat(starter.get(id).path("output").isNull()).isTrue();
        assertThat(starter.api
                        .post("workflows/" + id + "/cancel")
                        .expect(200)
                        .path("output")
                        .isNull())
                .isTrue();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ${a.result.none}             | workflow_reference_unresolved
            ${a.result} and ${a.result}  | workflow_value_too_large
            """)
    void oneThatCannotBeFilledInFailsTheWorkflowAndKeepsItsResults(String output, String code) {
        JsonNode workflow = starter.run(
                "{'output': '%s', 'tasks': [{'id': 'a', 'agent': '%s', 'payload': '%s'}]}",
                output, echo, "x".repeat(600_000));

        assertThat(text(workflow, "/state")).isEqualTo("failed");
        assertThat(text(workflow, "/tasks/a/state")).isEqualTo("completed");
        assertThat(text(workflow, "/errors/0/error_code")).isEqualTo(code);
        assertThat(text(workflow, "/errors/0/error")).startsWith("output: ");
        assertThat(starter.noticeTypes()).containsExactly("workflow_failed");
    }

    @ParameterizedTest
    @ValueSource(strings = {"${b.result}", "${item}", "${a}"})
    void aMistakeIsRefusedAtTheStart(String reference) {
        String plan = json("{'output': ['%s'], 'tasks': [{'id': 'a', 'wait': '1h'}]}", reference);

        assertProblem(starter.api.post("workflows", plan), 400, "workflow_plan_invalid", "output: ", reference);
    }

    @Test
    void aRepeatWithAnotherOutputIsRefused() {
        String plan = "{'source_id': 'a', 'output': %d, 'tasks': [{'id': 'a', 'wait': '1h'}]}";
        starter.start(plan, 1);

        starter.api.post("workflows", json(plan, 1)).expect(200);
        assertProblem(starter.api.post("workflows", json(plan, 2)), 422, "source_id_reused", "output");
    }
}
