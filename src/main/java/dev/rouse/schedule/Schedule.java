package dev.rouse.schedule;

import dev.rouse.database.Rows;
import dev.rouse.json.Json;
import dev.rouse.source.SendError;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A schedule's row.
 *
 * @param nextAt the earliest tick that has neither run nor been recorded as skipped
 * @param lastError why the latest tick could not be sent, until one can
 */
record Schedule(
        String name,
        ScheduleSpec spec,
        boolean paused,
        Instant nextAt,
        ScheduleView.@Nullable Run last,
        @Nullable SendError lastError) {

    static Schedule read(ResultSet row, ScheduleSpec spec) throws SQLException {
        return new Schedule(
                row.getString("name"),
                spec,
                row.getBoolean("paused"),
                Rows.time(row, "next_at"),
                Json.readIfPresent(row.getString("last_run"), ScheduleView.Run.class),
                Json.readIfPresent(row.getString("last_error"), SendError.class));
    }

    Schedule withNext(Instant tick) {
        return new Schedule(name, spec, paused, tick, last, lastError);
    }

    Schedule withPaused(boolean isPaused) {
        return new Schedule(name, spec, isPaused, nextAt, last, lastError);
    }

    Schedule withRun(ScheduleView.Run run) {
        return new Schedule(name, spec, paused, nextAt, run, null);
    }

    Schedule withError(SendError error) {
        return new Schedule(name, spec, paused, nextAt, last, error);
    }
}
