package dev.rouse.schedule;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.rouse.json.Checks;
import dev.rouse.problem.Problem;
import dev.rouse.problem.Texts;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** When a schedule ticks. */
sealed interface Timing permits Cron, Timing.Interval {

    /** Ticks that follow one another. */
    record Ticks(Instant first, Instant last, long count) {

        static Ticks one(Instant tick) {
            return new Ticks(tick, tick, 1);
        }
    }

    /** The ticks that are due: the latest, and those before it if there are any. */
    record Due(@Nullable Ticks earlier, Instant latest) {

        Ticks all() {
            return earlier == null ? Ticks.one(latest) : new Ticks(earlier.first(), latest, earlier.count() + 1);
        }
    }

    record Interval(Duration every) implements Timing {

        @Override
        public Instant after(Instant time) {
            return time.plus(every);
        }

        @Override
        public Due due(Instant first, Instant now) {
            long earlier = Duration.between(first, now).toMillis() / every.toMillis();
            Instant latest = first.plus(every.multipliedBy(earlier));
            return new Due(earlier == 0 ? null : new Ticks(first, latest.minus(every), earlier), latest);
        }
    }

    static Timing of(@Nullable String cron, @Nullable Duration every, @Nullable String zone) {
        if ((cron == null) == (every == null)) {
            throw Problem.invalid("needs exactly one of cron and every");
        }
        ZoneId zoneId = zoneNamed(zone);
        if (every == null) {
            Checks.length("cron", cron, 1_000);
            return new Cron(requireNonNull(cron), zoneId);
        }
        if (every.compareTo(Duration.ofSeconds(1)) < 0) {
            throw Problem.invalid("every", "must be at least 1s");
        }
        Checks.atMost("every", every, Checks.YEAR);
        return new Interval(every);
    }

    static ZoneId zoneNamed(@Nullable String name) {
        try {
            return ZoneId.of(requireNonNullElse(name, "UTC").strip());
        } catch (DateTimeException e) {
            throw Problem.invalid(
                    "zone",
                    Texts.quote(requireNonNull(name)) + " is not a time zone such as \"Europe/Berlin\" or \"UTC\"");
        }
    }

    /** The first tick after this time. An interval counts from it. */
    Instant after(Instant time);

    /** @param first a tick that is not after {@code now} */
    default Due due(Instant first, Instant now) {
        var due = new Due(null, first);
        for (Instant next = after(first); !next.isAfter(now); next = after(next)) {
            due = new Due(due.all(), next);
        }
        return due;
    }

    default List<Instant> from(Instant first, int count) {
        return Stream.iterate(first, this::after).limit(count).toList();
    }
}
