package dev.rouse.schedule;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.rouse.source.SendError;
import dev.rouse.source.Sent;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A schedule as the API shows it. */
public record ScheduleView(
        String name,
        @JsonUnwrapped ScheduleSpec spec,
        boolean declared,
        boolean paused,
        List<Instant> next,
        @Nullable Run last,
        @Nullable SendError lastError) {

    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Run(
            Instant tick,
            Instant startedAt,
            @Nullable UUID triggerId,
            @Nullable UUID workflowId) {

        static Run of(Instant tick, Instant now, Sent sent) {
            return new Run(tick, now.truncatedTo(ChronoUnit.MILLIS), sent.triggerId(), sent.workflowId());
        }
    }
}
