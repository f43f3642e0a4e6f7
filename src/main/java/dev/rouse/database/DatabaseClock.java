package dev.rouse.database;

import java.time.Instant;
import java.time.InstantSource;
import java.time.OffsetDateTime;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The database's time, kept at hand: nodes agree on due times whatever their own clocks say. */
@Component
public class DatabaseClock implements InstantSource {

    private volatile long offsetMicros;

    DatabaseClock(JdbcClient jdbc) {
        synchronize(jdbc);
    }

    @Override
    public Instant instant() {
        return Columns.instant(localMicros() + offsetMicros);
    }

    /** The reading was taken during the round trip, so the offset moves only if it falls outside that. */
    public final synchronized void synchronize(JdbcClient jdbc) {
        long before = localMicros();
        long reading = Columns.micros(jdbc.sql("select rouse_now()")
                .query(OffsetDateTime.class)
                .single()
                .toInstant());
        offsetMicros = Math.max(reading - localMicros(), Math.min(offsetMicros, reading - before));
    }

    private static long localMicros() {
        return Columns.micros(Instant.now());
    }
}
