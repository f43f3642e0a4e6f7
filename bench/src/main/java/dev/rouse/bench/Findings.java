package dev.rouse.bench;

/** The results of the width, which come in many units. */
final class Findings {
    private final Table table = new Table("case", "result", "unit", "compared");

    void add(String name, double value, String unit) {
        table.add(name, value, unit, "");
    }

    void add(String name, double value, String unit, double ratio, String reference) {
        table.add(name, value, unit, Table.format(ratio) + "x " + reference);
    }

    void print() {
        table.print();
    }
}
