package dev.rouse.delivery.api;

import dev.rouse.access.Caller;
import dev.rouse.database.Columns;
import dev.rouse.database.Ids;
import dev.rouse.database.Rows;
import dev.rouse.delivery.api.Deliveries.Order;
import dev.rouse.json.Checks;
import dev.rouse.paging.Listing;
import dev.rouse.paging.Page;
import dev.rouse.paging.Pages;
import dev.rouse.paging.Paging;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * Finds deliveries by an id, a source id, or words of their message. Text has no index, which would slow intake. So
 * one page reads a bounded stretch of the list, and may come back empty with a cursor to go on from.
 */
@Component
public class DeliverySearch {

    private static final int MAX_QUERY = 200;
    private static final int MAX_IDS = 500;
    private static final int CHUNK = 2_000;
    private static final int CHUNKS_PER_PAGE = 20;
    private static final int BESIDE_A_NAME = 500;
    /** Marks a cursor that is past the deliveries which the query names. */
    private static final String IN_TEXT = "~";

    // A trigger's deliveries follow one another, and only the first of them carries its text. It is matched here, since
    // the database holds it as bytes, and may know no letter case beyond ASCII.
    private static final String TEXTS = """
            select d.id, t.*, coalesce(octet_length(subject), 0) + coalesce(octet_length(content), 0) as bytes
            from (select id, trigger_id, trigger_id is distinct from lag(trigger_id) over (order by id %s) as first
                  from %%s as listed) as d
                left join lateral (
                    select source_id, subject, content from trigger where first and id = d.trigger_id limit 1) as t on true
            """;

    private static final String NAMED_OR_AMONG = "id = any(%s || array[?]::uuid[])"
            .formatted(Deliveries.OF_TRIGGERS.formatted("source_id = ? or trigger.id = ?"));

    private record Read(UUID id, boolean matches, boolean hasNext) {}

    /** @param resumeAfter null at the end of the list */
    private record Matches(List<UUID> ids, @Nullable UUID resumeAfter) {}

    private record Search(Caller caller, DeliveryFilter filter, String text) {}

    private final Deliveries deliveries;
    private final Pages pages;

    DeliverySearch(Deliveries deliveries, Pages pages) {
        this.deliveries = deliveries;
        this.pages = pages;
    }

    /** With no query, this is the plain list. */
    public Page<DeliveryView> find(
            Caller caller, DeliveryFilter filter, @Nullable String query, Order order, Paging paging) {
        if (query == null || query.isBlank()) {
            return deliveries.list(caller, filter, order, paging);
        }
        Checks.length("q", query, MAX_QUERY);
        var search = new Search(caller, filter, query.strip());
        UUID after = paging.after(0, cursor -> UUID.fromString(cursor.replace(IN_TEXT, "")));
        boolean inText = Boolean.TRUE.equals(paging.after(0, cursor -> cursor.startsWith(IN_TEXT)));
        if (!inText && namesSomething(search)) {
            Matches first = matchText(search, order, null, BESIDE_A_NAME, BESIDE_A_NAME, 1);
            Page<DeliveryView> page = deliveries.page(named(search, order, after, first.ids()), paging);
            boolean asItIs =
                    page.nextCursor() != null || Ids.tryParse(search.text()).isPresent();
            return asItIs ? page : goingOn(page, first.resumeAfter());
        }
        Matches found = matchText(search, order, after, paging.limit(), CHUNK, CHUNKS_PER_PAGE);
        Page<DeliveryView> page = found.ids().isEmpty()
                ? new Page<>(List.of(), null)
                : deliveries.page(
                        deliveries.listing(caller, filter, order, after).whereIndexed("id in (?)", found.ids()),
                        paging);
        return goingOn(
                page,
                page.nextCursor() == null
                        ? found.resumeAfter()
                        : page.items().get(page.items().size() - 1).id());
    }

    private static Page<DeliveryView> goingOn(Page<DeliveryView> page, @Nullable UUID after) {
        return new Page<>(page.items(), after == null ? null : Paging.cursorAt(IN_TEXT + after));
    }

    /** For the admin. Like any page it ends early once it is large, so some may be missing. */
    public Map<UUID, DeliveryView> byIds(Collection<UUID> ids) {
        if (ids.isEmpty()) {
            return Map.of();
        }
        Listing listing = new Listing(List.of("delivery"), "id").where("id = any(?::uuid[])", Columns.idArray(ids));
        return deliveries.page(listing, new Paging(MAX_IDS, null)).items().stream()
                .collect(Collectors.toMap(DeliveryView::id, delivery -> delivery));
    }

    private boolean namesSomething(Search search) {
        // No source id has a control character, and the database refuses NUL.
        return search.text().codePoints().noneMatch(Character::isISOControl)
                && !pages.aggregate(
                                "select from %s as found limit 1",
                                named(search, Order.NEWEST, null, List.of()), (row, number) -> number)
                        .isEmpty();
    }

    private Listing named(Search search, Order order, @Nullable UUID after, List<UUID> others) {
        UUID id = Ids.tryParse(search.text()).orElse(Ids.FIRST);
        return deliveries
                .listing(search.caller(), search.filter(), order, after)
                .whereIndexed(
                        NAMED_OR_AMONG,
                        search.text(),
                        id,
                        Stream.concat(Stream.of(id), others.stream()).toList());
    }

    private Matches matchText(Search search, Order order, @Nullable UUID start, int wanted, int chunk, int chunks) {
        String select = TEXTS.formatted(order == Order.OLDEST ? "asc" : "desc");
        String words = fold(search.text());
        List<UUID> ids = new ArrayList<>();
        UUID after = start;
        for (int round = 0; round < chunks; round++) {
            List<Read> rows = pages.scan(
                    select,
                    deliveries.listing(search.caller(), search.filter(), order, after),
                    chunk,
                    (row, number) -> new Read(
                            Rows.id(row, "id"),
                            !search.text().equals(row.getString("source_id")) && mentions(row, words),
                            row.getBoolean("has_next")));
            UUID matching = null;
            for (Read row : rows) {
                UUID trigger = Ids.triggerOf(row.id());
                matching = row.matches() ? trigger : matching;
                if (trigger.equals(matching)) {
                    ids.add(row.id());
                }
                after = row.hasNext() ? row.id() : null;
                if (ids.size() == wanted) {
                    return new Matches(ids, after);
                }
            }
            if (rows.isEmpty() || after == null) {
                return new Matches(ids, null);
            }
        }
        return new Matches(ids, after);
    }

    private static boolean mentions(ResultSet row, String words) throws SQLException {
        return Stream.of(row.getString("source_id"), Rows.utf8(row, "subject"), Rows.utf8(row, "content"))
                .anyMatch(text -> text != null && fold(text).contains(words));
    }

    // Upper case, since lower case has two sigmas and keeps "ß" apart from "SS". Accents may be typed as marks of their
    // own.
    private static String fold(String text) {
        return Normalizer.normalize(text.toUpperCase(Locale.ROOT), Normalizer.Form.NFC);
    }
}
