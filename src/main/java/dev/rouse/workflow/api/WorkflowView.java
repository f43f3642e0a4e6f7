package dev.rouse.workflow.api;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.rouse.json.RawJson;
import dev.rouse.workflow.plan.Overlap;
import dev.rouse.workflow.run.TaskError;
import dev.rouse.workflow.run.WorkflowSummary;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A workflow as the API shows it.
 *
 * @param errors the failures that were not continued, the cause first
 * @param tasks by id, in the plan's order
 */
public record WorkflowView(
        @JsonUnwrapped WorkflowSummary summary,
        Overlap overlap,
        @Nullable UUID replacedBy,
        RawJson input,
        RawJson output,
        List<TaskError> errors,
        Map<String, TaskView> tasks) {}
