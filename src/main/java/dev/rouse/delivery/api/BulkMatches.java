package dev.rouse.delivery.api;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import dev.rouse.access.Caller;
import dev.rouse.database.Ids;
import dev.rouse.database.Rows;
import dev.rouse.delivery.State;
import dev.rouse.delivery.queue.Events;
import dev.rouse.json.EnumNames;
import dev.rouse.paging.Listing;
import dev.rouse.paging.Page;
import dev.rouse.paging.Pages;
import dev.rouse.paging.Paging;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** The deliveries that a filter matches, with just enough about each to decide on a bulk action. For the admin only. */
@Repository
class BulkMatches {

    private static final int CHUNK = 500;

    // The text cannot match inside an error's message, because JSON escapes the quotes there.
    // Not a join: while the statistics say that workflows are rare, it would scan all their tasks for each row.
    private static final String TRAITS = """
            select id, recipient_id, read, 0 as bytes,
                   coalesce(strpos(last_error, '"may_have_run":true') > 0, false) as may_have_run,
                   (select workflow_id from trigger where id = d.trigger_id and d.ended_at is not null) as workflow_id
            from %s as d
            """;
    // Without the offset, each mention of workflow_id would look the trigger up again.
    private static final String COUNT = """
            select recipient_id, read, may_have_run, min(workflow_id::text)::uuid as workflow_id, count(*) as count
            from (%s offset 0) as matches
            group by recipient_id, read, may_have_run, workflow_id is null
            """.formatted(TRAITS);

    // An open delivery does not say since when it has been in its state, but its events do.
    private static final String WAS_RUNNING =
            "exists(select from open_delivery where id = running_delivery.id and started_at <= ? offset 0)";
    private static final String WAS_QUEUED =
            "not exists(select from event where delivery_id = waiting_delivery.id and at > ? offset 0)";
    // One that has failed once more since then still counts, unless that attempt was already running.
    // It must have had the filter's category then too. An empty category stands for any.
    private static final String WAS_RETRYING = """
            (select type = 'trigger_retry' and at <= ? and ? in ('', category)
             from event
             where delivery_id = waiting_delivery.id and coalesce(started_at, at) <= ? and type <> '%s'
             order by at desc
             limit 1)
            """.formatted(Events.RETRY_NOW);

    /** @param workflowId set for a workflow task that has ended; in a tally, that of any one task of the group */
    record Traits(
            int recipientId,
            boolean read,
            boolean mayHaveRun,
            @Nullable UUID workflowId) {}

    /** How many match, by their traits. */
    record Tally(Instant at, int atMost, List<Map.Entry<Traits, Integer>> groups) {
        Map<Integer, Integer> byRecipient(Predicate<Traits> wanted) {
            return groups.stream()
                    .filter(group -> wanted.test(group.getKey()))
                    .collect(
                            Collectors.toMap(group -> group.getKey().recipientId(), Map.Entry::getValue, Integer::sum));
        }
    }

    private record Match(UUID id, Traits traits) {}

    private final Deliveries deliveries;
    private final Pages pages;
    private final JdbcClient jdbc;

    BulkMatches(Deliveries deliveries, Pages pages, JdbcClient jdbc) {
        this.deliveries = deliveries;
        this.pages = pages;
        this.jdbc = jdbc;
    }

    Tally tally(BulkActions.Request request) {
        // From the database itself, since it is compared with the times that the database wrote.
        Instant at = requireNonNullElseGet(
                request.asOf(),
                () -> jdbc.sql("select rouse_now() as now")
                        .query((row, number) -> Rows.time(row, "now"))
                        .single());
        return new Tally(
                at,
                atMost(request),
                pages.aggregate(COUNT, listing(request), (row, number) -> Map.entry(traits(row), row.getInt("count"))));
    }

    /** If more than this many match: a time before which the oldest that many were accepted, and few others. */
    Optional<Instant> endOfOldest(BulkActions.Request request, int count) {
        List<UUID> oldest = pages.scan(
                "select id, 0 as bytes from %s as d", listing(request), count + 1, (row, number) -> Rows.id(row, "id"));
        return oldest.size() > count
                ? Optional.of(Ids.mintedAt(oldest.get(count - 1)).plusMillis(1))
                : Optional.empty();
    }

    /** Works in chunks, oldest first so that threads keep their order, and adds up what the action returns. */
    int apply(BulkActions.Request request, Predicate<Traits> wanted, ToIntFunction<List<UUID>> action) {
        int count = 0;
        String cursor = null;
        do {
            var paging = new Paging(CHUNK, cursor);
            Page<Match> page = pages.read(
                    TRAITS,
                    listing(request).where("id > ?", paging.after(0, UUID::fromString)),
                    paging,
                    (row, number) -> new Match(Rows.id(row, "id"), traits(row)),
                    match -> Paging.cursorAt(match.id()));
            count += action.applyAsInt(page.items().stream()
                    .filter(match -> wanted.test(match.traits()))
                    .map(Match::id)
                    .limit((long) atMost(request) - count)
                    .toList());
            cursor = page.nextCursor();
        } while (cursor != null && count < atMost(request));
        return count;
    }

    private Listing listing(BulkActions.Request request) {
        DeliveryFilter filter = request.filter();
        Listing listing = deliveries.listing(Caller.ADMIN, filter, "id");
        if (filter.state() == State.FAILED && filter.category() == null) {
            // A refused question is asked again only if the filter names that category.
            listing.where(FailedDeliveries.NOT_REFUSED);
        }
        Instant asOf = request.asOf();
        if (asOf == null) {
            return listing;
        }
        return switch (requireNonNull(filter.state())) {
            case RUNNING -> listing.where(WAS_RUNNING, asOf);
            case QUEUED ->
                listing.where("id < ?", Ids.floor(asOf.plusMillis(1))).where(WAS_QUEUED, asOf);
            case RETRYING ->
                listing.where(
                        WAS_RETRYING, asOf, requireNonNullElse(EnumNames.ofNullable(filter.category()), ""), asOf);
            default -> listing.where("ended_at <= ?", asOf);
        };
    }

    private static int atMost(BulkActions.Request request) {
        return requireNonNullElse(request.atMost(), Integer.MAX_VALUE);
    }

    private static Traits traits(ResultSet row) throws SQLException {
        return new Traits(
                row.getInt("recipient_id"),
                row.getBoolean("read"),
                row.getBoolean("may_have_run"),
                row.getObject("workflow_id", UUID.class));
    }
}
