package dev.rouse.delivery.queue;

import dev.rouse.database.Columns;
import dev.rouse.delivery.Origin;
import dev.rouse.delivery.Trigger;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Finds stored triggers. One that is about to get more deliveries is locked against retention and other senders. */
@Repository
public class Triggers {

    private static final RowMapper<Trigger> MAPPER = (row, number) -> Trigger.read(row, "id");

    private static final String HEADS = """
            select id, created_at, sender_id, source_id, hops, chain_id, traceparent, tracestate, workflow_id, type,
                   priority, thread_key, terms, size, null::bytea as subject, null::bytea as content, null as payload
            from trigger
            where id = any(:ids::uuid[])
            """;

    private final JdbcClient jdbc;

    Triggers(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    public Optional<Trigger> find(UUID id) {
        return jdbc.sql("select * from trigger where id = ?")
                .param(id)
                .query(MAPPER)
                .optional();
    }

    /** The stored trigger that this one repeats. Where a trigger has no source id, its own id stands in. */
    public Optional<Trigger> lockOriginalOf(Trigger repeat) {
        Origin origin = repeat.origin();
        return jdbc.sql("select * from trigger where sender_id = ? and source_id = ?::text for update")
                .param(origin.senderId())
                .param(origin.sourceId())
                .query(MAPPER)
                .optional()
                .or(() -> jdbc.sql("""
                        select *
                        from trigger
                        where id = ? and sender_id = ? and source_id is null and workflow_id is null
                        for update
                        """)
                        .params(origin.namedTrigger().orElse(repeat.id()), origin.senderId())
                        .query(MAPPER)
                        .optional());
    }

    /** Without subject, content and payload, so that many fit in memory. */
    public Map<UUID, Trigger> findHeads(Collection<UUID> ids) {
        return byId(HEADS, ids);
    }

    public Map<UUID, Trigger> lockHeads(Collection<UUID> ids) {
        return byId(HEADS + "for key share", ids);
    }

    private Map<UUID, Trigger> byId(String query, Collection<UUID> ids) {
        return jdbc.sql(query).param("ids", Columns.idArray(ids)).query(MAPPER).list().stream()
                .collect(Collectors.toMap(Trigger::id, trigger -> trigger));
    }
}
