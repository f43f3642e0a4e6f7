package dev.rouse.delivery.settlement;

import static java.util.Objects.requireNonNull;

import dev.rouse.access.Caller;
import dev.rouse.agent.Agents;
import dev.rouse.database.Columns;
import dev.rouse.database.ConnectionPools;
import dev.rouse.database.DatabaseClock;
import dev.rouse.database.Ids;
import dev.rouse.database.RetryingTransactions;
import dev.rouse.database.Rows;
import dev.rouse.delivery.Lineage;
import dev.rouse.delivery.NewDelivery;
import dev.rouse.delivery.Outcome;
import dev.rouse.delivery.State;
import dev.rouse.delivery.Trigger;
import dev.rouse.delivery.queue.Chains;
import dev.rouse.delivery.queue.Events;
import dev.rouse.delivery.queue.MergedDeliveries;
import dev.rouse.delivery.queue.OpenDeliveries;
import dev.rouse.delivery.queue.TriggerWriter;
import dev.rouse.delivery.queue.Triggers;
import dev.rouse.failure.Category;
import dev.rouse.failure.Failure;
import dev.rouse.failure.Progress;
import dev.rouse.failure.Verdict;
import dev.rouse.json.EnumNames;
import dev.rouse.json.Json;
import java.time.Instant;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** What people do to deliveries: cancel them, mark them read, or give them another round. Each returns how many it changed. */
@Component
public class ManualActions {

    private static final Failure DELIVERED_BEFORE = Verdict.of(
                    Category.INTERRUPTED, Progress.UNCERTAIN, "delivered_before", "It was delivered before this retry")
            .failure();

    private record Ended(
            UUID id,
            int round,
            int serial,
            State state,
            @Nullable Failure lastError) {

        boolean mayHaveRun() {
            return state == State.DELIVERED || (lastError != null && lastError.mayHaveRun());
        }

        Failure errorToKeep() {
            return state == State.DELIVERED ? DELIVERED_BEFORE : requireNonNull(lastError);
        }
    }

    private final OpenDeliveries open;
    private final MergedDeliveries merged;
    private final Settlement settlement;
    private final ReadMarks readMarks;
    private final Events events;
    private final TriggerWriter writer;
    private final Triggers triggers;
    private final Chains chains;
    private final Agents agents;
    private final RetryingTransactions transactions;
    private final ConnectionPools pools;
    private final JdbcClient jdbc;
    private final DatabaseClock clock;

    ManualActions(
            OpenDeliveries open,
            MergedDeliveries merged,
            Settlement settlement,
            ReadMarks readMarks,
            Events events,
            TriggerWriter writer,
            Triggers triggers,
            Chains chains,
            Agents agents,
            RetryingTransactions transactions,
            ConnectionPools pools,
            JdbcClient jdbc,
            DatabaseClock clock) {
        this.open = open;
        this.merged = merged;
        this.settlement = settlement;
        this.readMarks = readMarks;
        this.events = events;
        this.writer = writer;
        this.triggers = triggers;
        this.chains = chains;
        this.agents = agents;
        this.transactions = transactions;
        this.pools = pools;
        this.jdbc = jdbc;
        this.clock = clock;
    }

    /** Cancels those that are open. */
    public int cancel(Collection<UUID> ids) {
        return countChanged(() -> idsOf(settlement.settleFromOutside(merged.lockWithTheirCalls(ids).stream()
                .map(Outcome.Canceled::new)
                .toList())));
    }

    /** One that still waits ends as stored, without running. The marks of an attempt count only if it succeeds. */
    public int markRead(Collection<UUID> ids, Caller.@Nullable AttemptId by) {
        return countChanged(() -> by == null
                ? markNow(ids)
                : readMarks.defer(by, ids).orElseGet(() -> events.succeeded(by) ? markNow(ids) : List.of()));
    }

    /** The open deliveries among these that cannot be marked read, since their answer is waited for. */
    public Set<UUID> needingAnswer(Collection<UUID> ids) {
        return readMarks.needingAnswer(ids);
    }

