package dev.rouse.delivery.queue;

import static java.util.Objects.requireNonNull;

import dev.rouse.agent.Agent;
import dev.rouse.agent.Agents;
import dev.rouse.agent.hold.Via;
import dev.rouse.database.Columns;
import dev.rouse.database.RetryingTransactions;
import dev.rouse.delivery.OpenDelivery;
import dev.rouse.delivery.StartingNode;
import dev.rouse.delivery.Trigger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Starts calls from the retry table. */
@Repository
public class CallStarter {

    private record Member(UUID id, PlannedCall call) {
        // Only the call's own delivery hears its heartbeats.
        @Nullable
        Duration heartbeatTimeout() {
            return id.equals(call.id()) ? call.agent().heartbeatTimeout(call.via()) : null;
        }
    }

    // Joined with "= any": with "=", a plan made while the table is empty scans all of it for each start.
    // The cast is for the same reason: "not behind" would let that plan scan the poller's index.
    private static final String START = """
            with gate as materialized (
                select start_gate(:node_id::uuid, :agents, :revisions) as stale
            ), started as (
                update open_delivery as d
                set (state, attempt, serial, node_id, node, started_at, heard_at, heartbeat_ms) =
                        (select * from attempt_start(d.attempt, d.serial, :node_id::uuid, :node, chosen.heartbeat_ms)),
                    merged_into = chosen.merged_into, fallback = chosen.fallback
                from unnest(:id::uuid[], :heartbeat_ms, :merged_into::uuid[], :fallback)
                    as chosen(id, heartbeat_ms, merged_into, fallback)
                where d.id = any(array[chosen.id]) and d.node is null and d.behind::int = 0 and (select stale = '{}' from gate)
                returning d.*
            )
            select stale, started.*, t.*
            from gate
                left join started on true
                left join lateral (
                    select created_at, source_id, hops, chain_id, traceparent, tracestate, terms, type, subject, content,
                           payload
                    from trigger
                    where id = started.trigger_id
                    limit 1) as t on true
            """;

    private final JdbcClient jdbc;
    private final Agents agents;
    private final MergedDeliveries merged;
    private final RetryingTransactions transactions;

    CallStarter(JdbcClient jdbc, Agents agents, MergedDeliveries merged, RetryingTransactions transactions) {
        this.jdbc = jdbc;
        this.agents = agents;
        this.merged = merged;
        this.transactions = transactions;
    }

    /** Counts and starts an attempt of each call whose deliveries all still wait, or throws {@link StalePlanException}. */
    public List<StartedCall> start(List<PlannedCall> calls, StartingNode starter) {
        List<UUID> merging = calls.stream()
                .filter(PlannedCall::isMerged)
                .flatMap(PlannedCall::deliveryIds)
                .toList();
        if (merging.isEmpty()) {
            return write(calls, starter);
        }
        return transactions.inTransaction(() -> {
            Set<UUID> waiting = merged.lockForStart(merging);
            return write(
                    calls.stream()
                            .filter(call ->
                                    !call.isMerged() || call.deliveryIds().allMatch(waiting::contains))
                            .toList(),
                    starter);
        });
    }

    private List<StartedCall> write(List<PlannedCall> calls, StartingNode starter) {
        if (calls.isEmpty()) {
            return List.of();
        }
        Map<Integer, Agent> plannedOn = new HashMap<>();
        List<Member> members = new ArrayList<>();
        for (PlannedCall call : calls) {
            plannedOn.putIfAbsent(call.agent().id(), call.agent());
            call.earlier().forEach(id -> members.add(new Member(id, call)));
            members.add(new Member(call.id(), call));
        }
        // In the order in which a cancel locks them.
        members.sort(Comparator.comparing(Member::id));
        var columns = new Columns<>(members)
                .ids("id", Member::id)
                .millis("heartbeat_ms", Member::heartbeatTimeout)
                .ids(
                        "merged_into",
                        member -> member.call().isMerged() ? member.call().id() : null)
                .flags("fallback", member -> member.call().via() == Via.FALLBACK);
        Map<UUID, OpenDelivery> deliveries = new HashMap<>();
        Map<UUID, Trigger> triggers = new HashMap<>();
        jdbc.sql(START)
                .params(starter.parameters(plannedOn.values()))
                .params(columns.arrays())
                .query(row -> {
                    if (deliveries.isEmpty()) {
                        StalePlanException.check(row, agents);
                    }
                    if (row.getObject("id") != null) {
                        OpenDelivery delivery = OpenDelivery.read(row);
                        deliveries.put(delivery.id(), delivery);
                        triggers.put(delivery.id(), Trigger.read(row, "trigger_id"));
                    }
                });
        return calls.stream()
                .filter(call -> deliveries.containsKey(call.id()))
                .map(call -> new StartedCall(
                        requireNonNull(deliveries.get(call.id())),
                        requireNonNull(triggers.get(call.id())),
                        call.earlier().stream()
                                .map(id -> requireNonNull(triggers.get(id)))
                                .toList()))
                .toList();
    }
}
