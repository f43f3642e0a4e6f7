package dev.rouse.database;

import dev.rouse.concurrent.WithoutBlocking;
import dev.rouse.problem.Problem;
import java.time.Instant;
import java.time.InstantSource;
import java.time.OffsetDateTime;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The database's time, kept at hand: nodes agree on due times whatever their own clocks say. */
@Component
public class DatabaseClock implements InstantSource {

    private static final Logger log = LoggerFactory.getLogger(DatabaseClock.class);
    private static final long JUMP_MICROS = 1_000_000;

    private final JdbcClient jdbc;
    private final InstantSource timeOfDay;
    // Both are counted from the monotonic clock.
    private volatile long offsetMicros;
    private volatile long timeOfDayOffsetMicros;

    @Autowired
    DatabaseClock(JdbcClient jdbc) {
        this(jdbc, InstantSource.system());
    }

    DatabaseClock(JdbcClient jdbc, InstantSource timeOfDay) {
        this.jdbc = jdbc;
        this.timeOfDay = timeOfDay;
        timeOfDayOffsetMicros = timeOfDayOffset(monotonicMicros());
        synchronize(jdbc);
    }

    @Override
    public Instant instant() {
        long now = monotonicMicros();
        if (hasJumped(now)) {
            WithoutBlocking.beforeWaiting();
            synchronizeAfterJump();
            now = monotonicMicros();
        }
        return Columns.instant(now + offsetMicros);
    }

    /** The reading was taken during the round trip, so the offset moves only if it falls outside that. */
    public final synchronized void synchronize(JdbcClient through) {
        long timeOfDayOffset = timeOfDayOffset(monotonicMicros());
        long before = monotonicMicros();
        long reading = Columns.micros(through.sql("select rouse_now()")
                .query(OffsetDateTime.class)
                .single()
                .toInstant());
        offsetMicros = Math.max(reading - monotonicMicros(), Math.min(offsetMicros, reading - before));
        timeOfDayOffsetMicros = timeOfDayOffset;
    }

    /** Either this machine's clock was set, or the machine slept. Only the database can tell which. */
    private synchronized void synchronizeAfterJump() {
        try {
            if (hasJumped(monotonicMicros())) {
                synchronize(jdbc);
            }
        } catch (DataAccessException | Problem away) {
            log.debug("The clock is left to the next renewal of the lease", away);
            timeOfDayOffsetMicros = timeOfDayOffset(monotonicMicros());
        }
    }

    private boolean hasJumped(long now) {
        return Math.abs(timeOfDayOffset(now) - timeOfDayOffsetMicros) > JUMP_MICROS;
    }

    private long timeOfDayOffset(long monotonicNow) {
        return timeOfDay.millis() * 1_000 - monotonicNow;
    }

    private static long monotonicMicros() {
        return System.nanoTime() / 1_000;
    }
}
