package dev.rouse.workflow.run;

import dev.rouse.database.AdvisoryLocks;
import dev.rouse.json.EnumNames;
import dev.rouse.problem.Problem;
import dev.rouse.workflow.plan.Overlap;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Applies {@code overlap}, within the caller's transaction. Starts in one thread take turns, on all nodes. */
@Component
public class WorkflowOverlaps {

    private final AdvisoryLocks locks;
    private final WorkflowStore store;
    private final WorkflowRows rows;
    private final WorkflowEngine engine;
    private final WorkflowNotices notices;

    WorkflowOverlaps(
            AdvisoryLocks locks,
            WorkflowStore store,
            WorkflowRows rows,
            WorkflowEngine engine,
            WorkflowNotices notices) {
        this.locks = locks;
        this.store = store;
        this.rows = rows;
        this.engine = engine;
        this.notices = notices;
    }

    /** Takes the thread's turn, and returns the running workflows that a start would have to heed, the newest first. */
    public List<UUID> lockRivals(Overlap overlap, int starterId, @Nullable String threadKey) {
        if (overlap == Overlap.ALLOW || threadKey == null) {
            return List.of();
        }
        locks.lock("workflows of " + starterId, threadKey.hashCode());
        return store.runningIn(starterId, threadKey);
    }

    /** Returns the workflow that runs in place of the skipped one. */
    public WorkflowRow skipFor(UUID rival, @Nullable String name, @Nullable String sourceId) {
        WorkflowRow running = rows.findById(rival).orElseThrow();
        notices.skipped(running, name, sourceId);
        return running;
    }

    public void replace(List<UUID> rivals, UUID newer) {
        for (UUID rival : rivals) {
            rows.findLockedById(rival).filter(row -> !row.hasEnded()).ifPresent(row -> {
                row.replacedBy(newer);
                engine.cancel(row);
            });
        }
    }

    /** A retry neither skips nor replaces: it would put older work in the place of newer. */
    public void requireRoomToRetry(WorkflowRow row) {
        lockRivals(row.overlap(), row.starterId(), row.threadKey()).stream()
                .filter(rival -> !rival.equals(row.id()))
                .findFirst()
                .ifPresent(rival -> {
                    throw Problem.conflict(
                            "not_retryable",
                            "Workflow %s runs under the same thread_key, and overlap is %s"
                                    .formatted(rival, EnumNames.of(row.overlap())));
                });
    }
}
