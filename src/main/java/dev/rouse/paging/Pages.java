package dev.rouse.paging;

import dev.rouse.concurrent.Bulkhead;
import dev.rouse.database.ConnectionPools;
import dev.rouse.web.ReplyMemory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import org.springframework.jdbc.core.ResultSetExtractor;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.jdbc.core.RowMapperResultSetExtractor;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Runs listings. A page ends early once it is large, so that no list needs much memory. */
@Component
public class Pages {

    // A page takes several times its size while it is read, and several are read at once.
    private static final int MAX_BYTES =
            (int) Math.min(4 << 20, Runtime.getRuntime().maxMemory() / 256);

    // Half the pool, so that slow lists leave connections for other requests.
    private final Bulkhead readers = new Bulkhead(ConnectionPools.FOR_REQUESTS / 2, Duration.ofSeconds(4));
    private final JdbcClient jdbc;
    private final ReplyMemory memory;

    Pages(JdbcClient jdbc, ReplyMemory memory) {
        this.jdbc = jdbc;
        this.memory = memory;
    }

    /**
     * @param select what to show of each row, with {@code %s} for the listing's rows and a {@code bytes} column
     * @param cursorAt the cursor that continues after an item
     */
    public <T> Page<T> read(
            String select, Listing listing, Paging paging, RowMapper<T> mapper, Function<T, String> cursorAt) {
        var bytes = new LongAdder();
        ResultSetExtractor<Page<T>> page = rows -> {
            List<T> items = new ArrayList<>();
            boolean more = false;
            while (rows.next()) {
                items.add(mapper.mapRow(rows, items.size()));
                bytes.add(rows.getLong("bytes"));
                more = rows.getBoolean("has_next");
            }
            return new Page<>(items, more ? cursorAt.apply(items.get(items.size() - 1)) : null);
        };
        return readers.run(() -> {
            Page<T> found = query(listing.sql(select, paging.limit(), MAX_BYTES), listing, page);
            // Before the turn is given up, so that only a few pages at a time are uncounted.
            memory.chargeRequest(bytes.sum());
            return found;
        });
    }

    /** Reads as much as a page does, for a caller that keeps next to nothing of each row. */
    public <T> List<T> scan(String select, Listing listing, int limit, RowMapper<T> mapper) {
        return readers.run(
                () -> query(listing.sql(select, limit, MAX_BYTES), listing, new RowMapperResultSetExtractor<>(mapper)));
    }

    /** @param select a query that sums up all of the listing's rows, with {@code %s} in their place */
    public <T> List<T> aggregate(String select, Listing listing, RowMapper<T> mapper) {
        return readers.run(
                () -> query(select.formatted(listing.rows()), listing, new RowMapperResultSetExtractor<>(mapper)));
    }

    private <R> R query(String sql, Listing listing, ResultSetExtractor<R> extractor) {
        return jdbc.sql(sql).params(listing.parameters()).query(extractor);
    }
}
