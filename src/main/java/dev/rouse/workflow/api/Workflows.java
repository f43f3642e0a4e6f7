package dev.rouse.workflow.api;

import dev.rouse.access.Caller;
import dev.rouse.database.DatabaseClock;
import dev.rouse.database.Ids;
import dev.rouse.database.RetryingTransactions;
import dev.rouse.delivery.Lineage;
import dev.rouse.delivery.Origin;
import dev.rouse.delivery.queue.Chains;
import dev.rouse.dispatch.Acceptor;
import dev.rouse.json.Checks;
import dev.rouse.json.EnumNames;
import dev.rouse.paging.Page;
import dev.rouse.paging.Paging;
import dev.rouse.problem.Problem;
import dev.rouse.trigger.Addressing;
import dev.rouse.trigger.InheritedThread;
import dev.rouse.trigger.SendContext;
import dev.rouse.web.LongPolls;
import dev.rouse.workflow.plan.Overlap;
import dev.rouse.workflow.plan.Task;
import dev.rouse.workflow.plan.TaskRequest;
import dev.rouse.workflow.plan.WorkflowRequest;
import dev.rouse.workflow.run.Plans;
import dev.rouse.workflow.run.TaskState;
import dev.rouse.workflow.run.WorkflowEngine;
import dev.rouse.workflow.run.WorkflowNotices;
import dev.rouse.workflow.run.WorkflowOverlaps;
import dev.rouse.workflow.run.WorkflowRow;
import dev.rouse.workflow.run.WorkflowRows;
import dev.rouse.workflow.run.WorkflowScheduler;
import dev.rouse.workflow.run.WorkflowState;
import dev.rouse.workflow.run.WorkflowStore;
import dev.rouse.workflow.run.WorkflowSummary;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import org.springframework.util.function.SingletonSupplier;

/** Starts, reads, cancels and retries workflows. An agent's key reaches only those that the agent started. */
@Service
public class Workflows {

    /** @param added whether the request stored anything new */
    public record Started(WorkflowView workflow, boolean added) {}

    /** @param order the tasks' ids, each after all that it depends on */
    public record Validation(boolean valid, List<String> order) {}

    private final Addressing addressing;
    private final Acceptor acceptor;
    private final Chains chains;
    private final Plans plans;
    private final WorkflowStore store;
    private final WorkflowRows rows;
    private final WorkflowEngine engine;
    private final WorkflowOverlaps overlaps;
    private final WorkflowScheduler scheduler;
    private final WorkflowNotices notices;
    private final WorkflowViews views;
    private final LongPolls longPolls;
    private final RetryingTransactions transactions;
    private final DatabaseClock clock;

    Workflows(
            Addressing addressing,
            Acceptor acceptor,
            Chains chains,
            Plans plans,
            WorkflowStore store,
            WorkflowRows rows,
            WorkflowEngine engine,
            WorkflowOverlaps overlaps,
            WorkflowScheduler scheduler,
            WorkflowNotices notices,
            WorkflowViews views,
            LongPolls longPolls,
            RetryingTransactions transactions,
            DatabaseClock clock) {
        this.addressing = addressing;
        this.acceptor = acceptor;
        this.chains = chains;
        this.plans = plans;
        this.store = store;
        this.rows = rows;
        this.engine = engine;
        this.overlaps = overlaps;
        this.scheduler = scheduler;
        this.notices = notices;
        this.views = views;
        this.longPolls = longPolls;
        this.transactions = transactions;
        this.clock = clock;
    }

    /** Answers after the commit. A repeat under the same source id, or a skipped start, gets the workflow that is there. */
    public Started start(SendContext context, WorkflowRequest stated) {
        acceptor.refuseIfOverloaded();
        InheritedThread thread = stated.threadKey() == null ? addressing.inheritedThread(context) : null;
        WorkflowRequest request = thread == null ? stated : stated.inThread(thread.key());
        Origin origin = permittedOrigin(context, request);
        plans.check(request);
        // Minted once it has its turn, so that the workflow that replaces others is also the newest in lists.
        Supplier<UUID> id = SingletonSupplier.of(() -> Ids.next(clock.instant()));
        WorkflowRow row = transactions.inTransaction(() -> {
            List<UUID> rivals = overlaps.lockRivals(request.overlapOrDefault(), origin.senderId(), request.threadKey());
            return store(id.get(), origin, request, thread != null, rivals);
        });
        return new Started(views.of(row), row.id().equals(id.get()));
    }

    /** Refuses what {@link #start} would refuse, and starts nothing. */
    public Validation validate(SendContext context, WorkflowRequest request) {
        permittedOrigin(context, request);
        return new Validation(
                true, plans.check(request).order().stream().map(Task::id).toList());
    }

    /** Waits, if asked to, until the workflow has ended. */
    public CompletableFuture<WorkflowView> get(Caller caller, String id, @Nullable Duration wait) {
        return longPolls
                .await(
                        caller.keyCheck(),
                        Ids.parse("workflow", id),
                        wait,
                        () -> find(caller, id, rows::findById),
                        WorkflowRow::hasEnded)
                .thenCompose(views::load);
    }

