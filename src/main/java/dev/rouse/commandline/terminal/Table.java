package dev.rouse.commandline.terminal;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Rows in aligned columns. Each cell is one line, so that a user's text cannot pass for a row. */
public final class Table {

    private static final int LONGEST_CELL = 100;

    private final List<List<String>> rows = new ArrayList<>();
    private final int longestCell;

    private Table(int longestCell) {
        this.longestCell = longestCell;
    }

    public static Table of(String... headings) {
        return new Table(LONGEST_CELL).add(headings);
    }

    /** Names beside their values, which are not cut. */
    public static Table ofFields() {
        return new Table(Integer.MAX_VALUE);
    }

    public Table add(String... cells) {
        rows.add(Stream.of(cells)
                .map(cell -> TerminalText.line(cell, longestCell))
                .toList());
        return this;
    }

    /** An empty value is left out. */
    public Table field(String name, String value) {
        return value.isEmpty() ? this : add(name, value);
    }

    @Override
    public String toString() {
        int[] widths = new int[rows.stream().mapToInt(List::size).max().orElse(0)];
        for (List<String> row : rows) {
            for (int column = 0; column < row.size(); column++) {
                widths[column] = Math.max(widths[column], row.get(column).length());
            }
        }
        var text = new StringBuilder();
        for (List<String> row : rows) {
            var line = new StringBuilder();
            for (int column = 0; column < row.size(); column++) {
                line.append(row.get(column))
                        .append(" ".repeat(widths[column] - row.get(column).length() + 2));
            }
            text.append(line.toString().stripTrailing()).append('\n');
        }
        return text.toString();
    }
}
