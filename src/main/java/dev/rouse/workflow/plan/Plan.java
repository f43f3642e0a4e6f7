package dev.rouse.workflow.plan;

import static java.util.Objects.requireNonNull;

import dev.rouse.json.Checks;
import dev.rouse.json.RawJson;
import dev.rouse.problem.Problem;
import dev.rouse.problem.Texts;
import dev.rouse.template.Template;
import dev.rouse.template.TemplateFields;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A workflow's tasks, checked to form an acyclic graph in which references name only ancestors.
 *
 * @param tasks by id, as the starter ordered them
 * @param order each task after all that it depends on
 */
public record Plan(
        Map<String, Task> tasks, List<Task> order, @Nullable Template output) {

    static final String INVALID = "workflow_plan_invalid";
    static final int MAX_TASKS = 500;
    static final int MAX_INSTANCES = 10_000;

    public static Plan of(List<TaskRequest> stated, @Nullable RawJson output) {
        DependencyGraph graph = checking("tasks", () -> new DependencyGraph(stated));
        Map<String, Task> tasks = new LinkedHashMap<>();
        stated.forEach(task -> tasks.put(task.id(), checking("tasks." + task.id(), () -> Task.of(task, graph))));
        return new Plan(
                tasks,
                graph.order().stream().map(id -> requireNonNull(tasks.get(id))).toList(),
                output == null ? null : checking("", () -> outputOf(output, graph)));
    }

    private static Template outputOf(RawJson stated, DependencyGraph graph) {
        Template output = new TemplateFields(TaskReferences.ROOTS).json("output", stated);
        output.references().forEach(reference -> {
            String quoted = Texts.quote(reference.text());
            if (TaskReferences.variesByInstance(reference)) {
                throw Problem.invalid("output", quoted + " has a value only in the instances of a for_each");
            }
            if (TaskReferences.isTaskId(reference.root()) && !graph.has(reference.root())) {
                throw Problem.invalid("output", quoted + " refers to no task; " + graph.choices());
            }
        });
        return output;
    }

    public Task task(String id) {
        return requireNonNull(tasks.get(id));
    }

    /** Refuses a for_each that brings the workflow to this many instances. */
    public static void checkInstances(int count) {
        Checks.count("for_each", count, MAX_INSTANCES, "instances with those of the other tasks");
    }

    /** Runs a check of one part of a plan, and adds that part's path to any problem. */
    static <T> T checking(String place, Supplier<T> check) {
        try {
            return check.get();
        } catch (Problem problem) {
            throw coded(problem).in(place);
        }
    }

    /** Gives a general mistake the code for plans. Specific codes, such as limit_exceeded, are kept. */
    public static Problem coded(Problem problem) {
        return problem.code().equals("invalid_request") ? problem.withCode(INVALID) : problem;
    }
}
