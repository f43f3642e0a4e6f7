package dev.rouse.database;

import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.sql.Connection;
import java.sql.SQLException;
import org.postgresql.core.BaseConnection;
import org.springframework.beans.DirectFieldAccessor;

/**
 * Makes a reply that breaks off inside a row fail, where the driver would spin for ever. A pooler that loses its server
 * sends an error message at that very place. The driver takes it for a huge field's length, tries to skip that field,
 * and never notices that the stream has ended. No timeout stops it. This is needed until a release of the driver has
 * https://github.com/pgjdbc/pgjdbc/pull/4358.
 */
final class TruncatedReplies {

    // A socket factory would not do: it works below TLS, which reports the end without asking the socket.
    private static final String DRIVERS_INPUT = "pgStream.pgInput.wrapped";

    private TruncatedReplies() {}

    static Connection failOn(Connection connection) throws SQLException {
        var driver =
                new DirectFieldAccessor(connection.unwrap(BaseConnection.class).getQueryExecutor());
        driver.setPropertyValue(
                DRIVERS_INPUT, new FilterInputStream((InputStream) driver.getPropertyValue(DRIVERS_INPUT)) {
                    @Override
                    public long skip(long bytes) throws IOException {
                        long skipped = super.skip(bytes);
                        if (skipped == 0 && bytes > 0) {
                            throw new EOFException("The database's reply broke off");
                        }
                        return skipped;
                    }
                });
        return connection;
    }
}
