package dev.rouse.workflow.run;

import static java.util.Objects.requireNonNullElse;

import dev.rouse.failure.Failure;
import dev.rouse.json.EnumNames;
import dev.rouse.json.RawJson;
import dev.rouse.problem.Problem;
import dev.rouse.problem.Texts;
import dev.rouse.template.Template;
import org.jspecify.annotations.Nullable;

/**
 * Why a task failed.
 *
 * @param task null if the workflow failed outside any one task: in its output, or by a fault in Rouse
 * @param errorCode the recipient's own code, or else the failure's category
 */
public record TaskError(@Nullable String task, FailureKind kind, String errorCode, String error) {

    private static final int CONTINUED_LENGTH = 256;

    private record Continued(boolean failed, String errorCode, String error, FailureKind kind) {}

    static TaskError of(String task, Failure failure) {
        return new TaskError(
                task,
                FailureKind.of(failure),
                requireNonNullElse(failure.errorCode(), EnumNames.of(failure.category())),
                failure.message());
    }

    static TaskError of(@Nullable String task, Problem problem) {
        String code = problem.code().equals(Template.TOO_LARGE) ? "workflow_value_too_large" : problem.code();
        return new TaskError(task, FailureKind.INTERNAL, code, problem.detail());
    }

    /** The result of a task that has continue_on_error. */
    RawJson asResult() {
        return RawJson.of(new Continued(true, shortened(errorCode), shortened(error), kind));
    }

    private static String shortened(String text) {
        return text.length() <= CONTINUED_LENGTH ? text : Texts.clip(text, CONTINUED_LENGTH - 1);
    }
}
