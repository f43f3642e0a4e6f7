package dev.rouse.workflow.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rouse.database.DatabaseClock;
import dev.rouse.delivery.Lineage;
import dev.rouse.delivery.State;
import dev.rouse.delivery.settlement.ManualActions;
import dev.rouse.json.RawJson;
import dev.rouse.problem.Problem;
import dev.rouse.template.Template;
import dev.rouse.workflow.plan.Plan;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Advances, cancels and retries a workflow. The caller holds its lock, in a transaction. */
@Component
public class WorkflowEngine {

    public static final int MAX_OUTPUT = 1 << 20;

    private final Plans plans;
    private final WorkflowStore workflows;
    private final ProgressStore store;
    private final WorkflowArrivals arrivals;
    private final WorkflowStep.Tools tools;
    private final ManualActions manualActions;
    private final WorkflowNotices notices;
    private final DatabaseClock clock;

    WorkflowEngine(
            Plans plans,
            WorkflowStore workflows,
            ProgressStore store,
            WorkflowArrivals arrivals,
            WorkflowStep.Tools tools,
            ManualActions manualActions,
            WorkflowNotices notices,
            DatabaseClock clock) {
        this.plans = plans;
        this.workflows = workflows;
        this.store = store;
        this.arrivals = arrivals;
        this.tools = tools;
        this.manualActions = manualActions;
        this.notices = notices;
        this.clock = clock;
    }

    /** Records ended deliveries, and starts the tasks that are ready. */
    void advance(WorkflowRow row) {
        List<WorkflowArrivals.Arrival> arrived = arrivals.take(row.id());
        if (row.hasEnded()) {
            return;
        }
        var run = new WorkflowRun(row, store);
        for (WorkflowArrivals.Arrival arrival : arrived) {
            recordOutcome(run, arrival);
            if (arrival.state() == State.CANCELED) {
                run.fail(new TaskError(
                        arrival.instance().task(),
                        FailureKind.INTERNAL,
                        "workflow_task_canceled",
                        "Its delivery was canceled"));
            }
        }
        Plan plan = plans.of(row.id());
        if (!run.hasFailed()) {
            new WorkflowStep(run, plan, clock.instant(), tools).take();
        }
        run.save();
        if (run.hasFailed()) {
            stop(run, WorkflowState.FAILED);
        } else if (plan.tasks().keySet().stream().allMatch(run::isDone)) {
            complete(run, plan);
        }
    }

    public void cancel(WorkflowRow row) {
        stop(new WorkflowRun(row, store), WorkflowState.CANCELED);
    }

    /** Fails the workflow without reading its plan, which may be the cause of the fault. */
    void abandon(WorkflowRow row) {
        var run = new WorkflowRun(row, store);
        run.fail(TaskError.of(null, Problem.internal()));
        stop(run, WorkflowState.FAILED);
    }

    public void retry(WorkflowRow row, Lineage askedAt) {
        store.reopen(row.id());
        row.reopen(askedAt, clock.instant());
        notices.retried(row);
    }

    // Canceling waits for outcomes that are being written, so whatever finished first has arrived and keeps its result.
    private void stop(WorkflowRun run, WorkflowState ending) {
        UUID id = run.row.id();
        manualActions.cancel(store.runningDeliveries(id));
        arrivals.take(id).forEach(arrival -> recordOutcome(run, arrival));
        run.save();
        store.cancelRest(id);
        end(run, ending, null);
    }

    private void complete(WorkflowRun run, Plan plan) {
        Template template = plan.output();
        RawJson output = null;
        if (template != null) {
            try {
                output = template.fillJson(tools.scopes().of(run, plan, template.references()));
                if (output.text().getBytes(UTF_8).length > MAX_OUTPUT) {
                    throw Problem.unprocessable(Template.TOO_LARGE, "is over the limit of 1 MiB");
                }
            } catch (Problem problem) {
                run.fail(TaskError.of(null, problem.in("output")));
                end(run, WorkflowState.FAILED, null);
                return;
            }
            workflows.saveOutput(run.row.id(), output);
        }
        end(run, WorkflowState.COMPLETED, output);
    }

    private void end(WorkflowRun run, WorkflowState ending, @Nullable RawJson output) {
        run.row.end(ending, run.errors(), clock.instant());
        notices.ended(run.row, output);
    }

    private static void recordOutcome(WorkflowRun run, WorkflowArrivals.Arrival arrival) {
        if (arrival.error() != null) {
            run.fail(arrival.instance(), arrival.error());
        } else {
            run.end(arrival.instance(), arrival.state() == State.DELIVERED ? TaskState.COMPLETED : TaskState.CANCELED);
        }
    }
}
