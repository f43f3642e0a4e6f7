package dev.rouse.bench;

import dev.rouse.bench.Workload.Figure;
import dev.rouse.bench.load.Load;
import dev.rouse.bench.rig.Service;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** Puts one or two services through the same workloads. Each is warmed once, and idles while the other is measured. */
record Comparison(Options options, Meter meter) {
    private record Side(String name, Service service, List<Figure> figures) {
        List<Double> sorted(Figure like) {
            return figures.stream()
                    .filter(figure -> figure.name().equals(like.name()))
                    .map(Figure::value)
                    .sorted()
                    .toList();
        }

        double median(Figure like) {
            List<Double> values = sorted(like);
            return (values.get((values.size() - 1) / 2) + values.get(values.size() / 2)) / 2;
        }

        String medianAndRange(Figure like) {
            List<Double> values = sorted(like);
            String range = " (%s to %s)".formatted(Table.format(values.get(0)), Table.format(Collections.max(values)));
            return Table.format(median(like)) + (values.size() > 1 ? range : "");
        }
    }

    void run(Map<String, Service> services, List<Workload> workloads) throws IOException {
        var sides = new ArrayList<Side>();
        for (var service : services.entrySet()) {
            sides.add(warm(service.getKey(), service.getValue(), workloads));
        }
        var turns = new ArrayList<>(sides);
        for (int run = 1; run <= options.runs(); run++) {
            for (Workload workload : workloads) {
                for (Side side : turns) {
                    String label = "run %d %s %s".formatted(run, workload.option(), side.name());
                    side.figures().addAll(workload.measure(meter, label, side.service()));
                }
            }
            Collections.reverse(turns);
        }
        print(sides);
    }

    private Side warm(String name, Service service, List<Workload> workloads) throws IOException {
        System.out.println("Warming " + name);
        meter.warmUp(
                service,
                workloads.stream()
                        .map(Workload::warmedBy)
                        .distinct()
                        .map(Workload::load)
                        .toArray(Load[]::new));
        return new Side(name, service, new ArrayList<>());
    }

    private void print(List<Side> sides) {
        Side first = sides.get(0);
        Side last = sides.get(sides.size() - 1);
        String heading = "median of " + options.runs();
        boolean both = sides.size() > 1;
        Table table =
                both ? new Table(heading, first.name(), last.name(), "times better") : new Table(heading, first.name());
        for (Figure figure : first.figures().subList(0, first.figures().size() / options.runs())) {
            if (both) {
                double ratio = first.median(figure) / last.median(figure);
                String lead = Table.format(figure.higherIsBetter() ? ratio : 1 / ratio) + "x";
                table.add(figure.name(), first.medianAndRange(figure), last.medianAndRange(figure), lead);
            } else {
                table.add(figure.name(), first.medianAndRange(figure));
            }
        }
        table.print();
        System.out.println("No delivery was lost or repeated.");
    }
}
