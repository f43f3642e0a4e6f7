package dev.rouse.workflow.api;

import dev.rouse.agent.Agents;
import dev.rouse.agent.Policies;
import dev.rouse.database.ConnectionPools;
import dev.rouse.failure.Category;
import dev.rouse.failure.Failure;
import dev.rouse.json.RawJson;
import dev.rouse.paging.Page;
import dev.rouse.paging.Paging;
import dev.rouse.problem.Problem;
import dev.rouse.template.JsonSlices;
import dev.rouse.web.ReplyMemory;
import dev.rouse.workflow.api.InstanceReader.Attempts;
import dev.rouse.workflow.plan.Plan;
import dev.rouse.workflow.plan.Task;
import dev.rouse.workflow.run.Plans;
import dev.rouse.workflow.run.ProgressStore;
import dev.rouse.workflow.run.TaskProgress;
import dev.rouse.workflow.run.TaskResults;
import dev.rouse.workflow.run.TaskState;
import dev.rouse.workflow.run.WorkflowEngine;
import dev.rouse.workflow.run.WorkflowRow;
import dev.rouse.workflow.run.WorkflowState;
import dev.rouse.workflow.run.WorkflowStore;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Puts together what the API shows of a workflow. */
@Component
class WorkflowViews {

    private static final long MAX_RESULT_BYTES = 16 << 20;

    private final InstanceReader instances;
    private final Plans plans;
    private final WorkflowStore workflows;
    private final ProgressStore store;
    private final TaskResults results;
    private final Agents agents;
    private final Policies policies;
    private final ReplyMemory memory;
    private final ConnectionPools pools;

    WorkflowViews(
            InstanceReader instances,
            Plans plans,
            WorkflowStore workflows,
            ProgressStore store,
            TaskResults results,
            Agents agents,
            Policies policies,
            ReplyMemory memory,
            ConnectionPools pools) {
        this.instances = instances;
        this.plans = plans;
        this.workflows = workflows;
        this.store = store;
        this.results = results;
        this.agents = agents;
        this.policies = policies;
        this.memory = memory;
        this.pools = pools;
    }

    /** Completes once there has been memory for the results. */
    CompletableFuture<WorkflowView> load(WorkflowRow row) {
        return memory.load(resultBytes(row), () -> pools.lookUp(() -> read(row)));
    }

    /** Blocks while there is no memory for the results. */
    WorkflowView of(WorkflowRow row) {
        memory.chargeRequest(resultBytes(row));
        return pools.lookUp(() -> read(row));
    }

    private long resultBytes(WorkflowRow row) {
        return Math.min(pools.lookUp(() -> instances.bytesOf(row.id())), MAX_RESULT_BYTES)
                + (hasOutput(row) ? WorkflowEngine.MAX_OUTPUT : 0);
    }

    private boolean hasOutput(WorkflowRow row) {
        return row.state() == WorkflowState.COMPLETED && plans.of(row.id()).output() != null;
    }

    private WorkflowView read(WorkflowRow row) {
        Plan plan = plans.of(row.id());
        Map<String, TaskProgress> begun = store.tasksOf(row.id());
        Map<String, Attempts> attempts = instances.attemptsByTask(row.id());
        List<Task> ended = plan.tasks().values().stream()
                .filter(task -> hasResult(task, begun.get(task.id())))
                .toList();
        List<Task> shown = fitting(ended, attempts);
        Map<String, RawJson> yielded = results.of(row.id(), shown);
        Set<String> omitted = ended.stream().map(Task::id).collect(Collectors.toCollection(HashSet::new));
        shown.forEach(task -> omitted.remove(task.id()));
        Map<String, TaskView> tasks = new LinkedHashMap<>();
        for (Task task : plan.tasks().values()) {
            String id = task.id();
            Attempts tried = attempts.getOrDefault(id, Attempts.NONE);
            tasks.put(id, view(row, task, begun.get(id), tried, yielded.get(id), omitted.contains(id)));
        }
        return new WorkflowView(
                row.summary(agents.nameOf(row.starterId())),
                row.overlap(),
                row.replacedBy(),
                workflows.inputOf(row.id()),
                hasOutput(row) ? workflows.outputOf(row.id()) : JsonSlices.NULL,
                row.errors(),
                tasks);
    }

    Page<InstanceView> instances(WorkflowRow row, String task, @Nullable TaskState state, Paging paging) {
        if (!plans.of(row.id()).tasks().containsKey(task)) {
            throw Problem.notFound("task", task);
        }
        return instances.page(row.id(), task, state, paging);
    }

    /** A for_each that was cut short still shows its instances' outcomes. */
    private static boolean hasResult(Task task, @Nullable TaskProgress progress) {
        return progress != null
                && (progress.state == TaskState.COMPLETED
                        || (task.forEach() != null && progress.instances > 0 && progress.state != TaskState.RUNNING));
    }

    private static List<Task> fitting(List<Task> tasks, Map<String, Attempts> attempts) {
        List<Task> fitting = new ArrayList<>();
        long room = MAX_RESULT_BYTES;
        for (Task task : tasks) {
            long bytes = attempts.getOrDefault(task.id(), Attempts.NONE).bytes();
            if (bytes <= room) {
                fitting.add(task);
                room -= bytes;
            }
        }
        return fitting;
    }

    private TaskView view(
            WorkflowRow row,
            Task task,
            @Nullable TaskProgress progress,
            Attempts attempts,
            @Nullable RawJson result,
            boolean omitted) {
        TaskState notBegun = row.hasEnded() ? TaskState.CANCELED : TaskState.PENDING;
        TaskState state = progress == null ? notBegun : progress.state;
        return new TaskView(
                state,
                task.agent(),
                task.dependsOn(),
                task.forEach() == null ? attempts.deliveryId() : null,
                attempts.attempt(),
                attempts.maxAttempts() > 0 ? attempts.maxAttempts() : maxAttemptsToday(task),
                attempts.lastError() == null && state == TaskState.FAILED
                        ? errorOutsideAttempts(row, task)
                        : attempts.lastError(),
                progress == null ? 0 : progress.continued,
                progress == null || task.forEach() == null
                        ? null
                        : new TaskView.Instances(
                                progress.instances, progress.running, progress.done, progress.continued),
                progress == null ? null : progress.until,
                result,
                omitted);
    }

    private int maxAttemptsToday(Task task) {
        return Optional.ofNullable(task.agent())
                .flatMap(agents::find)
                .map(agent -> policies.resolve(agent, task.overrides()).maxAttempts())
                .orElse(0);
    }

    private static @Nullable Failure errorOutsideAttempts(WorkflowRow row, Task task) {
        return row.errors().stream()
                .filter(error -> task.id().equals(error.task()))
                .findFirst()
                .map(error -> new Failure(
                        Category.CONFIG,
                        false,
                        false,
                        error.error(),
                        null,
                        null,
                        error.errorCode(),
                        null,
                        null,
                        "workflow"))
                .orElse(null);
    }
}
