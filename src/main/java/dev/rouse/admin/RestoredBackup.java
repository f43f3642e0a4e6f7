package dev.rouse.admin;

import dev.rouse.agent.Agent;
import dev.rouse.agent.Agents;
import dev.rouse.agent.Policies;
import dev.rouse.agent.policy.PolicyOverrides;
import dev.rouse.agent.policy.Rerun;
import dev.rouse.database.Connections;
import dev.rouse.database.Rows;
import dev.rouse.database.embedded.Backup;
import dev.rouse.delivery.settlement.Holds;
import dev.rouse.settings.Settings;
import dev.rouse.workflow.run.Plans;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.SmartLifecycle;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * At the first start from a backup, pauses the agents whose open work may have run since the copy was made. It comes
 * after the declarations, and before any job or request.
 */
@Component
class RestoredBackup implements SmartLifecycle {

    private static final Logger log = LoggerFactory.getLogger(RestoredBackup.class);

    // A delivery that is not due even now cannot have started. A retry can have, since a backoff may be cut short.
    private static final String WITH_OPEN_DELIVERIES = """
            select distinct recipient_id from open_delivery
            where rerun <> 'always' and (state <> 'queued' or due_at <= rouse_now())
            """;

    private static final String WITH_UNFINISHED_TASKS = """
            select id, array(select id from workflow_task where workflow_id = w.id and state <> 'running') as ended
            from workflow as w where state = 'running'
            """;

    private final Path mark;
    private final boolean embedded;
    private final Agents agents;
    private final Policies policies;
    private final Plans plans;
    private final Holds holds;
    private final JdbcClient jdbc;
    private volatile boolean running;

    RestoredBackup(
            Settings settings,
            Connections connections,
            Agents agents,
            Policies policies,
            Plans plans,
            Holds holds,
            JdbcClient jdbc) {
        this.mark = Backup.markIn(settings.dataDir());
        this.embedded = connections.isEmbedded();
        this.agents = agents;
        this.policies = policies;
        this.plans = plans;
        this.holds = holds;
        this.jdbc = jdbc;
    }

    @Override
    public void start() {
        try {
            if (embedded && Files.exists(mark)) {
                pauseAgents(Files.readString(mark).strip());
                // The node that made the copy does not run here, so nothing need wait for its lease.
                jdbc.sql("delete from node").update();
                Files.delete(mark);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        running = true;
    }

    private void pauseAgents(String copiedAt) {
        String reason =
                "Restored from the backup of %s. Its open work may have run since: cancel what has, and resume it"
                        .formatted(copiedAt);
        Set<Integer> ids = new TreeSet<>(jdbc.sql(WITH_OPEN_DELIVERIES)
                .query((row, number) -> row.getInt(1))
                .list());
        ids.addAll(withUnfinishedTasks());
        // A person knows whether they have answered before.
        ids.removeIf(id -> agents.get(id).spec().awaitsAnswers());
        ids.forEach(id -> holds.change(id, hold -> hold.paused(reason)));
        log.warn(
                "This is the backup of {}. Agents paused, since their open work may have run after it: {}",
                copiedAt,
                ids.isEmpty() ? "none" : ids.stream().map(agents::nameOf).collect(Collectors.joining(", ")));
    }

    /** A task has no delivery until its turn comes. */
    private List<Integer> withUnfinishedTasks() {
        return jdbc
                .sql(WITH_UNFINISHED_TASKS)
                .query((row, number) -> Map.entry(Rows.id(row, "id"), Rows.list(row, "ended", String.class)))
                .list()
                .stream()
                .flatMap(workflow -> plans.of(workflow.getKey()).order().stream()
                        .filter(task -> !workflow.getValue().contains(task.id())))
                .flatMap(task -> Stream.ofNullable(task.agent()))
                .distinct()
                .flatMap(name -> agents.find(name).stream())
                .filter(agent -> policies.resolve(agent, PolicyOverrides.NONE).rerun() != Rerun.ALWAYS)
                .map(Agent::id)
                .toList();
    }

    @Override
    public void stop() {
        running = false;
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    @Override
    public int getPhase() {
        return 1;
    }
}
