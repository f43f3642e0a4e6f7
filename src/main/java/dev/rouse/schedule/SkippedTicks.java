package dev.rouse.schedule;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.rouse.delivery.Message;
import dev.rouse.delivery.Priority;
import dev.rouse.delivery.queue.Events;
import dev.rouse.json.RawJson;
import dev.rouse.source.SendError;
import dev.rouse.source.SourceSender;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Records the ticks that did not run, within the transaction that moves their schedule past them. */
@Component
class SkippedTicks {

    enum Reason {
        MISSED,
        OVERLAP,
        PAUSED,
        CHANGED,
        FAILED
    }

    @JsonInclude(JsonInclude.Include.NON_NULL)
    private record Detail(
            String schedule,
            Reason reason,
            @JsonUnwrapped Timing.Ticks ticks,
            @JsonUnwrapped @Nullable SendError error) {}

    private final Events events;
    private final SourceSender sender;

    SkippedTicks(Events events, SourceSender sender) {
        this.events = events;
        this.sender = sender;
    }

    void record(Schedule schedule, Reason reason, Timing.Ticks ticks) {
        add(schedule, new Detail(schedule.name(), reason, ticks, null));
    }

    /** Of ticks that fail alike, one after another, only the first brings a notice. */
    void recordFailure(Schedule schedule, Instant tick, SendError error) {
        var detail = new Detail(schedule.name(), Reason.FAILED, Timing.Ticks.one(tick), error);
        add(schedule, detail);
        SendError before = schedule.lastError();
        if (before == null || !before.errorCode().equals(error.errorCode())) {
            String subject = "Schedule %s could not send".formatted(schedule.name());
            String content = "%s its tick of %s: %s".formatted(subject, tick, error.error());
            sender.notify(
                    sender.ownerOf(schedule.spec().from()),
                    new Message("schedule_failed", Priority.HIGH, null, subject, content, RawJson.of(detail)),
                    null);
        }
    }

    private void add(Schedule schedule, Detail detail) {
        events.add("schedule_skipped", sender.ownerOf(schedule.spec().from()).id(), null, detail);
    }
}
