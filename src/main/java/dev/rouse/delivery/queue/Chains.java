package dev.rouse.delivery.queue;

import dev.rouse.access.Caller;
import dev.rouse.agent.Agents;
import dev.rouse.database.Columns;
import dev.rouse.database.Ids;
import dev.rouse.database.Rows;
import dev.rouse.delivery.Lineage;
import dev.rouse.problem.Problem;
import dev.rouse.problem.Texts;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Ends loops: finds the attempt that caused a send, and limits how long and how wide a chain of causes can grow. */
@Component
public class Chains {

    private static final int MAX_HOPS = 50;
    private static final int UNCOUNTED_HOPS = 3;
    private static final int MAX_DELIVERIES = 500;

    private static final String LINEAGES = """
            select d.id, t.id as trigger_id, coalesce(r.chain_id, t.chain_id) as chain_id, coalesce(r.hops, t.hops) as hops
            from unnest(:id::uuid[], :trigger_id::uuid[]) as d(id, trigger_id)
                cross join lateral (select id, chain_id, hops from trigger where id = d.trigger_id limit 1) as t
                left join lateral (select chain_id, hops from retry_lineage where delivery_id = d.id limit 1) as r on true
            """;
    private static final String COUNT = """
            insert into chain (id, deliveries, counted_at)
            select :id, :count, rouse_now() where :count <= :limit
            on conflict (id) do update
            set deliveries = chain.deliveries + excluded.deliveries, counted_at = excluded.counted_at
            where chain.deliveries + excluded.deliveries <= :limit
            """;

    /**
     * What a request shows of its cause.
     *
     * @param agentId the agent that the request comes from
     * @param causedBy a delivery's id, as it was typed
     */
    public record Clues(
            Caller caller,
            int agentId,
            @Nullable String causedBy,
            @Nullable String threadKey) {}

    private final JdbcClient jdbc;
    private final Agents agents;

    Chains(JdbcClient jdbc, Agents agents) {
        this.jdbc = jdbc;
        this.agents = agents;
    }

    /** The place of what a request sends. Of several causes the deepest counts. With no clue there is no query. */
    public Lineage placeOf(Clues clues) {
        List<UUID> causes = new ArrayList<>();
        if (clues.caller().attempt() != null) {
            causes.add(clues.caller().attempt().deliveryId());
        }
        if (clues.causedBy() != null) {
            causes.add(visibleDelivery(clues.caller(), clues.causedBy()));
        }
        if (clues.threadKey() != null && agents.get(clues.agentId()).hasTransport()) {
            runningIn(clues.threadKey(), clues.agentId()).ifPresent(causes::add);
        }
        return causes.isEmpty()
                ? Lineage.UNCAUSED
                : after(causes).values().stream()
                        .max(Comparator.comparingInt(Lineage::hops))
                        .orElse(Lineage.UNCAUSED);
    }

    /** For each of these deliveries, the place of what it causes. */
    public Map<UUID, Lineage> after(List<UUID> deliveryIds) {
        Map<UUID, Lineage> next = new HashMap<>();
        var columns = new Columns<>(deliveryIds).ids("id", id -> id).ids("trigger_id", Ids::triggerOf);
        jdbc.sql(LINEAGES).params(columns.arrays()).query(row -> {
            next.put(Rows.id(row, "id"), Lineage.read(row).next(Rows.id(row, "trigger_id")));
        });
        return next;
    }

    /** Whether deliveries at this place are counted, and so have to be stored in one transaction with their count. */
    public static boolean isLimited(Lineage place) {
        return place.isCaused() && place.hops() > UNCOUNTED_HOPS;
    }

    /** Counts new deliveries within the caller's transaction, or refuses them. */
    public void admit(Lineage place, int deliveries) {
        if (!tryAdmit(place, deliveries)) {
            throw refusal(place);
        }
    }

    /** Refuses a place at which not even one more delivery would be admitted. It counts nothing. */
    public void requireRoom(Lineage place) {
        if (isLimited(place) && (place.hops() > MAX_HOPS || counted(place) >= MAX_DELIVERIES)) {
            throw refusal(place);
        }
    }

    /** Admits a fresh round of these deliveries, which from now on stand at this place. */
    public void admitRetries(Lineage place, Collection<UUID> deliveryIds) {
        if (!deliveryIds.isEmpty()) {
            admit(place, deliveryIds.size());
            moveTo(place, deliveryIds);
        }
    }

    /** Puts deliveries that have been admitted again at their new place. */
    public void moveTo(Lineage place, Collection<UUID> deliveryIds) {
        if (place.isCaused()) {
            jdbc.sql("""
                    insert into retry_lineage (delivery_id, chain_id, hops) select unnest(?::uuid[]), ?, ?
                    on conflict (delivery_id) do update set chain_id = excluded.chain_id, hops = excluded.hops
                    """)
                    .param(Columns.idArray(deliveryIds))
                    .param(place.chainId())
                    .param(place.hops())
                    .update();
        }
    }

    boolean tryAdmit(Lineage place, int deliveries) {
        if (!isLimited(place)) {
            return true;
        }
        var count = jdbc.sql(COUNT)
                .param("id", place.chainId())
                .param("count", deliveries)
                .param("limit", MAX_DELIVERIES);
        return place.hops() <= MAX_HOPS && count.update() == 1;
    }

    private int counted(Lineage place) {
        return jdbc.sql("select deliveries from chain where id = ?")
                .param(place.chainId())
                .query(Integer.class)
                .optional()
                .orElse(0);
    }

    private UUID visibleDelivery(Caller caller, String typedId) {
        return Ids.tryParse(typedId)
                .filter(id -> jdbc.sql("select sender_id from delivery where id = ?")
                        .param(id)
                        .query(Integer.class)
                        .optional()
                        .filter(senderId -> caller.actsFor(senderId) || caller.actsFor(Ids.recipientOf(id)))
                        .isPresent())
                .orElseThrow(() -> Problem.unprocessable(
                                "unknown_cause",
                                "there is no delivery %s; give the delivery_id of the call that you are handling"
                                        .formatted(Texts.quote(typedId)))
                        .in("caused_by"));
    }

    private Optional<UUID> runningIn(String threadKey, int agentId) {
        return jdbc.sql("""
                select id
                from open_delivery
                where recipient_id = ? and thread_key = ? and state = 'running' and coalesce(merged_into, id) = id
                """).params(agentId, threadKey).query(UUID.class).optional();
    }

    private static Problem refusal(Lineage place) {
        return Problem.unprocessable(
                "too_many_hops",
                place.hops() > MAX_HOPS
                        ? "Agents have woken one another %d times in a row, which is the limit of hops"
                                .formatted(MAX_HOPS)
                        : "Agents that wake one another may cause %d deliveries past the first %d hops, and the chain that began with %s would pass that limit"
                                .formatted(MAX_DELIVERIES, UNCOUNTED_HOPS, place.chainId()));
    }
}
