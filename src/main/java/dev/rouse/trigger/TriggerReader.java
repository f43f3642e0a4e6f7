package dev.rouse.trigger;

import dev.rouse.access.Caller;
import dev.rouse.agent.Agents;
import dev.rouse.database.ConnectionPools;
import dev.rouse.database.Ids;
import dev.rouse.delivery.Trigger;
import dev.rouse.delivery.api.Deliveries;
import dev.rouse.delivery.queue.Triggers;
import dev.rouse.problem.Problem;
import dev.rouse.web.LongPolls;
import dev.rouse.web.ReplyMemory;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Reads a trigger for its sender, one of its recipients or the admin. */
@Component
public class TriggerReader {

    /** How much of its deliveries' results one reply carries. */
    static final int RESULT_BYTES = 4 << 20;

    // The order keeps a plan that was made on empty tables to the primary key.
    private static final String PROGRESS = """
            select count(*) = count(ended_at) as ended,
                   least(coalesce(sum(octet_length(result)), 0), :results) + coalesce(sum(octet_length(last_error)), 0)
                       + coalesce((select size from trigger where id = :id), 0) + count(*) * 300 as bytes
            from (select * from delivery
                  where id between :id and :last
                    and (:agent::integer is null or :agent::integer in (sender_id, recipient_id))
                  order by id) as own
            """;

    /** @param bytes how much stored data the trigger's view will load */
    private record Progress(boolean ended, long bytes) {}

    private final Triggers triggers;
    private final Deliveries deliveries;
    private final Agents agents;
    private final LongPolls longPolls;
    private final ReplyMemory memory;
    private final JdbcClient jdbc;
    private final ConnectionPools pools;

    TriggerReader(
            Triggers triggers,
            Deliveries deliveries,
            Agents agents,
            LongPolls longPolls,
            ReplyMemory memory,
            JdbcClient jdbc,
            ConnectionPools pools) {
        this.triggers = triggers;
        this.deliveries = deliveries;
        this.agents = agents;
        this.longPolls = longPolls;
        this.memory = memory;
        this.jdbc = jdbc;
        this.pools = pools;
    }

    /** Waits, if asked to, until every delivery has ended. */
    public CompletableFuture<TriggerView> get(Caller caller, String typedId, @Nullable Duration wait) {
        UUID id = Ids.parse("trigger", typedId);

        // One that the caller cannot see has no open deliveries, so it is refused at once.
        return longPolls
                .await(caller.keyCheck(), id, wait, () -> progress(caller, id, RESULT_BYTES), Progress::ended)
                .thenCompose(progress -> memory.load(progress.bytes(), () -> find(caller, id, typedId)));
    }

    /** For a page, which is rendered on the request's thread. */
    public TriggerView getBlocking(Caller caller, UUID id) {
        memory.chargeRequest(progress(caller, id, RESULT_BYTES).bytes());
        return find(caller, id, id.toString());
    }

    /** For a caller in a transaction, which cannot wait for memory. */
    TriggerView view(Caller caller, Trigger trigger, int resultBytes) {
        long bytes = resultBytes <= ReplyMemory.SMALL
                ? 0
                : progress(caller, trigger.id(), resultBytes).bytes();
        return memory.loadNow(bytes, () -> read(caller, trigger, resultBytes));
    }

    private TriggerView find(Caller caller, UUID id, String typedId) {
        return pools.lookUp(() -> triggers.find(id)
                        .flatMap(trigger -> Optional.of(read(caller, trigger, RESULT_BYTES))
                                // A topic may have had no subscriber.
                                .filter(view -> !view.deliveries().isEmpty()
                                        || caller.actsFor(trigger.origin().senderId()))))
                .orElseThrow(() -> Problem.notFound("trigger", typedId));
    }

    private Progress progress(Caller caller, UUID id, int resultBytes) {
        return pools.lookUp(() -> jdbc.sql(PROGRESS)
                .param("id", id)
                .param("last", Ids.lastDelivery(id))
                .param("results", resultBytes)
                .param("agent", caller.isAdmin() ? null : caller.agentId())
                .query((row, number) -> new Progress(row.getBoolean("ended"), row.getLong("bytes")))
                .single());
    }

    private TriggerView read(Caller caller, Trigger trigger, int resultBytes) {
        return TriggerView.of(
                trigger,
                agents.nameOf(trigger.origin().senderId()),
                deliveries.ofTrigger(caller, trigger.id(), resultBytes));
    }
}
