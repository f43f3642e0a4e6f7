package dev.rouse.database.embedded;

/** The embedded database could not start. The message is for the user: it names the cause and the fix. */
public final class EmbeddedPostgresException extends RuntimeException {
    static final String USE_ANOTHER = "set SPRING_DATASOURCE_URL to a PostgreSQL of your own";

    EmbeddedPostgresException(String message) {
        super(message);
    }

    EmbeddedPostgresException(String message, Throwable cause) {
        super(message, cause);
    }
}
