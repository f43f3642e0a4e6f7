package dev.rouse.database;

import com.zaxxer.hikari.HikariDataSource;
import dev.rouse.database.embedded.EmbeddedPostgres;
import dev.rouse.failure.KnownSecrets;
import dev.rouse.problem.DatabaseFault;
import dev.rouse.settings.DatabaseUrl;
import dev.rouse.settings.Settings;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.WeakHashMap;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.jdbc.autoconfigure.DataSourceProperties;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.stereotype.Component;

/** Opens connection pools to the configured PostgreSQL, or to the embedded one, which it starts first and stops last. */
@Component
public class Connections implements AutoCloseable {

    // feed_horizon() knows Rouse's sessions by their names, so a name from the URL is only added to Rouse's own.
    private static final String SESSION_SETTINGS = """
            select set_config('application_name', '%3$s ' || current_setting('application_name'), false)
            where current_setting('application_name') not like 'rouse%%';
            set jit = off;
            set max_parallel_workers_per_gather = 0;
            set default_transaction_isolation = 'read committed';
            set idle_in_transaction_session_timeout = %1$d;
            set tcp_user_timeout = %1$d;
            set lock_timeout = %2$d;
            select set_config('synchronous_commit', 'on', false) where current_setting('synchronous_commit') = 'off'
            """;
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(2);
    private static final Duration MIN_SOCKET_TIMEOUT = Duration.ofSeconds(5);

    private final Set<Connection> opened = Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));
    private final @Nullable EmbeddedPostgres embedded;
    private final String url;
    private final @Nullable String username;
    private final @Nullable String password;
    private final Duration lease;
    private final DatabaseStatus status;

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
            DatabaseUrl stated = DatabaseUrl.parse(externalUrl);
            url = stated.jdbc();
            username = stated.username() == null ? external.getUsername() : stated.username();
            password = stated.password() == null ? external.getPassword() : stated.password();
        }
        KnownSecrets.keepOwn(Objects.requireNonNullElse(password, ""));
        status = new DatabaseStatus(embedded == null ? () -> false : embedded::isDiskFull);
    }

    public boolean isEmbedded() {
        return embedded != null;
    }

    public DatabaseStatus status() {
        return status;
    }

    HikariDataSource pool(String name, int size, String settings) {
        var pool = new HikariDataSource();
        pool.setPoolName(name);
        pool.setDataSource(new DelegatingDataSource(direct(name, socketTimeout(), settings)) {
            @Override
            public Connection getConnection() throws SQLException {
                // Left to fail, the pool would back off for up to five seconds, and be late when the database is back.
                try {
                    status.awaitUsable();
                } catch (InterruptedException e) {
                    Thread.currentThread().interrupt();
                    throw DatabaseFault.NOT_ANSWERING.exception(e);
                }
                return VerifiedCommits.on(super.getConnection());
            }
        });
        pool.setExceptionOverride(new PoolErrors(status));
        // So that only the pool's own thread opens connections, and waits above.
        pool.setInitializationFailTimeout(-1);
        pool.setMaximumPoolSize(size);
        pool.setMinimumIdle(Math.min(size, 2));
        pool.setIdleTimeout(Duration.ofMinutes(1).toMillis());
        pool.setConnectionTimeout(CONNECT_TIMEOUT.toMillis());
        pool.setValidationTimeout(CONNECT_TIMEOUT.toMillis() / 2);

        return pool;
    }

    public OwnConnection own(String name) {
        return own(name, socketTimeout());
    }

    OwnConnection own(String name, Duration socketTimeout) {
        return new OwnConnection(direct(name, socketTimeout, ""), status);
    }

    /** Fails the statements under way, as if their connections had been cut. */
    void abortAll() {
        for (Connection connection : List.copyOf(opened)) {
            opened.remove(connection);
            try {
                connection.abort(Runnable::run);
            } catch (SQLException e) {
                throw new IllegalStateException(e);
            }
        }
    }

    /**
     * Every timeout is below the lease, so that a frozen node's locks are gone before its work is taken over: those of
     * an open transaction, and those of a statement whose reply it has stopped reading.
     */
    private DataSource direct(String name, Duration socketTimeout, String ownSettings) {
        var timeouts = new Properties();
        timeouts.setProperty("ApplicationName", name);
        timeouts.setProperty("connectTimeout", String.valueOf(CONNECT_TIMEOUT.toSeconds()));
        timeouts.setProperty("socketTimeout", String.valueOf(socketTimeout.toSeconds()));
        return new DelegatingDataSource(checked(timeouts)) {
            @Override
            public Connection getConnection() throws SQLException {
                Connection connection = super.getConnection();
                try (Statement statement = connection.createStatement()) {
                    statement.execute(
                            ownSettings + SESSION_SETTINGS.formatted(lease.toMillis() / 2, lease.toMillis() / 3, name));
                } catch (SQLException e) {
                    connection.close();
                    throw e;
                }
                opened.add(connection);
                return connection;
            }
        };
    }

    private DataSource checked(Properties settings) {
        // The server's detail quotes rows, and rows hold secrets.
        settings.setProperty("logServerErrorDetail", "false");
        // Of several hosts in the URL, find the one that is the primary now.
        settings.setProperty("targetServerType", "preferPrimary");
        settings.setProperty("hostRecheckSeconds", "1");
        var source = new DriverManagerDataSource(url, settings) {
            @Override
            public Connection getConnection() throws SQLException {
                return SessionChecks.open(() -> TruncatedReplies.failOn(super.getConnection()));
            }
        };
        source.setUsername(username);
        source.setPassword(password);
        return source;
    }

    private Duration socketTimeout() {
        return Collections.max(List.of(MIN_SOCKET_TIMEOUT, lease.multipliedBy(2).dividedBy(3)));
    }

    /** Unpooled connections without timeouts, for migrations and vacuuming. */
    public DataSource withoutTimeouts() {
        var settings = new Properties();
        settings.setProperty("tcpKeepAlive", "true");
        return checked(settings);
    }

    @Override
    public void close() {
        status.close();
        if (embedded != null) {
            embedded.close();
        }
    }
}
