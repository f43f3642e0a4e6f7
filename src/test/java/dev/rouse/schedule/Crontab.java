package dev.rouse.schedule;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A random crontab line, and a model of the cron daemon that wakes each minute and looks at the clock on the wall. */
record Crontab(List<Field> fields, ZoneId zone) {

    record Field(String text, Set<Integer> values) {

        boolean isStar() {
            return text.startsWith("*");
        }
    }

    /** With changes of an hour, of half an hour, at midnight, and none. */
    static final List<ZoneId> ZONES = Stream.of(
                    "UTC",
                    "Europe/Berlin",
                    "America/New_York",
                    "Australia/Lord_Howe",
                    "America/Santiago",
                    "America/Havana",
                    "Pacific/Chatham",
                    "Asia/Kathmandu")
            .map(ZoneId::of)
            .toList();

    /** Its hours are mostly those in which clocks change. */
    static Crontab random(Random random, ZoneId zone) {
        return new Crontab(
                List.of(
                        field(random, 0, 59, 59, 0.3),
                        field(random, 0, 23, random.nextInt(4) == 0 ? 23 : 3, 0.3),
                        field(random, 1, 31, 28, 0.7),
                        field(random, 1, 12, 12, 0.95),
                        field(random, 0, 7, 7, 0.7)),
                zone);
    }

    String line() {
        return fields.stream().map(Field::text).collect(Collectors.joining(" "));
    }

    /** Those after the first time, up to and including the second. */
    List<Instant> ticks(Instant after, Instant until) {
        boolean isFixed = !fields.get(0).isStar() && !fields.get(1).isStar();
        List<Instant> ticks = new ArrayList<>();
        Instant start = after.truncatedTo(ChronoUnit.MINUTES).minus(Duration.ofHours(3));
        LocalDateTime reached = LocalDateTime.ofInstant(start, zone);
        for (Instant minute = start; !minute.isAfter(until); minute = minute.plusSeconds(60)) {
            LocalDateTime wall = LocalDateTime.ofInstant(minute, zone);
            boolean fires = !isFixed && matches(wall);
            // A fixed time is due when the wall clock first reaches or passes it.
            while (reached.isBefore(wall)) {
                reached = reached.plusMinutes(1);
                fires |= isFixed && matches(reached);
            }
            if (fires && minute.isAfter(after)) {
                ticks.add(minute);
            }
        }
        return ticks;
    }

    private boolean matches(LocalDateTime wall) {
        int weekday = wall.getDayOfWeek().getValue();
        boolean ofMonth = has(2, wall.getDayOfMonth());
        boolean ofWeek = has(4, weekday) || has(4, weekday % 7);
        boolean needsBoth = fields.get(2).isStar() || fields.get(4).isStar();
        boolean isDay = needsBoth ? ofMonth && ofWeek : ofMonth || ofWeek;
        return isDay && has(0, wall.getMinute()) && has(1, wall.getHour()) && has(3, wall.getMonthValue());
    }

    private boolean has(int field, int value) {
        return fields.get(field).values().contains(value);
    }

    private static Field field(Random random, int lowest, int highest, int highestChosen, double stars) {
        if (random.nextDouble() < stars) {
            int step = random.nextInt(3) == 0 ? 2 + random.nextInt(Math.max(1, highest / 3)) : 1;
            return new Field(step == 1 ? "*" : "*/" + step, values(lowest, highest, step));
        }
        List<String> ranges = new ArrayList<>();
        Set<Integer> values = new HashSet<>();
        for (int count = 1 + random.nextInt(2); count > 0; count--) {
            int first = random.nextInt(lowest, highestChosen + 1);
            int last = random.nextBoolean() ? first : random.nextInt(first, highestChosen + 1);
            int step = 1 + random.nextInt(Math.max(1, highest / 3));
            ranges.add(first == last ? "" + first : first + "-" + last + "/" + step);
            values.addAll(values(first, last, step));
        }
        return new Field(String.join(",", ranges), values);
    }

    private static Set<Integer> values(int first, int last, int step) {
        return IntStream.iterate(first, value -> value <= last, value -> value + step)
                .boxed()
                .collect(Collectors.toSet());
    }
}
