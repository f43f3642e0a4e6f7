package dev.rouse.workflow;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.rouse.api.DatabaseFaults;
import dev.rouse.database.Chores;
import dev.rouse.database.Commits;
import dev.rouse.database.Hiccups;
import dev.rouse.database.Loop;
import dev.rouse.delivery.OpenDelivery;
import dev.rouse.delivery.Settlement;
import dev.rouse.delivery.Transition;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;

/**
 * Gives each due workflow a step, in a transaction of its own. An outcome on this node wakes it at once; its period
 * serves timers and whatever a crash left behind.
 */
@Component
class Driver {

    private static final Logger log = LoggerFactory.getLogger(Driver.class);
    private static final Duration PERIOD = Duration.ofMillis(250);

    // Workflows whose step has just failed, which must not keep the others waiting.
    private final Cache<UUID, Boolean> setAside =
            Caffeine.newBuilder().expireAfterWrite(Duration.ofSeconds(2)).build();
    private final Arrivals arrivals;
    private final WorkflowRows rows;
    private final Engine engine;
    private final Hiccups hiccups;
    private final Loop loop;

    Driver(Arrivals arrivals, WorkflowRows rows, Engine engine, Hiccups hiccups, Chores chores) {
        this.arrivals = arrivals;
        this.rows = rows;
        this.engine = engine;
        this.hiccups = hiccups;
        this.loop = chores.every(PERIOD, "workflows", this::advanceDue);
    }

    void wakeAfterCommit() {
        Commits.afterwards(loop::wake);
    }

    // Delivery rows are locked here, and a cancel locks its workflow before them: this must not wait for a workflow.
    @EventListener
    void onSettled(Settlement.Settled settled) {
        List<OpenDelivery> ended = settled.transitions().stream()
                .filter(transition -> transition.delivery().workflowId() != null
                        && !transition.state().isOpen())
                .map(Transition::delivery)
                .toList();
        if (!ended.isEmpty()) {
            arrivals.add(ended);
            wakeAfterCommit();
        }
    }

    // Looking again after every step also finds what another node left alone because this one held the lock.
    private boolean advanceDue() {
        boolean advanced = false;
        for (UUID id : arrivals.dueWorkflows()) {
            try {
                advanced |= setAside.getIfPresent(id) == null && advance(id);
            } catch (RuntimeException | OutOfMemoryError e) {
                setAside.put(id, true);
                if (DatabaseFaults.isPassing(e)) {
                    throw e;
                }
                log.error("Workflow {} is stuck, and will be tried again", id, e);
            }
        }
        return advanced;
    }

    private boolean advance(UUID id) {
        try {
            return withLock(id, engine::advance);
        } catch (RuntimeException e) {
            if (DatabaseFaults.isPassing(e)) {
                throw e;
            }
            log.error("Workflow {} could not go on, and is failed", id, e);
            return withLock(id, row -> {
                if (!row.hasEnded()) {
                    engine.abandon(row);
                }
            });
        }
    }

    private boolean withLock(UUID id, Consumer<WorkflowRow> action) {
        return hiccups.inTransaction(() -> {
            Optional<WorkflowRow> row = rows.lockUnlessBusy(id);
            row.ifPresent(action);
            return row.isPresent();
        });
    }
}
