package dev.rouse.workflow;

import dev.rouse.api.Problem;
import dev.rouse.database.DatabaseClock;
import dev.rouse.delivery.Interventions;
import dev.rouse.delivery.State;
import java.util.List;
import java.util.UUID;
import org.springframework.stereotype.Component;

/** All that can happen to a workflow. The caller holds its lock, in a transaction. */
@Component
class Engine {

    private final Plans plans;
    private final ProgressStore store;
    private final Arrivals arrivals;
    private final Step.Tools tools;
    private final Interventions interventions;
    private final Announcements announcements;
    private final DatabaseClock clock;

    Engine(
            Plans plans,
            ProgressStore store,
            Arrivals arrivals,
            Step.Tools tools,
            Interventions interventions,
            Announcements announcements,
            DatabaseClock clock) {
        this.plans = plans;
        this.store = store;
        this.arrivals = arrivals;
        this.tools = tools;
        this.interventions = interventions;
        this.announcements = announcements;
        this.clock = clock;
    }

    /** Takes note of what has ended, and starts what can start. */
    void advance(WorkflowRow row) {
        List<Arrivals.Arrival> arrived = arrivals.take(row.id());
        if (row.hasEnded()) {
            return;
        }
        var run = new Run(row, store);
        for (Arrivals.Arrival arrival : arrived) {
            note(run, arrival);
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
            new Step(run, plan, clock.instant(), tools).take();
        }
        run.save();
        if (run.hasFailed()) {
            stop(run, WorkflowState.FAILED);
        } else if (plan.tasks().keySet().stream().allMatch(run::isDone)) {
            end(run, WorkflowState.COMPLETED);
        }
    }

    void cancel(WorkflowRow row) {
        stop(new Run(row, store), WorkflowState.CANCELED);
    }

    /** Needs no plan, which may be what is at fault. */
    void abandon(WorkflowRow row) {
        var run = new Run(row, store);
        run.fail(TaskError.of(null, Problem.internal()));
        stop(run, WorkflowState.FAILED);
    }

    void retry(WorkflowRow row) {
        store.reopen(row.id());
        row.reopen(clock.instant());
        announcements.retried(row);
    }

    // Canceling waits for outcomes that are being written, so whatever finished first has arrived and keeps its result.
    private void stop(Run run, WorkflowState ending) {
        UUID id = run.row.id();
        interventions.cancel(store.runningDeliveries(id));
        arrivals.take(id).forEach(arrival -> note(run, arrival));
        run.save();
        store.cancelRest(id);
        end(run, ending);
    }

    private void end(Run run, WorkflowState ending) {
        run.row.end(ending, run.errors(), clock.instant());
        announcements.ended(run.row);
    }

    private static void note(Run run, Arrivals.Arrival arrival) {
        if (arrival.error() != null) {
            run.fail(arrival.instance(), arrival.error());
        } else {
            run.end(arrival.instance(), arrival.state() == State.DELIVERED ? TaskState.COMPLETED : TaskState.CANCELED);
        }
    }
}