    /** For a page, which is rendered on the request's thread. */
    public WorkflowView getBlocking(Caller caller, String id) {
        return views.of(find(caller, id, rows::findById));
    }

    /** Newest first. */
    public Page<WorkflowSummary> list(Caller caller, @Nullable WorkflowState state, Paging paging) {
        return list(caller, state, null, paging);
    }

    public Page<WorkflowSummary> list(
            Caller caller, @Nullable WorkflowState state, @Nullable String threadKey, Paging paging) {
        Checks.label("thread_key", threadKey);
        return store.list(caller, state, threadKey, paging);
    }

    /** The state {@code failed} also matches failures that were continued. */
    public Page<InstanceView> instances(
            Caller caller, String id, String task, @Nullable TaskState state, Paging paging) {
        return views.instances(find(caller, id, rows::findById), task, state, paging);
    }

    public WorkflowView cancel(Caller caller, String id) {
        return views.of(transactions.inTransaction(() -> {
            WorkflowRow row = find(caller, id, rows::findLockedById);
            if (!row.hasEnded()) {
                engine.cancel(row);
            } else if (row.state() != WorkflowState.CANCELED) {
                throw Problem.conflict(
                        "workflow_ended", "The workflow has already ended as " + EnumNames.of(row.state()));
            }
            return row;
        }));
    }

    /** Runs its failed and canceled tasks again. */
    public WorkflowView retry(Caller caller, String id, @Nullable String causedBy) {
        WorkflowRow before = find(caller, id, rows::findById);
        if (before.state() != WorkflowState.FAILED && before.state() != WorkflowState.CANCELED) {
            throw Problem.conflict(
                    "not_retryable",
                    "The workflow is %s; only a failed or canceled one can be retried"
                            .formatted(EnumNames.of(before.state())));
        }
        if (!caller.isAdmin()) {
            requirePermission(
                    caller,
                    plans.of(before.id()).order().stream().map(Task::stated).toList());
        }
        Lineage askedAt = chains.placeOf(new Chains.Clues(
                caller, caller.agentId(), causedBy, before.summary("").threadKey()));
        chains.requireRoom(askedAt);
        return views.of(transactions.inTransaction(() -> {
            overlaps.requireRoomToRetry(before);
            WorkflowRow row = find(caller, id, rows::findLockedById);
            // If the round has changed, a concurrent request or a replay of this one has already retried it.
            if (row.round() == before.round()) {
                engine.retry(row, askedAt);
                scheduler.wakeAfterCommit();
            }
            return row;
        }));
    }

    // Its tasks are counted against the limits of the chain one by one, as they start.
    private Origin permittedOrigin(SendContext context, WorkflowRequest request) {
        requirePermission(context.caller(), request.tasks());
        Origin origin = addressing.origin(context, request, chains::placeOf);
        chains.requireRoom(origin.lineage());
        return origin;
    }

    private void requirePermission(Caller caller, List<TaskRequest> tasks) {
        addressing.requirePermission(
                caller,
                tasks.stream().map(TaskRequest::agent).filter(Objects::nonNull).toList());
    }

    private static WorkflowRow find(Caller caller, String id, Function<UUID, Optional<WorkflowRow>> lookUp) {
        return lookUp.apply(Ids.parse("workflow", id))
                .filter(row -> caller.actsFor(row.starterId()))
                .orElseThrow(() -> Problem.notFound("workflow", id));
    }

    private WorkflowRow store(
            UUID id, Origin origin, WorkflowRequest request, boolean inheritsThread, List<UUID> rivals) {
        if (request.overlap() == Overlap.SKIP && !rivals.isEmpty()) {
            return original(id, origin, request, inheritsThread)
                    .orElseGet(() -> overlaps.skipFor(rivals.get(0), request.name(), origin.sourceId()));
        }
        if (!store.insert(id, origin, request)) {
            // Retention may have just deleted the original; the starter's next try then stores a new one.
            return original(id, origin, request, inheritsThread).orElseThrow(Problem::saturated);
        }
        overlaps.replace(rivals, id);
        WorkflowRow inserted = rows.findById(id).orElseThrow();
        notices.started(inserted);
        scheduler.wakeAfterCommit();
        return inserted;
    }

    /**
     * The workflow that the request repeats. After a replayed write, that is the new workflow itself.
     *
     * @param inheritsThread its thread is only that of the attempt that sends it, and so may differ
     */
    private Optional<WorkflowRow> original(UUID id, Origin origin, WorkflowRequest request, boolean inheritsThread) {
        String sourceId = origin.sourceId();
        Optional<WorkflowRow> found =
                sourceId == null ? rows.findById(id) : rows.findByStarterIdAndSourceId(origin.senderId(), sourceId);
        found.ifPresent(original -> {
            WorkflowRequest repeat =
                    inheritsThread ? request.inThread(original.summary("").threadKey()) : request;
            store.difference(original, repeat, origin.trace()).ifPresent(field -> {
                throw Problem.unprocessable(
                                "source_id_reused",
                                "already names workflow %s, which differs in %s".formatted(original.id(), field))
                        .in("source_id");
            });
        });
        return found;
    }
}
