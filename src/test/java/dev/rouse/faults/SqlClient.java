package dev.rouse.faults;

import dev.rouse.problem.DatabaseErrors;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Queue;

/** Sends with rouse_send, as an application would that shares a fleet's database. */
final class SqlClient {

    private static final Duration BEFORE_REPEATING = Duration.ofMillis(50);

    private SqlClient() {}

    /** Repeats the transaction until its end is confirmed, which the triggers' source ids make safe. */
    static void send(Fleet fleet, List<String> triggers, boolean commit, Queue<String> oddAnswers)
            throws InterruptedException {
        while (true) {
            try (Connection connection = fleet.database.primary().connect();
                    var call = connection.prepareStatement("select rouse_send(?::json)")) {
                connection.setAutoCommit(false);
                for (String trigger : triggers) {
                    call.setString(1, trigger);
                    call.execute();
                }
                if (commit) {
                    connection.commit();
                } else {
                    connection.rollback();
                }
                return;
            } catch (SQLException e) {
                if (!DatabaseErrors.isTransient(e)) {
                    oddAnswers.add("rouse_send: " + e.getMessage());
                }
            }
            Thread.sleep(BEFORE_REPEATING.toMillis());
        }
    }
}