    /**
     * Gives those that ended in one of these states a fresh round: today's policy, a new ttl, the tail of their thread.
     *
     * @param askedAt the request's place in a chain, if an attempt caused it
     */
    public int reopen(Collection<UUID> ids, Set<State> states, Lineage askedAt) {
        // Read outside the transaction, so that its replay cannot reopen the round that it began itself.
        List<Ended> asked = findEnded(ids, states);
        return countChanged(() -> {
            Map<UUID, Trigger> heads = triggers.lockHeads(
                    asked.stream().map(ended -> Ids.triggerOf(ended.id())).toList());
            List<Ended> taken = take(asked);
            List<UUID> reopened = taken.stream().map(Ended::id).toList();
            chains.admitRetries(askedAt, reopened);
            Instant now = clock.instant();
            writer.write(
                    List.of(),
                    taken.stream().map(ended -> nextRound(ended, heads, now)).toList());
            keepMayHaveRun(taken);
            events.add(Events.REOPENED, reopened);
            return reopened;
        });
    }

    /** Runs the pending retries among these now. */
    public int retryNow(Collection<UUID> ids) {
        return countChanged(() -> {
            List<UUID> due = open.retryNow(ids);
            events.add(Events.RETRY_NOW, due);
            return due;
        });
    }

    // After a commit whose acknowledgement was lost, the replay finds nothing left to change. So every try is counted.
    private int countChanged(Supplier<List<UUID>> change) {
        Set<UUID> changed = new HashSet<>();
        transactions.inTransaction(() -> {
            pools.useIndexPlansInThisTransaction();
            return changed.addAll(change.get());
        });
        return changed.size();
    }

    private List<UUID> markNow(Collection<UUID> ids) {
        ReadMarks.Marked marked = readMarks.mark(ids);
        return Stream.concat(marked.ended().stream(), idsOf(settlement.settle(marked.waiting())).stream())
                .toList();
    }

    private List<Ended> findEnded(Collection<UUID> ids, Set<State> states) {
        return jdbc
                .sql("select id, round, serial, state, last_error from ended_delivery where id = any(?::uuid[])")
                .param(Columns.idArray(ids))
                .query((row, number) -> new Ended(
                        Rows.id(row, "id"),
                        row.getInt("round"),
                        row.getInt("serial"),
                        EnumNames.parse(row.getString("state"), State.class),
                        Json.readIfPresent(row.getString("last_error"), Failure.class)))
                .list()
                .stream()
                .filter(ended -> states.contains(ended.state()))
                .toList();
    }

    private List<Ended> take(List<Ended> asked) {
        Set<UUID> taken = jdbc.sql("""
                delete from ended_delivery as d
                using unnest(:id::uuid[], :round) as asked(id, round)
                where d.id = any(array[asked.id]) and d.round = asked.round
                returning d.id
                """)
                .params(new Columns<>(asked)
                        .ids("id", Ended::id)
                        .ints("round", Ended::round)
                        .arrays())
                .query((row, number) -> Rows.id(row, "id"))
                .set();
        return asked.stream().filter(ended -> taken.contains(ended.id())).toList();
    }

    private NewDelivery nextRound(Ended ended, Map<UUID, Trigger> heads, Instant now) {
        Trigger trigger = requireNonNull(heads.get(Ids.triggerOf(ended.id())));
        return writer.address(trigger, agents.get(Ids.recipientOf(ended.id())), now, ended.round() + 1, ended.serial())
                .as(State.QUEUED);
    }

    // If the new round ends before it starts, a later bulk retry must still know that the work may have run.
    private void keepMayHaveRun(List<Ended> reopened) {
        var errors = new Columns<>(reopened.stream().filter(Ended::mayHaveRun).toList())
                .ids("id", Ended::id)
                .text("category", ended -> EnumNames.of(ended.errorToKeep().category()))
                .text("error", ended -> Json.write(ended.errorToKeep()));
        jdbc.sql("""
                update open_delivery as d
                set category = earlier.category, last_error = earlier.error
                from unnest(:id::uuid[], :category, :error) as earlier(id, category, error)
                where d.id = any(array[earlier.id])
                """).params(errors.arrays()).update();
    }

    private static List<UUID> idsOf(List<Transition> transitions) {
        return transitions.stream()
                .map(transition -> transition.delivery().id())
                .toList();
    }
}
