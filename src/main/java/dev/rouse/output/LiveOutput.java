package dev.rouse.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.rouse.access.Caller;
import dev.rouse.command.RunListener;
import dev.rouse.database.Ids;
import dev.rouse.database.Rows;
import dev.rouse.json.EnumNames;
import dev.rouse.paging.Listing;
import dev.rouse.paging.Page;
import dev.rouse.paging.Pages;
import dev.rouse.paging.Paging;
import dev.rouse.problem.Problem;
import dev.rouse.web.LongPolls;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Service;

/** Reads a delivery's output, on any node, for its recipient or the admin. */
@Service
public class LiveOutput {

    // The oldest piece of an attempt may begin before what is kept.
    private static final String SELECT = """
            select o.*, octet_length(o.text) as bytes,
                   greatest(0, (select max(end_offset) from attempt_output
                                where delivery_id = o.delivery_id and serial = o.serial)
                               - %d - (o.end_offset - o.length)) as excess
            from %%s as o
            """.formatted(UnsentOutput.KEPT_BYTES);

    public record Item(
            Instant at,
            int attempt,
            RunListener.Stream stream,
            String text,
            @JsonIgnore String cursor) {}

    /**
     * @param nextCursor never null, so that the output can be followed
     * @param ended the delivery has ended, and this page has the last of what is stored
     */
    public record Tail(List<Item> items, String nextCursor, boolean ended) {}

    /** @param callId the delivery whose attempts ran this one, which differs where it was merged */
    private record Source(UUID callId, int senderId, boolean ended) {}

    private final Pages pages;
    private final LongPolls longPolls;
    private final JdbcClient jdbc;

    LiveOutput(Pages pages, LongPolls longPolls, JdbcClient jdbc) {
        this.pages = pages;
        this.longPolls = longPolls;
        this.jdbc = jdbc;
    }

    /** Oldest first. Waits, if asked to, until there is more or the delivery has ended. */
    public CompletableFuture<Tail> read(Caller caller, String typedId, Paging paging, @Nullable Duration wait) {
        return longPolls.await(
                caller.keyCheck(),
                Ids.triggerOf(Ids.parse("delivery", typedId)),
                wait,
                () -> read(source(caller, typedId), paging),
                found -> found.ended() || !found.items().isEmpty());
    }

    private Source source(Caller caller, String typedId) {
        UUID id = Ids.parse("delivery", typedId);
        boolean receives = caller.actsFor(Ids.recipientOf(id));
        Source source = jdbc.sql(
                        "select coalesce(merged_into, id) as call_id, sender_id, ended_at is not null as ended from delivery where id = ?")
                .param(id)
                .query((row, number) ->
                        new Source(Rows.id(row, "call_id"), row.getInt("sender_id"), row.getBoolean("ended")))
                .optional()
                .filter(found -> receives || caller.actsFor(found.senderId()))
                .orElseThrow(() -> Problem.notFound("delivery", typedId));
        if (!receives) {
            throw Problem.forbidden("Only its recipient or the admin may read a delivery's output");
        }
        return source;
    }

    private Tail read(Source source, Paging paging) {
        Listing listing = new Listing(List.of("attempt_output"), "serial, end_offset")
                .where("delivery_id = ?", source.callId())
                .where(
                        "(serial, end_offset) > (?, ?)",
                        paging.after(0, Integer::parseInt),
                        paging.after(1, Long::parseLong));
        Page<Item> page = pages.read(SELECT, listing, paging, (row, number) -> item(row), Item::cursor);
        List<Item> items = page.items();
        String cursor = items.isEmpty()
                ? requireNonNullElse(paging.cursor(), Paging.cursorAt(0, 0))
                : items.get(items.size() - 1).cursor();
        return new Tail(items, cursor, source.ended() && page.nextCursor() == null);
    }

    private static Item item(ResultSet row) throws SQLException {
        byte[] text = row.getBytes("text");
        int start = (int) Math.min(row.getLong("excess"), text.length);
        while (start < text.length && (text[start] & 0xC0) == 0x80) {
            start++;
        }
        return new Item(
                Rows.time(row, "at"),
                row.getInt("attempt"),
                EnumNames.parse(row.getString("stream"), RunListener.Stream.class),
                new String(text, start, text.length - start, UTF_8),
                Paging.cursorAt(row.getInt("serial"), row.getLong("end_offset")));
    }
}
