package dev.rouse.database;

import com.zaxxer.hikari.HikariDataSource;
import dev.rouse.database.embedded.EmbeddedPostgres;
import dev.rouse.settings.Settings;
import java.time.Duration;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.postgresql.ds.PGSimpleDataSource;
import org.springframework.boot.jdbc.autoconfigure.DataSourceProperties;
import org.springframework.stereotype.Component;

/** Opens connection pools to the configured PostgreSQL, or to the embedded one, which it starts first and stops last. */
@Component
public class Connections implements AutoCloseable {

    // The hot statements are planned once, often while the tables are still empty, and must stay right when they are
    // full.
    private static final String SESSION_SETTINGS = """
            set jit = off;
            set plan_cache_mode = force_generic_plan;
            set enable_seqscan = off;
            set enable_bitmapscan = off;
            set enable_hashjoin = off;
            set enable_mergejoin = off;
            set max_parallel_workers_per_gather = 0;
            set default_transaction_isolation = 'read committed';
            set idle_in_transaction_session_timeout = %d;
            set lock_timeout = %d;
            select set_config('synchronous_commit', 'on', false) where current_setting('synchronous_commit') = 'off'
            """;
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(2);
    private static final Duration MIN_SOCKET_TIMEOUT = Duration.ofSeconds(5);

    private final @Nullable EmbeddedPostgres embedded;
    private final String url;
    private final @Nullable String username;
    private final @Nullable String password;
    private final Duration lease;

    Connections(DataSourceProperties external, Settings settings) {
        lease = settings.lease();
        String externalUrl = external.getUrl();
        if (externalUrl == null || externalUrl.isBlank()) {
            embedded = EmbeddedPostgres.start(settings.dataDir());
            url = embedded.jdbcUrl();
            username = embedded.username();
            password = embedded.password();
        } else {
            embedded = null;
            url = externalUrl;
            username = external.getUsername();
            password = external.getPassword();
        }
    }

    /** Every timeout is below the lease, so that a frozen node's locks are gone before its work is taken over. */
    public HikariDataSource pool(String name, int size) {
        var pool = new HikariDataSource();
        pool.setPoolName(name);
        pool.setJdbcUrl(url);
        pool.setUsername(username);
        pool.setPassword(password);
        pool.setMaximumPoolSize(size);
        pool.setMinimumIdle(Math.min(size, 2));
        pool.setConnectionTimeout(CONNECT_TIMEOUT.toMillis());
        pool.setValidationTimeout(CONNECT_TIMEOUT.toMillis() / 2);
        pool.setConnectionInitSql(SESSION_SETTINGS.formatted(lease.toMillis() / 2, lease.toMillis() / 3));
        pool.addDataSourceProperty("ApplicationName", name);
        pool.addDataSourceProperty("connectTimeout", String.valueOf(CONNECT_TIMEOUT.toSeconds()));
        pool.addDataSourceProperty(
                "socketTimeout", String.valueOf(Math.max(MIN_SOCKET_TIMEOUT.toSeconds(), lease.toSeconds() * 2 / 3)));
        // The server's detail quotes rows, and rows hold secrets.
        pool.addDataSourceProperty("logServerErrorDetail", "false");
        return pool;
    }

    /** Unpooled connections without timeouts, for migrations and vacuuming. */
    public DataSource patient() {
        var source = new PGSimpleDataSource();
        source.setURL(url);
        if (username != null) {
            source.setUser(username);
        }
        if (password != null) {
            source.setPassword(password);
        }
        source.setTcpKeepAlive(true);
        return source;
    }

    @Override
    public void close() {
        if (embedded != null) {
            embedded.close();
        }
    }
}
