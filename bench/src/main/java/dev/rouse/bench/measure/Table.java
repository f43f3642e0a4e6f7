package dev.rouse.bench.measure;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Results as an aligned Markdown table. */
public final class Table {
    private final List<List<String>> rows = new ArrayList<>();

    public Table(Object... headings) {
        add(headings);
    }

    /** Numbers are rounded to about three digits. */
    public void add(Object... cells) {
        rows.add(Stream.of(cells)
                .map(cell -> cell instanceof Number number ? format(number) : cell.toString())
                .toList());
    }

    public static String format(Number number) {
        double value = number.doubleValue();
        int decimals = !(number instanceof Double) || value >= 100 ? 0 : value >= 10 ? 1 : 2;
        return ("%,." + decimals + "f").formatted(value);
    }

    public static double megabytes(long bytes) {
        return bytes / 1e6;
    }

    public void print() {
        List<String> rule = IntStream.range(0, rows.get(0).size())
                .mapToObj(column -> "-".repeat(width(column)))
                .toList();
        var lines = new ArrayList<>(rows);
        lines.add(1, rule);
        System.out.println(lines.stream().map(this::line).collect(Collectors.joining("\n", "\n", "\n")));
    }

    private String line(List<String> cells) {
        return IntStream.range(0, cells.size())
                .mapToObj(column -> ((column == 0 ? "%-" : "%") + width(column) + "s").formatted(cells.get(column)))
                .collect(Collectors.joining(" | ", "| ", " |"));
    }

    private int width(int column) {
        return Collections.max(
                rows.stream().map(row -> row.get(column).length()).toList());
    }
}
