package dev.rouse.problem;

import java.sql.SQLException;
import java.sql.SQLTransientException;
import java.util.List;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.http.HttpStatus;
import org.springframework.transaction.TransactionSystemException;

/** Tells transient database errors, which a retry may get past, from permanent ones. */
public final class DatabaseErrors {

    // SQLSTATE classes for connection, rollback, resources and operator action; then
    // lock timeout, idle transaction, read-only server.
    private static final List<String> TRANSIENT_STATES = List.of("08", "40", "53", "57", "55P03", "25P03", "25006");

    private DatabaseErrors() {}

    public static boolean isTransient(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            // A failed rollback means a lost connection, whatever its own error says.
            if (cause instanceof SQLTransientException || cause instanceof TransactionSystemException) {
                return true;
            }
            // The pool reports a closed connection without a state.
            if (cause instanceof SQLException sql
                    && (sql.getSQLState() == null
                            || TRANSIENT_STATES.stream().anyMatch(sql.getSQLState()::startsWith))) {
                return true;
            }
        }
        return false;
    }

    /** Also true where the pool of requests had no connection to spare, which it says with a 503. */
    public static boolean isTransientOrBusy(Throwable failure) {
        return isTransient(failure)
                || (NestedExceptionUtils.getMostSpecificCause(failure) instanceof Problem problem
                        && problem.status() == HttpStatus.SERVICE_UNAVAILABLE);
    }

    public static boolean isDeadlock(Throwable failure) {
        return NestedExceptionUtils.getMostSpecificCause(failure) instanceof SQLException sql
                && "40P01".equals(sql.getSQLState());
    }

    public static String describe(Throwable failure) {
        return NestedExceptionUtils.getMostSpecificCause(failure).toString();
    }
}
