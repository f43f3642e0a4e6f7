package dev.rouse.schedule;

import dev.rouse.problem.Problem;
import dev.rouse.problem.Texts;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.BitSet;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * A crontab line in a zone, with the meaning that Vixie cron and cronie give it. Spring's CronExpression has another: it
 * needs both day fields to match, counts a weekday's step from Monday, and drops a time that a clock change skips.
 */
final class Cron implements Timing {

    private static final Map<String, String> NICKNAMES = Map.of(
            "@yearly", "0 0 1 1 *",
            "@annually", "0 0 1 1 *",
            "@monthly", "0 0 1 * *",
            "@weekly", "0 0 * * 0",
            "@daily", "0 0 * * *",
            "@midnight", "0 0 * * *",
            "@hourly", "0 * * * *");

    /** The longest wait is that for a 29 February on one weekday, which is 40 years. */
    private static final int YEARS_SEARCHED = 41;

    private static final Pattern SPACE = Pattern.compile("\\h+");

    private final BitSet minutes;
    private final BitSet hours;
    private final BitSet daysOfMonth;
    private final BitSet months;
    private final BitSet daysOfWeek;
    private final boolean eitherDayIsEnough;
    private final boolean isFixedTime;
    private final ZoneRules zone;

    Cron(String line, ZoneId zone) {
        String text = line.strip().toLowerCase(Locale.ROOT);
        String[] fields = SPACE.split(NICKNAMES.getOrDefault(text, text), -1);
        if (fields.length != 5) {
            throw Problem.invalid(
                    "cron",
                    Texts.quote(line) + " must be five fields (minute, hour, day of month, month, day of week), or"
                            + " @hourly, @daily, @weekly, @monthly or @yearly. For seconds, use every");
        }
        minutes = CronField.MINUTE.parse(fields[0]);
        hours = CronField.HOUR.parse(fields[1]);
        daysOfMonth = CronField.DAY_OF_MONTH.parse(fields[2]);
        months = CronField.MONTH.parse(fields[3]);
        daysOfWeek = CronField.DAY_OF_WEEK.parse(fields[4]);
        // Cron looks only at a field's first character for these two, so a star with a step counts as a star.
        eitherDayIsEnough = !fields[2].startsWith("*") && !fields[4].startsWith("*");
        isFixedTime = !fields[0].startsWith("*") && !fields[1].startsWith("*");
        this.zone = zone.getRules();
    }

    /** Goes through the stretches between clock changes, in each of which local time and real time run alike. */
    @Override
    public Instant after(Instant time) {
        Instant from = time.plusNanos(1);
        Instant end = from.plus(Duration.ofDays(366L * YEARS_SEARCHED));
        while (from.isBefore(end)) {
            ZoneOffset offset = zone.getOffset(from);
            LocalDateTime local = firstFrom(LocalDateTime.ofInstant(from, offset));
            Instant tick = local.toInstant(offset);
            ZoneOffsetTransition change = zone.nextTransition(from);
            if (change != null && !tick.isBefore(change.getInstant())) {
                if (isFixedTime && change.isGap() && local.isBefore(change.getDateTimeAfter())) {
                    return change.getInstant();
                }
                from = change.getInstant();
            } else if (isFixedTime && zone.getValidOffsets(local).indexOf(offset) == 1) {
                // The second time that the clock shows this.
                from = tick.plusNanos(1);
            } else {
                return tick;
            }
        }
        throw never();
    }

    private LocalDateTime firstFrom(LocalDateTime from) {
        LocalDateTime start = from.minusNanos(1).truncatedTo(ChronoUnit.MINUTES).plusMinutes(1);
        int hour = start.getHour();
        int minute = start.getMinute();
        for (LocalDate day = start.toLocalDate();
                day.getYear() <= start.getYear() + YEARS_SEARCHED;
                day = day.plusDays(1)) {
            if (matches(day)) {
                if (hours.get(hour) && minutes.nextSetBit(minute) >= 0) {
                    return day.atTime(hour, minutes.nextSetBit(minute));
                }
                if (hours.nextSetBit(hour + 1) >= 0) {
                    return day.atTime(hours.nextSetBit(hour + 1), minutes.nextSetBit(0));
                }
            }
            hour = 0;
            minute = 0;
        }
        throw never();
    }

    private boolean matches(LocalDate day) {
        boolean ofMonth = daysOfMonth.get(day.getDayOfMonth());
        boolean ofWeek = daysOfWeek.get(day.getDayOfWeek().getValue() % 7);
        return months.get(day.getMonthValue()) && (eitherDayIsEnough ? ofMonth || ofWeek : ofMonth && ofWeek);
    }

    private static Problem never() {
        return Problem.invalid("cron", "names a time that never comes");
    }
}
