package dev.rouse.workflow;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.rouse.api.RawJson;
import java.util.List;
import java.util.Map;

/**
 * A workflow as the API shows it.
 *
 * @param errors the failures that were not continued, the cause first
 * @param tasks by id, in the plan's order
 */
public record WorkflowView(
        @JsonUnwrapped WorkflowSummary summary, RawJson input, List<TaskError> errors, Map<String, TaskView> tasks) {}
