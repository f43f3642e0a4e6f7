package dev.rouse.workflow.plan;

import static java.util.Objects.requireNonNullElse;

import dev.rouse.json.Checks;
import dev.rouse.json.RawJson;
import dev.rouse.problem.Problem;
import dev.rouse.trigger.SendRequest;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.annotation.JsonDeserialize;

/**
 * A workflow as its starter states it.
 *
 * @param threadKey the thread of the closing notice, within which {@code overlap} applies
 */
public record WorkflowRequest(
        @Nullable String from,
        @Nullable String sourceId,
        @Nullable String name,
        @Nullable String threadKey,
        @Nullable String causedBy,
        @Nullable Overlap overlap,
        @Nullable RawJson input,
        @Nullable RawJson output,
        @JsonDeserialize(using = TaskReader.class) List<TaskRequest> tasks)
        implements SendRequest {

    public WorkflowRequest {
        Checks.label("source_id", sourceId);
        Checks.label("name", name);
        Checks.label("thread_key", threadKey);
        if (overlap != null && overlap != Overlap.ALLOW && threadKey == null) {
            throw Problem.invalid("overlap", "needs a thread_key, which says with whom it overlaps")
                    .withCode(Plan.INVALID);
        }
        if (tasks == null || tasks.isEmpty()) {
            throw Problem.invalid("tasks", "needs at least one task").withCode(Plan.INVALID);
        }
    }

    public WorkflowRequest inThread(@Nullable String otherKey) {
        return new WorkflowRequest(from, sourceId, name, otherKey, causedBy, overlap, input, output, tasks);
    }

    public Overlap overlapOrDefault() {
        return requireNonNullElse(overlap, Overlap.ALLOW);
    }
}
