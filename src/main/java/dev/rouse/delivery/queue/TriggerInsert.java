package dev.rouse.delivery.queue;

import dev.rouse.agent.Agent;
import dev.rouse.agent.Agents;
import dev.rouse.agent.hold.Via;
import dev.rouse.database.Columns;
import dev.rouse.database.Rows;
import dev.rouse.delivery.NewDelivery;
import dev.rouse.delivery.Origin;
import dev.rouse.delivery.StartingNode;
import dev.rouse.delivery.State;
import dev.rouse.delivery.StoredPolicy;
import dev.rouse.delivery.Trigger;
import dev.rouse.json.EnumNames;
import dev.rouse.json.RawJson;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Writes any number of triggers and deliveries in one statement. */
@Repository
class TriggerInsert {

    // The ordinal keeps a batch's threads in order, which ids do not if the clock goes back while they are minted.
    private static final String TRIGGERS_AND_OPEN_DELIVERIES = """
            with gate as materialized (
                select start_gate(:node_id::uuid, :agents, :revisions) as stale
            ), inserted as (
                insert into trigger (id, created_at, sender_id, priority, hops, size, workflow_id, source_id, type,
                                     thread_key, chain_id, tracestate, traceparent, terms, subject, content, payload)
                select unnest(:t_id), from_micros(unnest(:t_created_at)), unnest(:t_sender_id), unnest(:t_priority),
                       unnest(:t_hops), unnest(:t_size), unnest(:t_workflow_id), unnest(:t_source_id), unnest(:t_type),
                       unnest(:t_thread_key), unnest(:t_chain_id), unnest(:t_tracestate), unnest(:t_traceparent),
                       unnest(:t_terms), unnest(:t_subject), unnest(:t_content), unnest(:t_payload)
                where (select stale = '{}' from gate)
                on conflict do nothing
                returning id
            ), repeats as materialized (
                select case when count(*) < cardinality(:t_id) then array_except(:t_id, array_agg(id)) end as ids
                from inserted
            ), addressed as (
                select *, state = 'running' and thread_head(recipient_id, thread_key) is null as starts
                from (select unnest(:id) as id, unnest(:trigger_id) as trigger_id,
                             unnest(:recipient_id) as recipient_id, unnest(:sender_id) as sender_id,
                             unnest(:thread_key) as thread_key, unnest(:workflow_id) as workflow_id,
                             unnest(:priority) as priority, unnest(:size) as size, unnest(:state) as state,
                             unnest(:max_attempts) as max_attempts, unnest(:backoff) as backoff,
                             unnest(:timeout_ms) as timeout_ms, unnest(:rerun) as rerun,
                             unnest(:heartbeat_ms) as heartbeat_ms, unnest(:not_before) as not_before,
                             unnest(:expires_at) as expires_at, unnest(:round) as round, unnest(:serial) as serial,
                             unnest(:type) as type, unnest(:reply) as reply, generate_subscripts(:id, 1) as ordinal) as d
                where (select stale = '{}' from gate)
                  and ((select ids is null from repeats) or trigger_id not in (select unnest(ids) from repeats))
            ), opened as (
                insert into open_delivery (id, trigger_id, recipient_id, sender_id, thread_key, workflow_id, priority,
                                           size, type, max_attempts, backoff, timeout_ms, rerun, position, due_at,
                                           delayed, expires_at, round, state, attempt, serial, node_id, node, started_at,
                                           heard_at, heartbeat_ms, reply)
                select id, trigger_id, recipient_id, sender_id, thread_key, workflow_id, priority,
                       size, type, max_attempts, backoff, timeout_ms, rerun,
                       greatest(from_micros(not_before), rouse_now(), thread_tail(recipient_id, thread_key))
                           + case when thread_key is not null and not_before is null and round = 1
                                  then ordinal * interval '1 microsecond' else '0' end,
                       greatest(from_micros(not_before), rouse_now()), not_before is not null,
                       from_micros(expires_at), round, coalesce(s.state, 'queued'), coalesce(s.attempt, 0),
                       coalesce(s.serial, d.serial), node_id, node, started_at, heard_at, s.heartbeat_ms, reply
                from addressed as d
                left join attempt_start(0, d.serial, :node_id::uuid, :node, d.heartbeat_ms) as s on starts
                where d.state <> 'stored'
            )
            """;

    // Preparing the parts below for each commit would cost as much as the rest, and most commits have no use for them.
    private static final String USUAL = TRIGGERS_AND_OPEN_DELIVERIES + """
            select stale, rouse_now() as at, ids as repeats, null::uuid[] as held_back from gate, repeats
            """;

    // The lock on a thread's existing members keeps retention from deleting them before this message has committed.
    // They are found by a range of rows: with "=", a plan made on an empty table reads all the threads of the agent.
    private static final String WITH_INBOXES_AND_THREADS = TRIGGERS_AND_OPEN_DELIVERIES + """
            , stored as (
                insert into ended_delivery (id, trigger_id, recipient_id, sender_id, thread_key, max_attempts, round,
                                            serial, attempt, state, ended_at, read, result_truncated, type)
                select id, trigger_id, recipient_id, sender_id, thread_key, max_attempts, round,
                       serial, 0, state, rouse_now(), false, false, type
                from addressed
                where state = 'stored'
            ), members as (
                insert into thread_member (thread_key, agent_id, first_trigger_id)
                select distinct on (thread_key collate "C", agent_id) thread_key, agent_id, trigger_id
                from addressed, lateral (values (0), (sender_id), (recipient_id)) as member(agent_id)
                where thread_key is not null
                  and not exists(select from thread_member as m
                                 where (m.thread_key, m.agent_id) between (addressed.thread_key, member.agent_id)
                                                                      and (addressed.thread_key, member.agent_id)
                                 for key share)
                order by thread_key collate "C", agent_id, trigger_id
                on conflict do nothing
            )
            select stale, rouse_now() as at, ids as repeats,
                   array(select id from addressed where state = 'running' and not starts) as held_back
            from gate, repeats
            """;

