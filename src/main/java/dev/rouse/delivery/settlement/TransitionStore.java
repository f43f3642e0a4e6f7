package dev.rouse.delivery.settlement;

import dev.rouse.database.Columns;
import dev.rouse.database.Rows;
import dev.rouse.delivery.OpenDelivery;
import dev.rouse.delivery.Outcome;
import dev.rouse.json.EnumNames;
import dev.rouse.json.Json;
import dev.rouse.json.RawJson;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Writes transitions. Each applies only if its delivery is still in the state and at the serial that it names. */
@Repository
class TransitionStore {

    /** @param withReadMarks those among them whose attempt has marked messages read */
    record Applied(List<Transition> transitions, List<Transition> withReadMarks) {}

    private record Written(Set<UUID> applied, Set<UUID> marking) {}

    // Usually all have applied, and then no id is sent back.
    private static final String SUMMARY = """
            select case when count(*) < cardinality(:id) then array_except(:id, array_agg(id)) end as too_late,
                   array_agg(id) filter (where has_read_marks) as marking
            from""";

    // Joined with "= any": with "=", a plan made while the table is empty scans all of it for each outcome.
    // An error carried over from an earlier round is stale once the first attempt of this round has succeeded.
    private static final String END = """
            with ended as (
                delete from open_delivery as d
                using (select unnest(:id) as id, unnest(:serial) as serial, unnest(:was) as was,
                              unnest(:state) as state, unnest(:event) as event, unnest(:category) as category,
                              unnest(:error) as error, unnest(:kept_error) as kept_error,
                              unnest(:result) as result, unnest(:truncated) as truncated) as o
                where d.id = any(array[o.id]) and d.serial = o.serial and d.state = o.was
                returning d.id, trigger_id, recipient_id, sender_id, thread_key, max_attempts, attempt, d.serial, round,
                          type, node, started_at, d.category as last_category, last_error,
                          o.state, event, o.category, error, kept_error, result, truncated, has_read_marks,
                          nullif(merged_into, d.id) as merged_into, fallback
            ), kept as (
                insert into ended_delivery (id, trigger_id, recipient_id, sender_id, thread_key, max_attempts, attempt,
                                            serial, round, state, ended_at, read, category, last_error, result,
                                            result_truncated, type, merged_into)
                select id, trigger_id, recipient_id, sender_id, thread_key, max_attempts, attempt,
                       serial, round, state, rouse_now(), state in ('delivered', 'stored'),
                       case when not stale then coalesce(category, last_category) end,
                       case when not stale then coalesce(kept_error, error, last_error) end, result, truncated, type,
                       merged_into
                from ended, lateral (select state = 'delivered' and round > 1 and attempt = 1 as stale) as earlier
            ), told as (
                insert into event (feed, at, type, delivery_id, agent_id, sender_id, thread_key, attempt, serial, node,
                                   started_at, category, error, merged_into, fallback)
                select (select feed_position()), rouse_now(), event, id, recipient_id, sender_id, thread_key, attempt,
                       serial, node, case when node is not null then started_at end, category, error, merged_into, fallback
                from ended
            )
            %s ended
            """.formatted(SUMMARY);

    private static final String REQUEUE = """
            with waiting as (
                update open_delivery as d
                set state = o.state, due_at = from_micros(o.due_at), stated_wait = o.stated_wait,
                    attempt = d.attempt - o.given_back::int, refunds = refunds + o.refused::int,
                    category = coalesce(o.category, d.category),
                    last_error = coalesce(kept_error, o.error, last_error),
                    merged_into = case when o.state = 'retrying' then merged_into end,
                    node_id = null, node = null, heartbeat_ms = null, heard_at = null
                from (select unnest(:id) as id, unnest(:serial) as serial, unnest(:was) as was,
                             unnest(:state) as state, unnest(:event) as event, unnest(:category) as category,
                             unnest(:error) as error, unnest(:kept_error) as kept_error,
                             unnest(:due_at) as due_at, unnest(:stated_wait) as stated_wait,
                             unnest(:given_back) as given_back, unnest(:refused) as refused, unnest(:node) as node) as o
                where d.id = any(array[o.id]) and d.serial = o.serial and d.state = o.was
                returning d.id, recipient_id, sender_id, thread_key, d.attempt + o.given_back::int as attempt, d.serial,
                          o.node, started_at, d.due_at, event, o.category, error, has_read_marks,
                          nullif(merged_into, d.id) as merged_into, fallback
            ), told as (
                insert into event (feed, at, type, delivery_id, agent_id, sender_id, thread_key, attempt, serial, node,
                                   started_at, category, error, next_attempt_at, merged_into, fallback)
                select (select feed_position()), rouse_now(), event, id, recipient_id, sender_id, thread_key, attempt,
                       serial, node, started_at, category, error, due_at, merged_into, fallback
                from waiting
                where event is not null
            )
            %s waiting
            """.formatted(SUMMARY);

