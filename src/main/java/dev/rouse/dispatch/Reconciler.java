package dev.rouse.dispatch;

import dev.rouse.access.Caller;
import dev.rouse.cluster.Membership;
import dev.rouse.concurrent.BackgroundJobs;
import dev.rouse.concurrent.BackgroundLoop;
import dev.rouse.database.DatabaseClock;
import dev.rouse.database.Rows;
import dev.rouse.database.Signals;
import dev.rouse.delivery.Outcome;
import dev.rouse.delivery.State;
import dev.rouse.delivery.queue.Events;
import dev.rouse.delivery.queue.OpenDeliveries;
import dev.rouse.delivery.settlement.Settlement;
import dev.rouse.failure.Progress;
import dev.rouse.json.Times;
import dev.rouse.transport.Exchange;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Compares the attempts that this node runs with the rows that are running. It stops attempts that were canceled, gives
 * back those that were never sent, and fails those of a dead node. Attempts start and end while it works.
 */
@Component
class Reconciler {

    private static final int CHUNK = 500;
    // Longer than any statement can take to commit after its connection was lost.
    static final Duration IN_DOUBT = Duration.ofMinutes(1);

    /** @param owned this node owns the agent by the table, and not just by its own memory */
    private record Row(Caller.AttemptId attempt, int agentId, boolean startedHere, boolean owned, boolean byToken) {}

    /** What a queue had before the rows were read. Only of these does a missing row mean that the attempt has ended. */
    private record Known(AgentQueue queue, List<RunningAttempt> running, Set<Caller.AttemptId> detached) {}

    private final Set<Integer> marked = ConcurrentHashMap.newKeySet();
    private final Set<RunningAttempt> stopped =
            Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));
    private final AgentQueues queues;
    private final Membership membership;
    private final OpenDeliveries open;
    private final Settlement settlement;
    private final Events events;
    private final JdbcClient jdbc;
    private final DatabaseClock clock;
    private final BackgroundLoop markedLoop;
    private Instant checkedAt = Instant.EPOCH;

    Reconciler(
            AgentQueues queues,
            Membership membership,
            OpenDeliveries open,
            Settlement settlement,
            Events events,
            JdbcClient jdbc,
            DatabaseClock clock,
            Signals signals,
            BackgroundJobs jobs) {
        this.queues = queues;
        this.membership = membership;
        this.open = open;
        this.settlement = settlement;
        this.events = events;
        this.jdbc = jdbc;
        this.clock = clock;
        // While another session's long transaction keeps dead rows in the index, a check can take seconds.
        jobs.adaptive(Duration.ofSeconds(1), "reconciler", this::checkBusy);
        markedLoop = jobs.loop("cancels", this::checkMarked);
        signals.on(Signals.Kind.ENDED, this::checkSoon);
    }

    void checkSoon(int agentId) {
        marked.add(agentId);
        markedLoop.wake();
    }

    void reconcile(List<AgentQueue> some) {
        if (some.isEmpty()) {
            return;
        }
        UUID me = membership.view().me();
        List<Known> before = some.stream()
                .map(queue -> new Known(queue, queue.running(), queue.detached()))
                .toList();
        Map<Integer, List<Row>> rows = runningRows(some, me).stream().collect(Collectors.groupingBy(Row::agentId));
        List<Caller.AttemptId> orphans = before.stream()
                .flatMap(known -> compare(known, rows.getOrDefault(known.queue().agentId, List.of())))
                .toList();
        for (int from = 0; from < orphans.size(); from += CHUNK) {
            settle(Set.copyOf(orphans.subList(from, Math.min(orphans.size(), from + CHUNK))), me);
        }
    }

    private void checkBusy() {
        Instant now = clock.instant();
        Instant since = Times.earlier(checkedAt, now).minus(IN_DOUBT);
        reconcile(queues.all().stream()
                .filter(queue -> queue.hasSlotsTaken() || queue.usedAt().isAfter(since))
                .toList());
        checkedAt = now;
    }

    private Duration checkMarked() {
        List<Integer> agentIds = List.copyOf(marked);
        agentIds.forEach(marked::remove);
        reconcile(agentIds.stream().map(queues::find).filter(Objects::nonNull).toList());
        return BackgroundLoop.UNTIL_WOKEN;
    }

    /** Returns the rows that no attempt will ever end. */
    private Stream<Caller.AttemptId> compare(Known known, List<Row> rows) {
        Map<Caller.AttemptId, Row> unmatched = rows.stream().collect(Collectors.toMap(Row::attempt, row -> row));
        Set<Caller.AttemptId> ended = new HashSet<>(known.detached());
        ended.removeAll(unmatched.keySet());
        for (RunningAttempt attempt : known.running()) {
            if (unmatched.remove(attempt.delivery().attemptId()) == null) {
                stop(attempt);
            }
        }
        AgentQueue queue = known.queue();
        unmatched.keySet().removeIf(attempt -> queue.isBusyWith(attempt.deliveryId(), null));
        // An attempt that reports by token outlives its node, unless this node knows that it never sent it.
        Map<Boolean, List<Row>> byDetached = unmatched.values().stream()
                .collect(Collectors.partitioningBy(row -> row.byToken()
                        && !(row.startedHere() && queue.wasNotSent(row.attempt().deliveryId()))));
        if (queue.correctDetached(
                ended,
                byDetached.getOrDefault(true, List.of()).stream()
                        .map(Row::attempt)
                        .toList())) {
            queues.markDirty(queue);
        }
        return byDetached.getOrDefault(false, List.of()).stream()
                .filter(row -> row.startedHere() || row.owned())
                .map(Row::attempt);
    }

    /** Its delivery was canceled or taken over. A command that has reported its own success may run to its end. */
    private void stop(RunningAttempt attempt) {
        if (!attempt.exchange().end().isDone() && !stopped.contains(attempt)) {
            if (!events.succeeded(attempt.delivery().attemptId())) {
                attempt.exchange().stop(Exchange.Stop.INTERRUPT);
            }
            stopped.add(attempt);
        }
    }

    /** One that this node started was never sent. One that another node started died with that node. */
    private void settle(Set<Caller.AttemptId> orphans, UUID me) {
        settlement.settle(open
                .find(orphans.stream().map(Caller.AttemptId::deliveryId).toList())
                .stream()
                .filter(delivery -> delivery.state() == State.RUNNING && orphans.contains(delivery.attemptId()))
                .<Outcome>map(delivery -> me.equals(delivery.nodeId())
                        ? new Outcome.Unsent(delivery)
                        : new Outcome.Failed(delivery, Exchange.interrupted(Progress.UNCERTAIN)))
                .toList());
    }

    private List<Row> runningRows(List<AgentQueue> some, UUID me) {
        return jdbc.sql("""
                select id, serial, recipient_id, heartbeat_ms is not null as by_token,
                       node_id = :me as started_here,
                       (select node_id from ownership where agent_id = recipient_id) = :me as owned
                from open_delivery
                where recipient_id = any(:agents) and state = 'running' and coalesce(merged_into, id) = id
                """)
                .param("me", me)
                .param("agents", some.stream().map(queue -> queue.agentId).toArray(Integer[]::new))
                .query((row, number) -> new Row(
                        new Caller.AttemptId(Rows.id(row, "id"), row.getInt("serial")),
                        row.getInt("recipient_id"),
                        row.getBoolean("started_here"),
                        row.getBoolean("owned"),
                        row.getBoolean("by_token")))
                .list();
    }
}