    // Two batches with the same source ids would deadlock if they inserted them in different orders.
    private static final Comparator<Trigger> KEY_ORDER =
            Comparator.comparing(Trigger::origin, Origin.KEY_ORDER).thenComparing(Trigger::id);

    private final JdbcClient jdbc;
    private final Agents agents;

    TriggerInsert(JdbcClient jdbc, Agents agents) {
        this.jdbc = jdbc;
        this.agents = agents;
    }

    TriggerWriter.Stored insert(
            List<Trigger> triggers, List<NewDelivery> deliveries, StartingNode starter, Collection<Agent> plannedOn) {
        boolean isUsual = deliveries.stream()
                .allMatch(delivery -> delivery.state() != State.STORED
                        && delivery.trigger().message().threadKey() == null);
        return jdbc.sql(isUsual ? USUAL : WITH_INBOXES_AND_THREADS)
                .params(starter.parameters(plannedOn))
                .params(triggerColumns(triggers.stream().sorted(KEY_ORDER).toList()))
                .params(deliveryColumns(deliveries))
                .query((row, number) -> {
                    StalePlanException.check(row, agents);
                    Set<UUID> repeats = Set.copyOf(Rows.list(row, "repeats", UUID.class));
                    Set<UUID> behindThread = Set.copyOf(Rows.list(row, "held_back", UUID.class));
                    List<NewDelivery> stored = deliveries.stream()
                            .filter(delivery ->
                                    !repeats.contains(delivery.trigger().id()))
                            .map(delivery ->
                                    behindThread.contains(delivery.id()) ? delivery.as(State.QUEUED) : delivery)
                            .toList();
                    return new TriggerWriter.Stored(stored, Rows.time(row, "at"));
                })
                .single();
    }

    private static Map<String, Object> triggerColumns(List<Trigger> triggers) {
        return new Columns<>(triggers)
                .ids("t_id", Trigger::id)
                .times("t_created_at", Trigger::createdAt)
                .ints("t_sender_id", trigger -> trigger.origin().senderId())
                .ints("t_priority", trigger -> trigger.message().priority().rank())
                .ints("t_hops", trigger -> trigger.origin().lineage().hops())
                .ids("t_chain_id", trigger -> trigger.origin().lineage().chainId())
                .ints("t_size", Trigger::size)
                .ids("t_workflow_id", trigger -> trigger.origin().workflowId())
                .text("t_source_id", trigger -> trigger.origin().sourceId())
                .text("t_type", trigger -> trigger.message().type())
                .text("t_thread_key", trigger -> trigger.message().threadKey())
                .text("t_traceparent", trigger -> trigger.origin().trace().traceparent())
                .text("t_tracestate", trigger -> trigger.origin().trace().tracestate())
                .text("t_terms", trigger -> trigger.options().stored())
                .bytes("t_subject", trigger -> trigger.message().subject())
                .bytes("t_content", trigger -> trigger.message().content())
                .text("t_payload", trigger -> RawJson.textOf(trigger.message().payload()))
                .arrays();
    }

    private static Map<String, Object> deliveryColumns(List<NewDelivery> deliveries) {
        return new Columns<>(deliveries)
                .ids("id", NewDelivery::id)
                .ids("trigger_id", delivery -> delivery.trigger().id())
                .ints("recipient_id", delivery -> delivery.recipient().id())
                .ints("sender_id", delivery -> delivery.trigger().origin().senderId())
                .text("thread_key", delivery -> delivery.trigger().message().threadKey())
                .ids("workflow_id", delivery -> delivery.trigger().origin().workflowId())
                .ints(
                        "priority",
                        delivery -> delivery.trigger().message().priority().rank())
                .ints("size", delivery -> delivery.trigger().size())
                .text("state", delivery -> EnumNames.of(delivery.state()))
                .ints("max_attempts", delivery -> delivery.policy().maxAttempts())
                .text("backoff", delivery -> StoredPolicy.backoffOf(delivery.policy()))
                .millis("timeout_ms", delivery -> delivery.policy().timeout())
                .text("rerun", delivery -> EnumNames.of(delivery.policy().rerun()))
                .millis("heartbeat_ms", delivery -> delivery.recipient().heartbeatTimeout(Via.TRANSPORT))
                .times("not_before", delivery -> delivery.isDelayed() ? delivery.dueAt() : null)
                .times("expires_at", NewDelivery::expiresAt)
                .text("type", delivery -> delivery.trigger().message().type())
                .ints("round", NewDelivery::round)
                .ints("serial", NewDelivery::serial)
                .flags("reply", delivery -> delivery.trigger().options().reply())
                .arrays();
    }
}
