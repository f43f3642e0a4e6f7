package dev.rouse.bench.measure;

/** The results of the width, which come in many units. */
public final class Findings {
    private final Table table = new Table("case", "result", "unit", "compared");

    public void add(String name, double value, String unit) {
        table.add(name, value, unit, "");
    }

    public void add(String name, double value, String unit, double ratio, String reference) {
        table.add(name, value, unit, Table.format(ratio) + "x " + reference);
    }

    public void print() {
        table.print();
    }
}
