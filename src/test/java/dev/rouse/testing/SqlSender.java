package dev.rouse.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.contentOf;

import java.io.File;
import java.sql.Connection;
import java.sql.SQLException;

/** An application's connection, in a transaction, to a database whose Rouse is in the schema rouse_data. */
public record SqlSender(Connection connection) implements AutoCloseable {

    public SqlSender(TestDatabase database) throws SQLException {
        this(database.connect());
        connection.setAutoCommit(false);
    }

    /** The database as a new role sees it that has no rights. */
    public static TestDatabase newRole(TestDatabase database) {
        String role = Scratch.name("application").replace('-', '_');
        database.jdbc().sql("create role " + role + " login password 'secret'").update();
        return new TestDatabase(database.url(), role, "secret");
    }

    /** The same, after the grants of the manual. */
    public static TestDatabase withDocumentedGrants(TestDatabase database) {
        TestDatabase role = newRole(database);
        contentOf(new File("docs/sql.md"), UTF_8)
                .lines()
                .filter(line -> line.startsWith("grant "))
                .forEach(grant -> database.jdbc()
                        .sql(grant.replace("to shop", "to " + role.username()))
                        .update());
        return role;
    }

    /** Returns the trigger's id. */
    public String send(String body) throws SQLException {
        try (var call = connection.prepareStatement("select rouse_data.rouse_send(?::json)")) {
            call.setString(1, body);
            try (var row = call.executeQuery()) {
                row.next();
                return row.getString(1);
            }
        }
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
