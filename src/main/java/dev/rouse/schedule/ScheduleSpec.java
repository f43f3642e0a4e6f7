package dev.rouse.schedule;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.rouse.json.Checks;
import dev.rouse.json.RawJson;
import dev.rouse.source.SendTemplate;
import dev.rouse.source.SourceSpec;
import dev.rouse.trigger.SendRequest;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A schedule as the admin states it, with the defaults filled in. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record ScheduleSpec(
        @Nullable String cron,
        @Nullable Duration every,
        @Nullable String zone,
        @Nullable Overlap overlap,
        @Nullable Duration catchUp,
        @Nullable String from,
        @Nullable RawJson trigger,
        @Nullable RawJson workflow)
        implements SourceSpec {

    /** What a tick does while the last run is open. */
    public enum Overlap {
        SKIP,
        ALLOW
    }

    public ScheduleSpec {
        Checks.atMost("catch_up", catchUp, Checks.YEAR);
        zone = requireNonNullElse(zone, "UTC");
        overlap = requireNonNullElse(overlap, Overlap.SKIP);
        catchUp = requireNonNullElse(catchUp, Checks.DAY);
        from = SourceSpec.orAdmin(from);
    }

    Timing timing() {
        return Timing.of(cron, every, zone);
    }

    SendTemplate template() {
        return new SendTemplate(this, TickReferences.ROOTS);
    }

    boolean ticksLike(ScheduleSpec other) {
        return every == null
                ? Objects.equals(cron, other.cron) && Objects.equals(zone, other.zone)
                : every.equals(other.every);
    }

    /** @param kind keeps a run by hand apart from a tick of the same moment */
    SendRequest requestFor(String name, String kind, Instant tick) {
        return template()
                .fill(
                        TickReferences.valuesOf(tick, Timing.zoneNamed(zone)),
                        String.join(":", kind, name, tick.toString()));
    }
}
