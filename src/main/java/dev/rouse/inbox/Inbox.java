package dev.rouse.inbox;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.rouse.access.Caller;
import dev.rouse.agent.Agent;
import dev.rouse.agent.Agents;
import dev.rouse.database.Ids;
import dev.rouse.database.Rows;
import dev.rouse.delivery.Message;
import dev.rouse.delivery.State;
import dev.rouse.delivery.api.DeliveryFilter;
import dev.rouse.delivery.settlement.ManualActions;
import dev.rouse.delivery.settlement.PollTopics;
import dev.rouse.json.Checks;
import dev.rouse.json.EnumNames;
import dev.rouse.paging.Listing;
import dev.rouse.paging.Page;
import dev.rouse.paging.Pages;
import dev.rouse.paging.Paging;
import dev.rouse.web.LongPolls;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.stereotype.Service;

/** An agent's inbox, which is a view of the deliveries to it. Reading never marks anything read. */
@Service
public class Inbox {

    private static final int MAX_IDS = 1_000;
    private static final String SELECT = """
            select d.id, d.trigger_id, d.state, d.read, t.*, t.size as bytes
            from %s as d,
                lateral (select sender_id, source_id, created_at, type, priority, thread_key, subject, content, payload, size
                         from trigger where id = d.trigger_id limit 1) as t
            """;
    private static final String NOT_MARKED_BY =
            "not exists(select from read_mark where delivery_id = id and attempt_of = ?)";

    public enum Status {
        UNREAD,
        READ,
        ALL
    }

    public record Filter(
            Status status, @Nullable String type, @Nullable String threadKey) {
        public Filter {
            Checks.label("type", type);
            Checks.label("thread_key", threadKey);
        }
    }

    /** @param id the delivery's */
    public record Item(
            UUID id,
            UUID triggerId,
            String from,
            String to,
            @JsonUnwrapped Message message,
            Instant createdAt,
            State state,
            boolean read) {}

    /** @param unknown ids that are not in this inbox */
    public record Marked(int count, List<String> unknown) {}

    private final Agents agents;
    private final Pages pages;
    private final LongPolls longPolls;
    private final ManualActions manualActions;

    Inbox(Agents agents, Pages pages, LongPolls longPolls, ManualActions manualActions) {
        this.agents = agents;
        this.pages = pages;
        this.longPolls = longPolls;
        this.manualActions = manualActions;
    }

    /** Oldest first. Waits, if asked to, until there is something. */
    public CompletableFuture<Page<Item>> read(
            Caller caller, String name, Filter filter, Paging paging, @Nullable Duration wait) {
        Agent agent = agents.requireOwn(caller, name);
        Listing listing = new Listing(
                        filter.status() == Status.READ ? List.of("finished_delivery") : DeliveryFilter.ALL_SOURCES,
                        "id")
                .whereAgent("recipient_id", List.of(agent.id()))
                .where(
                        switch (filter.status()) {
                            case UNREAD -> "not read and state <> 'canceled'";
                            case READ -> "read";
                            case ALL -> "true";
                        })
                .where("type = ?", filter.type())
                .whereIndexed("thread_key = ?", filter.threadKey())
                .where("id > ?", paging.after(0, UUID::fromString));
        if (caller.attempt() != null) {
            listing.where("coalesce(merged_into, id) <> ?", caller.attempt().deliveryId());
        }
        if (filter.status() == Status.UNREAD && caller.attempt() != null) {
            // Otherwise a command that reads and marks until its inbox is empty would never end.
            listing.where(NOT_MARKED_BY, caller.attempt().deliveryId());
        }
        RowMapper<Item> mapper = (row, number) -> new Item(
                Rows.id(row, "id"),
                Rows.id(row, "trigger_id"),
                agents.nameOf(row.getInt("sender_id")),
                agent.name(),
                Message.read(row),
                Rows.time(row, "created_at"),
                EnumNames.parse(row.getString("state"), State.class),
                row.getBoolean("read"));
        Supplier<Page<Item>> read =
                () -> pages.read(SELECT, listing, paging, mapper, item -> Paging.cursorAt(item.id()));
        return longPolls.await(
                caller.keyCheck(),
                new PollTopics.Inbox(agent.id()),
                wait,
                read,
                page -> !page.items().isEmpty());
    }

    public Marked markRead(Caller caller, String name, List<String> ids) {
        Agent agent = agents.requireOwn(caller, name);
        Checks.noNulls("ids", Checks.required("ids", ids));
        Checks.count("ids", ids.size(), MAX_IDS, "ids");
        List<UUID> own = new ArrayList<>();
        List<String> unknown = new ArrayList<>();
        for (String typed : ids) {
            Ids.tryParse(typed)
                    .filter(id -> Ids.recipientOf(id) == agent.id())
                    .ifPresentOrElse(own::add, () -> unknown.add(typed));
        }
        return new Marked(manualActions.markRead(own, caller.attempt()), unknown);
    }
}
