package dev.rouse.inbox;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.rouse.access.Caller;
import dev.rouse.agent.Agent;
import dev.rouse.agent.Agents;
import dev.rouse.database.Columns;
import dev.rouse.database.Ids;
import dev.rouse.database.Rows;
import dev.rouse.delivery.Message;
import dev.rouse.delivery.State;
import dev.rouse.json.Checks;
import dev.rouse.json.EnumNames;
import dev.rouse.json.RawJson;
import dev.rouse.paging.Listing;
import dev.rouse.paging.Page;
import dev.rouse.paging.Pages;
import dev.rouse.paging.Paging;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Service;

/** Conversations: the triggers that share a thread key, as far as the caller sent or received them. */
@Service
public class Threads {

    private static final String VISIBLE = """
            (%1$d = 0 or trigger.sender_id = %1$d
                or exists(select from delivery where id = delivery_id(trigger.id, %1$d) offset 0))""";
    private static final String THREADS = """
            select m.thread_key, m.first_trigger_id, 0 as bytes,
                   (select created_at from trigger where thread_key = m.thread_key and %s order by id desc limit 1) as last_at
            from %%s as m
            """;
    // A message can have 1,000 results of 1 MiB each, so it shows only so much of them.
    private static final int RESULT_BYTES = 2 << 20;

    private static final int BYTES_PER_DELIVERY = 150;

    // Only the sizes of results, since this runs for more rows than may fit in the page.
    private static final String MESSAGES = """
            select t.*, d.*, t.size + d.delivery_bytes as bytes
            from %%s as t, lateral (
                select coalesce(array_agg(recipient_id order by id), '{}') as recipients,
                       coalesce(array_agg(state order by id), '{}') as states,
                       coalesce(array_agg(merged_into order by id), '{}') as merged_into,
                       coalesce(array_agg(result is not null and fits order by id), '{}') as shown,
                       coalesce(array_agg(result_truncated or (result is not null and not fits) order by id), '{}') as truncated,
                       count(*) * %3$d + coalesce(sum(octet_length(result)) filter (where fits), 0) as delivery_bytes
                from (select id, recipient_id, state, merged_into, result, result_truncated,
                             sum(octet_length(result)) over (order by id) <= %2$d as fits
                      from delivery
                      where id between t.id and delivery_id(t.id, -1) and %1$d in (0, sender_id, recipient_id)) as sized) as d
            """;

    public record Summary(
            String threadKey,
            @JsonIgnore UUID firstTriggerId,
            @Nullable Instant lastMessageAt) {}

    /** @param id the trigger's */
    public record Entry(
            UUID id,
            String from,
            List<String> to,
            @JsonUnwrapped Message message,
            Instant createdAt,
            List<Delivery> deliveries) {

        private Entry with(Map<UUID, RawJson> results) {
            return new Entry(
                    id,
                    from,
                    to,
                    message,
                    createdAt,
                    deliveries.stream()
                            .map(one -> new Delivery(
                                    one.id(),
                                    one.to(),
                                    one.state(),
                                    one.mergedInto(),
                                    results.get(one.id()),
                                    one.resultTruncated()))
                            .toList());
        }
    }

    public record Delivery(
            UUID id,
            String to,
            State state,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            UUID mergedInto,

            @Nullable RawJson result,
            boolean resultTruncated) {}

    /** @param withResult the deliveries whose result it is to show */
    private record Found(Entry entry, List<UUID> withResult) {}

    private final Pages pages;
    private final Agents agents;
    private final JdbcClient jdbc;

    Threads(Pages pages, Agents agents, JdbcClient jdbc) {
        this.pages = pages;
        this.agents = agents;
        this.jdbc = jdbc;
    }

    /** Most recently joined first. */
    public Page<Summary> list(Caller caller, Paging paging) {
        Listing listing = new Listing(List.of("thread_member"), "first_trigger_id desc")
                .where("agent_id = ?", member(caller))
                .where("first_trigger_id < ?", paging.after(0, UUID::fromString));
        RowMapper<Summary> mapper = (row, number) -> new Summary(
                row.getString("thread_key"), Rows.id(row, "first_trigger_id"), Rows.timeIfPresent(row, "last_at"));
        return pages.read(
                THREADS.formatted(VISIBLE.formatted(member(caller))),
                listing,
                paging,
                mapper,
                thread -> Paging.cursorAt(thread.firstTriggerId()));
    }

    /** In the order sent, notices included. */
    public Page<Entry> messages(Caller caller, String threadKey, Paging paging) {
        return read(caller, threadKey, "id", "id > ?", paging);
    }

    /** The same from the other end. */
    public Page<Entry> latestMessages(Caller caller, String threadKey, Paging paging) {
        return read(caller, threadKey, "id desc", "id < ?", paging);
    }

    private Page<Entry> read(Caller caller, String threadKey, String order, String afterCursor, Paging paging) {
        Checks.label("thread_key", Checks.required("thread_key", threadKey));
        Listing listing = new Listing(List.of("trigger"), order)
                .where("thread_key = ?", threadKey)
                .where(VISIBLE.formatted(member(caller)))
                .where(afterCursor, paging.after(0, UUID::fromString));
        Page<Found> page = pages.read(
                MESSAGES.formatted(member(caller), RESULT_BYTES, BYTES_PER_DELIVERY),
                listing,
                paging,
                (row, number) -> found(row),
                found -> Paging.cursorAt(found.entry().id()));
        Map<UUID, RawJson> results = resultsOf(page.items().stream()
                .flatMap(found -> found.withResult().stream())
                .toList());
        return page.map(found -> found.entry().with(results));
    }

    private Found found(ResultSet row) throws SQLException {
        UUID id = Rows.id(row, "id");
        List<Integer> recipients = Rows.list(row, "recipients", Integer.class);
        List<String> states = Rows.list(row, "states", String.class);
        List<UUID> mergedInto = Rows.list(row, "merged_into", UUID.class);
        List<Boolean> shown = Rows.list(row, "shown", Boolean.class);
        List<Boolean> truncated = Rows.list(row, "truncated", Boolean.class);
        List<Delivery> deliveries = new ArrayList<>();
        List<UUID> withResult = new ArrayList<>();
        for (int i = 0; i < recipients.size(); i++) {
            UUID deliveryId = Ids.delivery(id, recipients.get(i));
            State state = EnumNames.parse(states.get(i), State.class);
            deliveries.add(new Delivery(
                    deliveryId, agents.nameOf(recipients.get(i)), state, mergedInto.get(i), null, truncated.get(i)));
            if (shown.get(i)) {
                withResult.add(deliveryId);
            }
        }
        var entry = new Entry(
                id,
                agents.nameOf(row.getInt("sender_id")),
                deliveries.stream().map(Delivery::to).toList(),
                Message.read(row),
                Rows.time(row, "created_at"),
                deliveries);
        return new Found(entry, withResult);
    }

    private Map<UUID, RawJson> resultsOf(List<UUID> deliveryIds) {
        Map<UUID, RawJson> results = new HashMap<>();
        jdbc.sql("select id, result from ended_delivery where id = any(:ids::uuid[]) and result is not null")
                .param("ids", Columns.idArray(deliveryIds))
                .query(row -> {
                    results.put(Rows.id(row, "id"), new RawJson(row.getString("result")));
                });
        return results;
    }

    // The system agent is a member of every thread.
    private static int member(Caller caller) {
        return caller.isAdmin() ? Agent.SYSTEM_ID : caller.agentId();
    }
}
