package dev.rouse.admin;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.rouse.access.Caller;
import dev.rouse.agent.Agents;
import dev.rouse.agent.hold.AgentHold;
import dev.rouse.agent.hold.Hold;
import dev.rouse.cluster.Membership;
import dev.rouse.database.DatabaseClock;
import dev.rouse.delivery.State;
import dev.rouse.delivery.alert.AlertRouting;
import dev.rouse.delivery.api.FailedDeliveries;
import dev.rouse.delivery.queue.QueueCounts;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Service;

/** What is waiting, what is held and what has been failing, at a glance. */
@Service
public class Summaries {

    private static final int MAX_AGENTS = 100;
    // Reads the table, because the agent cache may be too small for all held agents.
    private static final String HOLDS = """
            select id, name, hold, spec like '%"fallback":%' as names_fallback, spec like '%"manual"%' as names_manual
            from agent
            where hold is not null
            """;

    private static final String RECENT_FAILURES = """
            select category, count(*) as count
            from unnest(array['trigger_retry', 'trigger_failed']) as kind,
                lateral (select category, at from event
                         where type = kind and type <> 'trigger_delivered'
                         order by feed desc, id desc
                         limit 5000) as latest
            where at > rouse_now() - interval '1 hour'
            group by category
            order by count desc
            """;

    /** @param oldestWait how long the longest-waiting delivery has been open since it was first due */
    public record Open(
            long queued,
            long running,
            long retrying,
            @Nullable Duration oldestWait) {

        static Open of(List<QueueCounts.Count> counts, Instant now) {
            Map<State, Long> byState = counts.stream()
                    .collect(Collectors.groupingBy(
                            QueueCounts.Count::state, Collectors.summingLong(QueueCounts.Count::count)));
            Optional<Instant> oldest = counts.stream()
                    .filter(count -> count.state() != State.RUNNING)
                    .map(QueueCounts.Count::oldest)
                    .min(Comparator.naturalOrder())
                    .filter(now::isAfter);
            return new Open(
                    byState.getOrDefault(State.QUEUED, 0L),
                    byState.getOrDefault(State.RUNNING, 0L),
                    byState.getOrDefault(State.RETRYING, 0L),
                    oldest.map(since -> Duration.between(since, now).truncatedTo(ChronoUnit.SECONDS))
                            .orElse(null));
        }
    }

    private record StoredHold(int id, String name, String hold, boolean namesFallback, boolean namesManual) {}

    public record AgentLoad(String name, @JsonUnwrapped Open open) {}

    /** @param fallsBack its fallback takes its deliveries meanwhile */
    public record Held(
            String name,
            @JsonUnwrapped Hold.Status status,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean fallsBack) {}

    public record LiveNode(String name, boolean draining, Instant startedAt) {}

    /**
     * @param failed deliveries that are failed now, without those marked read, refusals, and tasks of completed workflows
     * @param agents those with the most open deliveries
     * @param recentFailures failed attempts and expiries of the last hour by category, from the latest 10,000
     * @param warnings mistakes in the settings that did not stop the start
     * @param countedAt with very many open deliveries, the counts lag by some seconds
     */
    public record Summary(
            Open open,
            long failed,
            List<AgentLoad> agents,
            List<Held> held,
            Map<String, Long> recentFailures,
            List<LiveNode> nodes,
            List<String> warnings,
            Instant countedAt) {}

    private final QueueCounts queueCounts;
    private final FailedDeliveries failed;
    private final Agents agents;
    private final Membership membership;
    private final AlertRouting alertRouting;
    private final JdbcClient jdbc;
    private final DatabaseClock clock;

    Summaries(
            QueueCounts queueCounts,
            FailedDeliveries failed,
            Agents agents,
            Membership membership,
            AlertRouting alertRouting,
            JdbcClient jdbc,
            DatabaseClock clock) {
        this.queueCounts = queueCounts;
        this.failed = failed;
        this.agents = agents;
        this.membership = membership;
        this.alertRouting = alertRouting;
        this.jdbc = jdbc;
        this.clock = clock;
    }

    public Summary summarize(Caller caller) {
        return summarize(caller, MAX_AGENTS);
    }

    public Summary summarize(Caller caller, int maxAgents) {
        caller.requireAdmin();
        QueueCounts.Snapshot counts = queueCounts.current();
        Instant now = clock.instant();
        List<LiveNode> nodes = membership.view().nodes().stream()
                .filter(node -> !node.lapsed())
                .map(node -> new LiveNode(node.name(), node.draining(), node.startedAt()))
                .toList();
        return new Summary(
                Open.of(counts.open(), now),
                failed.countUnresolved(),
                busiest(counts.open(), maxAgents, now),
                held(now),
                recentFailures(),
                nodes,
                alertRouting.warning().stream().toList(),
                counts.at());
    }

    private List<AgentLoad> busiest(List<QueueCounts.Count> counts, int maxAgents, Instant now) {
        return counts.stream().collect(Collectors.groupingBy(QueueCounts.Count::agentId)).values().stream()
                .sorted(Comparator.comparingLong(
                        own -> -own.stream().mapToLong(QueueCounts.Count::count).sum()))
                .limit(maxAgents)
                .map(own -> new AgentLoad(agents.nameOf(own.get(0).agentId()), Open.of(own, now)))
                .toList();
    }

    private List<Held> held(Instant now) {
        return jdbc
                .sql(HOLDS)
                .query((row, number) -> new StoredHold(
                        row.getInt("id"),
                        row.getString("name"),
                        row.getString("hold"),
                        row.getBoolean("names_fallback"),
                        row.getBoolean("names_manual")))
                .list()
                .stream()
                .flatMap(stored -> heldBy(stored, now).stream())
                .sorted(Comparator.comparing(Held::name))
                .toList();
    }

    /** A hold has no effect on a manual agent. */
    private Optional<Held> heldBy(StoredHold stored, Instant now) {
        AgentHold hold = AgentHold.ofStored(stored.hold());
        Hold.Status status = hold.status(now);
        if (status.state() == Hold.State.ACTIVE
                || (stored.namesManual() && agents.get(stored.id()).spec().awaitsAnswers())) {
            return Optional.empty();
        }
        boolean hasFallback = stored.namesFallback() && agents.get(stored.id()).hasFallback();
        return Optional.of(new Held(stored.name(), status, hasFallback && hold.admitsFallback(now)));
    }

    private Map<String, Long> recentFailures() {
        Map<String, Long> failures = new LinkedHashMap<>();
        jdbc.sql(RECENT_FAILURES).query(row -> {
            failures.put(row.getString("category"), row.getLong("count"));
        });
        return failures;
    }
}
