package dev.rouse.workflow;

import dev.rouse.agent.Agents;
import dev.rouse.agent.Policies;
import dev.rouse.api.Json;
import dev.rouse.api.Page;
import dev.rouse.api.Paging;
import dev.rouse.api.Problem;
import dev.rouse.api.RawJson;
import dev.rouse.api.Words;
import dev.rouse.database.Listing;
import dev.rouse.database.Pages;
import dev.rouse.failure.Category;
import dev.rouse.failure.Failure;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Puts together what the API shows of a workflow. */
@Component
class Views {

    private static final long MAX_RESULT_BYTES = 16 << 20;
    private static final String ATTEMPTS = """
            select task, attempt, max_attempts, bytes, first_delivery[1] as delivery_id,
                   (select last_error from delivery where id = with_error[1] limit 1) as last_error
            from (select task, max(attempt) as attempt, max(max_attempts) as max_attempts,
                         sum(octet_length(result)) as bytes,
                         array_agg(delivery_id) filter (where index = 0) as first_delivery,
                         array_agg(delivery_id order by state <> 'failed', state = 'canceled', index desc)
                             filter (where last_error is not null) as with_error
                  from instance_outcome
                  where workflow_id = ?
                  group by task) as tasks
            """;
    private static final String INSTANCES =
            "select *, coalesce(octet_length(result), 0) + coalesce(octet_length(last_error), 0) as bytes from %s as i";

    /** What the deliveries of one task have to say. */
    private record Attempts(
            @Nullable UUID deliveryId,
            int attempt,
            int maxAttempts,
            @Nullable Failure lastError,
            long bytes) {

        static final Attempts NONE = new Attempts(null, 0, 0, null, 0);
    }

    private final JdbcClient jdbc;
    private final Pages pages;
    private final Plans plans;
    private final WorkflowStore workflows;
    private final ProgressStore store;
    private final Results results;
    private final Agents agents;
    private final Policies policies;

    Views(
            JdbcClient jdbc,
            Pages pages,
            Plans plans,
            WorkflowStore workflows,
            ProgressStore store,
            Results results,
            Agents agents,
            Policies policies) {
        this.jdbc = jdbc;
        this.pages = pages;
        this.plans = plans;
        this.workflows = workflows;
        this.store = store;
        this.results = results;
        this.agents = agents;
        this.policies = policies;
    }

    WorkflowView of(WorkflowRow row) {
        Plan plan = plans.of(row.id());
        Map<String, TaskProgress> begun = store.tasksOf(row.id());
        Map<String, Attempts> attempts = attemptsOf(row.id());
        List<Task> ended = plan.tasks().values().stream()
                .filter(task -> hasResult(task, begun.get(task.id())))
                .toList();
        List<Task> shown = fitting(ended, attempts);
        Map<String, RawJson> yielded = results.of(row.id(), shown);
        Set<String> omitted = ended.stream().map(Task::id).collect(Collectors.toCollection(HashSet::new));
        shown.forEach(task -> omitted.remove(task.id()));
        Map<String, TaskView> tasks = new LinkedHashMap<>();
        plan.tasks()
                .forEach((id, task) -> tasks.put(
                        id,
                        view(
                                row,
                                task,
                                begun.get(id),
                                attempts.getOrDefault(id, Attempts.NONE),
                                yielded.get(id),
                                omitted.contains(id))));
        return new WorkflowView(
                row.summary(agents.nameOf(row.starterId())), workflows.inputOf(row.id()), row.errors(), tasks);
    }

    Page<InstanceView> instances(WorkflowRow row, String task, Paging paging) {
        if (!plans.of(row.id()).tasks().containsKey(task)) {
            throw Problem.notFound("task", task);
        }
        Listing listing = new Listing(List.of("instance_outcome"), "index")
                .where("workflow_id = ? and task = ?", row.id(), task)
                .where("index > ?", paging.<Integer>after(0, Integer::valueOf));
        return pages.read(INSTANCES, listing, paging, Views::instance, instance -> Paging.cursorAt(instance.index()));
    }

    /** A for_each that was cut short still shows what its instances came to. */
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
                .map(agent -> policies.resolve(agent, task.wishes()).maxAttempts())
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

    private Map<String, Attempts> attemptsOf(UUID workflowId) {
        Map<String, Attempts> attempts = new HashMap<>();
        jdbc.sql(ATTEMPTS).param(workflowId).query(row -> {
            attempts.put(
                    row.getString("task"),
                    new Attempts(
                            row.getObject("delivery_id", UUID.class),
                            row.getInt("attempt"),
                            row.getInt("max_attempts"),
                            Json.readIfPresent(row.getString("last_error"), Failure.class),
                            row.getLong("bytes")));
        });
        return attempts;
    }

    private static InstanceView instance(ResultSet row, int number) throws SQLException {
        return new InstanceView(
                row.getInt("index"),
                Words.parse(row.getString("state"), TaskState.class),
                row.getObject("delivery_id", UUID.class),
                row.getInt("attempt"),
                row.getInt("max_attempts"),
                Json.readIfPresent(row.getString("last_error"), Failure.class),
                RawJson.ofStored(row.getString("result")));
    }
}