    // A statement of its own, so that it sees followers that were set behind while the head was being locked. The new
    // head may be ending in another transaction too, so the first follower that nobody has locked is released as well.
    private static final String ADVANCE_THREADS = """
            with stalled as materialized (
                select agent, thread, head
                from (select distinct * from unnest(:agent, :thread)) as t(agent, thread),
                    lateral thread_head(agent, thread) as head
                where (select behind from open_delivery where id = head)
            ), unlocked as (
                select first.id
                from stalled, lateral (
                    select id
                    from open_delivery
                    where thread_key = thread and recipient_id = agent
                    order by state = 'queued', position, id
                    limit 1
                    for no key update skip locked) as first
            ), advanced as (
                update open_delivery as d
                set behind = false
                where behind and id = any(array(select head from stalled union table unlocked))
                  and not exists(select from read_mark where delivery_id = d.id offset 0)
                returning recipient_id
            )
            select distinct recipient_id from advanced
            """;

    private final JdbcClient jdbc;

    TransitionStore(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    Applied apply(List<Transition> transitions) {
        var byOpenness = transitions.stream()
                .collect(Collectors.partitioningBy(
                        transition -> transition.state().isOpen()));
        var written = new Written(new HashSet<>(), new HashSet<>());
        end(byOpenness.getOrDefault(false, List.of()), written);
        requeue(byOpenness.getOrDefault(true, List.of()), written);
        return new Applied(among(transitions, written.applied()), among(transitions, written.marking()));
    }

    /** Puts the new head of each thread back in line, and returns the agents that thereby have work. */
    List<Integer> advanceThreads(List<Transition> applied) {
        List<OpenDelivery> threaded = applied.stream()
                .map(Transition::delivery)
                .filter(delivery -> delivery.threadKey() != null)
                .toList();
        if (threaded.isEmpty()) {
            return List.of();
        }
        var threads = new Columns<>(threaded)
                .ints("agent", OpenDelivery::recipientId)
                .text("thread", OpenDelivery::threadKey);
        return jdbc.sql(ADVANCE_THREADS)
                .params(threads.arrays())
                .query((row, number) -> row.getInt(1))
                .list();
    }

    private void end(List<Transition> transitions, Written written) {
        if (!transitions.isEmpty()) {
            var columns = columns(transitions)
                    .text("result", transition -> RawJson.textOf(transition.result()))
                    .flags(
                            "truncated",
                            transition ->
                                    transition.outcome() instanceof Outcome.Succeeded success && success.truncated());
            run(END, transitions, columns, written);
        }
    }

    private void requeue(List<Transition> transitions, Written written) {
        if (!transitions.isEmpty()) {
            var columns = columns(transitions)
                    .times("due_at", Transition::nextAttemptAt)
                    .text("node", transition -> transition.delivery().node())
                    .flags("stated_wait", transition -> transition.statedWait() != null)
                    .flags("given_back", transition -> transition.refund() != Transition.Refund.NONE)
                    .flags("refused", transition -> transition.refund() == Transition.Refund.REFUSED);
            run(REQUEUE, transitions, columns, written);
        }
    }

    private static Columns<Transition> columns(List<Transition> transitions) {
        return new Columns<>(transitions)
                .ids("id", transition -> transition.delivery().id())
                .ints("serial", transition -> transition.delivery().serial())
                .text("was", transition -> EnumNames.of(transition.delivery().state()))
                .text("state", transition -> EnumNames.of(transition.state()))
                .text("event", Transition::eventType)
                .text(
                        "category",
                        transition -> transition.error() == null
                                ? null
                                : EnumNames.of(transition.error().category()))
                .text("error", transition -> Json.writeIfPresent(transition.error()))
                .text("kept_error", transition -> Json.writeIfPresent(transition.errorKeepingMayHaveRun()));
    }

    private void run(String statement, List<Transition> transitions, Columns<Transition> columns, Written written) {
        jdbc.sql(statement).params(columns.arrays()).query(row -> {
            Set<UUID> tooLate = Set.copyOf(Rows.list(row, "too_late", UUID.class));
            transitions.stream()
                    .map(transition -> transition.delivery().id())
                    .filter(id -> !tooLate.contains(id))
                    .forEach(written.applied()::add);
            written.marking().addAll(Rows.list(row, "marking", UUID.class));
        });
    }

    private static List<Transition> among(List<Transition> transitions, Set<UUID> ids) {
        return transitions.stream()
                .filter(transition -> ids.contains(transition.delivery().id()))
                .toList();
    }
}
