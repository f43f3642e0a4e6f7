package dev.rouse.inbox;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.rouse.access.Caller;
import dev.rouse.agent.Agents;
import dev.rouse.database.Ids;
import dev.rouse.database.Rows;
import dev.rouse.delivery.queue.Events;
import dev.rouse.failure.Failure;
import dev.rouse.json.Checks;
import dev.rouse.json.Json;
import dev.rouse.json.RawJson;
import dev.rouse.paging.Listing;
import dev.rouse.paging.Page;
import dev.rouse.paging.Pages;
import dev.rouse.paging.Paging;
import dev.rouse.web.LongPolls;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** The activity feed. Following its cursor skips nothing, whatever order events were committed in. */
@Service
public class Activity {

    private static final String SELECT = "select *, coalesce(octet_length(error), 0) as bytes from %s as e";

    public record Filter(
            @Nullable String agent,
            @Nullable String triggerId,
            @Nullable String threadKey,
            @Nullable String type) {
        public Filter {
            Checks.label("thread_key", threadKey);
            Checks.label("type", type);
        }
    }

    /**
     * @param id also the cursor that continues after this event
     * @param agent the recipient, the agent that is held or resumed, or the starter of a workflow
     * @param detail the data of an event that is not about a delivery
     */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Event(
            String id,
            String type,
            Instant createdAt,
            String agent,
            @Nullable String from,
            @Nullable String to,
            @Nullable UUID triggerId,
            @Nullable UUID deliveryId,
            @Nullable String threadKey,
            @Nullable Integer attempt,
            @Nullable String category,
            @Nullable Instant nextAttemptAt,
            @Nullable Failure error,
            @Nullable RawJson detail) {}

    private final Pages pages;
    private final Agents agents;
    private final LongPolls longPolls;

    Activity(Pages pages, Agents agents, LongPolls longPolls) {
        this.pages = pages;
        this.agents = agents;
        this.longPolls = longPolls;
    }

    /** Oldest first. Even the last page has a cursor, from which later events follow. */
    public CompletableFuture<Page<Event>> tail(Caller caller, Filter filter, Paging paging, @Nullable Duration wait) {
        Listing listing = listing(caller, filter, "feed, id")
                .where("feed < (select feed_horizon())")
                .where("(feed, id) > (?, ?)", paging.after(0, Long::valueOf), paging.after(1, Long::valueOf));
        Supplier<Page<Event>> read = () -> {
            List<Event> events = read(listing, paging).items();
            return new Page<>(
                    events,
                    events.isEmpty()
                            ? requireNonNullElse(paging.cursor(), Paging.cursorAt(0, 0))
                            : events.get(events.size() - 1).id());
        };
        return longPolls.await(
                caller.keyCheck(),
                Events.TOPIC,
                wait,
                read,
                page -> !page.items().isEmpty());
    }

    /** Newest first. */
    public Page<Event> latest(Caller caller, Filter filter, Paging paging) {
        return read(
                listing(caller, filter, "feed desc, id desc")
                        .where("(feed, id) < (?, ?)", paging.after(0, Long::valueOf), paging.after(1, Long::valueOf)),
                paging);
    }

    /** What has happened to one delivery besides its attempts, newest first. For the admin. */
    public List<Event> besideAttempts(UUID deliveryId, Paging paging) {
        Listing listing = new Listing(List.of("event"), "at desc")
                .where("delivery_id = ?", deliveryId)
                .where("type not in ('trigger_retry', 'trigger_delivered')");
        return read(listing, paging).items();
    }

    private Listing listing(Caller caller, Filter filter, String order) {
        UUID triggerId = filter.triggerId() == null ? null : Ids.parse("trigger", filter.triggerId());
        List<Integer> named = filter.agent() == null ? null : agents.everNamed(filter.agent());
        return new Listing(List.of("event"), order)
                .whereEither("agent_id", "sender_id", caller.scopeBeside(named, named))
                .whereEither("agent_id", "sender_id", named)
                .whereIndexed(
                        "delivery_id between ? and ?",
                        triggerId,
                        triggerId == null ? null : Ids.lastDelivery(triggerId))
                .whereIndexed("thread_key = ?", filter.threadKey())
                .whereIndexed(
                        "type = ?", filter.type() == null ? null : filter.type().toLowerCase(Locale.ROOT));
    }

    private Page<Event> read(Listing listing, Paging paging) {
        return pages.read(SELECT, listing, paging, this::event, Event::id);
    }

    private Event event(ResultSet row, int number) throws SQLException {
        UUID deliveryId = row.getObject("delivery_id", UUID.class);
        String agent = agents.nameOf(row.getInt("agent_id"));
        return new Event(
                Paging.cursorAt(row.getLong("feed"), row.getLong("id")),
                row.getString("type"),
                Rows.time(row, "at"),
                agent,
                deliveryId == null ? null : agents.nameOf(row.getInt("sender_id")),
                deliveryId == null ? null : agent,
                deliveryId == null ? null : Ids.triggerOf(deliveryId),
                deliveryId,
                row.getString("thread_key"),
                row.getObject("attempt", Integer.class),
                row.getString("category"),
                Rows.timeIfPresent(row, "next_attempt_at"),
                Json.readIfPresent(row.getString("error"), Failure.class),
                RawJson.ofStored(row.getString("detail")));
    }
}
