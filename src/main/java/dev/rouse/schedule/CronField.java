package dev.rouse.schedule;

import dev.rouse.json.EnumNames;
import dev.rouse.problem.Problem;
import dev.rouse.problem.Texts;
import java.util.BitSet;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One of the five fields of a crontab line. */
enum CronField {
    MINUTE(0, 59, ""),
    HOUR(0, 23, ""),
    DAY_OF_MONTH(1, 31, ""),
    MONTH(1, 12, "jan feb mar apr may jun jul aug sep oct nov dec"),
    /** Both 0 and 7 are Sunday. */
    DAY_OF_WEEK(0, 7, "sun mon tue wed thu fri sat");

    private static final Pattern RANGE = Pattern.compile("(?:\\*|(\\w++)(?:-(\\w++))?)(?:/(\\d{1,4}))?");
    private static final Pattern NUMBER = Pattern.compile("\\d{1,4}");

    private final int lowest;
    private final int highest;
    private final String names;

    CronField(int lowest, int highest, String names) {
        this.lowest = lowest;
        this.highest = highest;
        this.names = names;
    }

    /** The values that a list of ranges in lower case stands for. */
    BitSet parse(String list) {
        var values = new BitSet();
        for (String range : list.split(",", -1)) {
            Matcher parts = RANGE.matcher(range);
            if (!parts.matches()) {
                throw mistake(range, "is not *, a value, a range such as 1-5, or a step such as */15");
            }
            int first = parts.group(1) == null ? lowest : value(parts.group(1));
            int last = parts.group(1) == null ? highest : parts.group(2) == null ? first : value(parts.group(2));
            if (this == DAY_OF_WEEK && last == 0 && first > 0) {
                last = 7;
            }
            int step = parts.group(3) == null ? 1 : Integer.parseInt(parts.group(3));
            if (parts.group(3) != null && parts.group(1) != null && parts.group(2) == null) {
                throw mistake(range, "needs a range before its step, as in %d-%d/%d".formatted(first, highest, step));
            }
            if (step == 0 || last < first) {
                throw mistake(range, step == 0 ? "has a step of 0" : "runs backwards; write two ranges with a comma");
            }
            for (int value = first; value <= last; value += step) {
                values.set(this == DAY_OF_WEEK ? value % 7 : value);
            }
        }
        return values;
    }

    private int value(String text) {
        int value = NUMBER.matcher(text).matches()
                ? Integer.parseInt(text)
                : lowest + List.of(names.split(" ", -1)).indexOf(text);
        if (value < lowest || value > highest) {
            throw mistake(
                    text,
                    "is not from %d to %d".formatted(lowest, highest)
                            + (names.isEmpty() ? "" : ", or one of " + names));
        }
        return value;
    }

    private Problem mistake(String text, String reason) {
        return Problem.invalid(
                "cron", "the %s %s %s".formatted(EnumNames.of(this).replace('_', ' '), Texts.quote(text), reason));
    }
}
