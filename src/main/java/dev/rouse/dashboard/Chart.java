package dev.rouse.dashboard;

import dev.rouse.dashboard.page.Formats;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Outcomes as stacked bars, in a box of {@link #HEIGHT} with {@link #PITCH} for each step. */
public record Chart(Period period, List<OutcomeCounts.Count> counts) {

    public static final int HEIGHT = 200;
    public static final int PITCH = 10;

    // One failure among thousands of successes must still show.
    private static final int LEAST_HEIGHT = 3;

    public record Block(String outcome, int y, int height) {}

    public OutcomeCounts.Count total() {
        return counts.stream().reduce(OutcomeCounts.Count::plus).orElseThrow();
    }

    public boolean isEmpty() {
        return total().total() == 0;
    }

    /** The count at the top of the box: a round, even number with some room above the tallest bar. */
    public long top() {
        long tallest =
                counts.stream().mapToLong(OutcomeCounts.Count::total).max().orElse(0);
        long needed = Math.max(2, tallest + tallest / 20 + 1);
        long unit = 2;
        while (needed > unit * 20) {
            unit *= 10;
        }
        return (needed + unit - 1) / unit * unit;
    }

    /** Failures lie on the axis, where they are easiest to compare. */
    public List<Block> stack(OutcomeCounts.Count count) {
        long top = top();
        List<Block> blocks = new ArrayList<>();
        int y = HEIGHT;
        for (var part : List.of(
                Map.entry("failed", count.failed()),
                Map.entry("retried", count.retried()),
                Map.entry("delivered", count.delivered()))) {
            if (part.getValue() > 0) {
                int height = (int) Math.max(LEAST_HEIGHT, part.getValue() * HEIGHT / top);
                y -= height;
                blocks.add(new Block(part.getKey(), y, height));
            }
        }
        return blocks;
    }

    public static String describe(OutcomeCounts.Count count) {
        return "%s delivered, %s retried and %s failed from %s"
                .formatted(
                        Formats.number(count.delivered()),
                        Formats.number(count.retried()),
                        Formats.number(count.failed()),
                        Formats.time(count.start()));
    }
}
