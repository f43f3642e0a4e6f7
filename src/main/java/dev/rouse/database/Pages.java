package dev.rouse.database;

import static java.util.Objects.requireNonNull;

import dev.rouse.api.Page;
import dev.rouse.api.Paging;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** Runs listings. A page ends early once it is large, so that no list needs much memory. */
@Component
public class Pages {

    private static final long MAX_BYTES = 4 << 20;
    private static final int ROWS_AT_A_TIME = 16;

    private final JdbcClient jdbc;
    private final TransactionTemplate transaction;

    Pages(JdbcClient jdbc, PlatformTransactionManager transactions) {
        this.jdbc = jdbc;
        this.transaction = new TransactionTemplate(transactions);
    }

    /**
     * @param select what to show of each row, with {@code %s} for the listing's rows and a {@code bytes} column
     * @param cursorAt the cursor that continues after an item
     */
    public <T> Page<T> read(
            String select, Listing listing, Paging paging, RowMapper<T> mapper, Function<T, String> cursorAt) {
        return requireNonNull(transaction.execute(status -> {
            // The best index depends on how common the filters' values are.
            jdbc.sql("set local plan_cache_mode = force_custom_plan").update();
            return jdbc.sql(listing.sql(select, paging.limit() + 1))
                    .withFetchSize(ROWS_AT_A_TIME)
                    .params(listing.parameters())
                    .query(rows -> {
                        List<T> items = new ArrayList<>();
                        long bytes = 0;
                        while (rows.next()) {
                            if (items.size() == paging.limit() || bytes > MAX_BYTES) {
                                return new Page<>(items, cursorAt.apply(items.get(items.size() - 1)));
                            }
                            bytes += rows.getLong("bytes");
                            items.add(mapper.mapRow(rows, items.size()));
                        }
                        return new Page<>(items, null);
                    });
        }));
    }
}
