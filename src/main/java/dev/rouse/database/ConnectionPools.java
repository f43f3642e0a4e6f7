package dev.rouse.database;

import com.zaxxer.hikari.HikariDataSource;
import dev.rouse.concurrent.BackgroundLoop;
import dev.rouse.concurrent.Bulkhead;
import dev.rouse.concurrent.WithoutBlocking;
import dev.rouse.problem.Problem;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.time.Duration;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.jdbc.datasource.DataSourceUtils;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.support.JdbcUtils;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * The application's data source. Background threads use dispatch's pool, and requests use another, so that no crowd of
 * slow requests can hold up a delivery or a lease.
 */
@Component
public class ConnectionPools extends DelegatingDataSource implements AutoCloseable {

    public static final int FOR_REQUESTS = 10;
    private static final int FOR_DISPATCH = 16;

    // Dispatch's statements are planned once, often on empty tables, and the plans must stay right on full ones.
    private static final String INDEX_PLANS_ONLY = """
            set %1$s enable_seqscan = off;
            set %1$s enable_bitmapscan = off;
            set %1$s enable_hashjoin = off;
            set %1$s enable_mergejoin = off;
            """;

    private static final ThreadLocal<Boolean> BORROWING = ThreadLocal.withInitial(() -> false);

    private final Bulkhead borrowers = new Bulkhead(FOR_DISPATCH / 3, Duration.ofSeconds(4));
    private final Bulkhead lookups = new Bulkhead(FOR_DISPATCH / 5, Duration.ofMillis(25));
    private final DatabaseStatus status;
    private final HikariDataSource requests;
    private final HikariDataSource dispatch;

    ConnectionPools(Connections connections) {
        status = connections.status();
        requests = connections.pool("rouse", FOR_REQUESTS, "set plan_cache_mode = force_custom_plan;");
        dispatch = connections.pool(
                "rouse-dispatch",
                FOR_DISPATCH,
                "set plan_cache_mode = force_generic_plan;" + INDEX_PLANS_ONLY.formatted("session"));
    }

    /** For a request that starts or ends attempts itself. Such requests share a third of dispatch's pool. */
    public <T> T asDispatch(Supplier<T> work) {
        return borrowers.run(() -> borrowing(work));
    }

    /**
     * For a request's transaction that changes many deliveries. Statistics often call the retry table empty when it has
     * just filled, and a plan that trusts them compares every row with every id.
     */
    public void useIndexPlansInThisTransaction() {
        if (!usesDispatchPool()) {
            new JdbcTemplate(this).execute(INDEX_PLANS_ONLY.formatted("local"));
        }
    }

    /**
     * For a request's reads by primary key, which take longer to plan than to run. They get a connection of dispatch,
     * which keeps its plans, or one for requests if others hold their share. A read within a read needs no second one.
     */
    public <T> T lookUp(Supplier<T> reads) {
        if (TransactionSynchronizationManager.hasResource(this)) {
            return reads.get();
        }
        if (!lookups.tryEnter(1)) {
            return onOneConnection(reads);
        }
        try {
            return borrowing(() -> onOneConnection(reads));
        } finally {
            lookups.leave(1);
        }
    }

    private <T> T onOneConnection(Supplier<T> reads) {
        Connection connection = DataSourceUtils.getConnection(this);
        TransactionSynchronizationManager.bindResource(this, new ConnectionHolder(connection));
        try {
            return reads.get();
        } finally {
            TransactionSynchronizationManager.unbindResource(this);
            JdbcUtils.closeConnection(connection);
        }
    }

    /**
     * Whether this thread may leave a read to another, and wait. Not in a look-up or a transaction, whose
     * connection the other may need and whose writes it cannot see; and dispatch never waits for the requests' pool.
     */
    public static boolean mayShareReads() {
        return TransactionSynchronizationManager.getResourceMap().isEmpty() && !BackgroundLoop.isCurrentThread();
    }

    private static <T> T borrowing(Supplier<T> work) {
        boolean before = BORROWING.get();
        BORROWING.set(true);
        try {
            return work.get();
        } finally {
            BORROWING.set(before);
        }
    }

    /** The pool says only that it had no connection in time. This says why. */
    @Override
    public Connection getConnection() throws SQLException {
        WithoutBlocking.beforeWaiting();
        try {
            return super.getConnection();
        } catch (SQLTransientConnectionException timeout) {
            if (!BackgroundLoop.isCurrentThread() && timeout.getCause() == null && status.answeredRecently()) {
                throw Problem.saturated();
            }
            throw status.cause().exception(timeout);
        }
    }

    @Override
    public DataSource getTargetDataSource() {
        return usesDispatchPool() ? dispatch : requests;
    }

    private static boolean usesDispatchPool() {
        return BackgroundLoop.isCurrentThread() || BORROWING.get();
    }

    @Override
    public void close() {
        requests.close();
        dispatch.close();
    }
}
