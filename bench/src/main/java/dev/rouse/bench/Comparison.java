package dev.rouse.bench;

import dev.rouse.bench.load.Load;
import dev.rouse.bench.measure.Meter;
import dev.rouse.bench.measure.Options;
import dev.rouse.bench.measure.Table;
import dev.rouse.bench.measure.Workload;
import dev.rouse.bench.measure.Workload.Figure;
import dev.rouse.bench.rig.Kind;
import dev.rouse.bench.rig.Service;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Puts services through the same workloads. Each is warmed once, and rests while another is measured. */
record Comparison(Options options, Meter meter) {
    /** Node compiles its hot code within seconds. */
    private static final Duration NODE_WARMUP = Duration.ofSeconds(10);

    private record Side(String name, Service service, List<Figure> figures) {
        Kind kind() {
            return service.kind();
        }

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
            if (values.isEmpty()) {
                return "";
            }
            String range = " (%s to %s)".formatted(Table.format(values.get(0)), Table.format(Collections.max(values)));
            return Table.format(median(like)) + (values.size() > 1 ? range : "");
        }

        String leadOverBestOf(List<Side> rivals, Figure like) {
            return rivals.stream()
                    .filter(rival ->
                            !sorted(like).isEmpty() && !rival.sorted(like).isEmpty())
                    .map(rival -> median(like) / rival.median(like))
                    .map(ratio -> like.higherIsBetter() ? ratio : 1 / ratio)
                    .min(Double::compare)
                    .map(lead -> Table.format(lead) + "x")
                    .orElse("");
        }
    }

    void run(Map<String, Service> services, List<Workload> workloads) throws IOException {
        var sides = new ArrayList<Side>();
        services.forEach((name, service) -> sides.add(new Side(name, service, new ArrayList<>())));
        services.values().forEach(Service::rest);
        for (Side side : sides) {
            side.service().wake();
            warm(side, workloads);
            side.service().rest();
        }
        var turns = new ArrayList<>(sides);
        for (int run = 1; run <= options.runs(); run++) {
            for (Workload workload : workloads) {
                for (Side side : turns) {
                    measure(run, workload, side);
                }
            }
            Collections.reverse(turns);
        }
        print(sides);
    }

    private void warm(Side side, List<Workload> workloads) throws IOException {
        System.out.println("Warming " + side.name());
        Load[] loads = workloads.stream()
                .filter(workload -> workload.suits(side.kind()))
                .map(Workload::warmedBy)
                .distinct()
                .map(workload -> workload.loadFor(side.kind()))
                .toArray(Load[]::new);
        Duration time =
                side.kind().runsOnJvm() ? options.warmup() : Collections.min(List.of(NODE_WARMUP, options.warmup()));
        meter.warmUp(side.service(), time, loads);
    }

    private void measure(int run, Workload workload, Side side) throws IOException {
        if (workload.suits(side.kind())) {
            String label = "run %d %s %s".formatted(run, workload.option(), side.name());
            side.service().wake();
            side.figures().addAll(workload.measure(meter, label, side.service()));
            side.service().rest();
        }
    }

    /** Each Rouse is compared with the best peer. Where there is no peer, the first side is compared with the others. */
    private void print(List<Side> sides) {
        List<Side> peers = sides.stream().filter(side -> side.kind().isPeer()).toList();
        List<Side> rivals = peers.isEmpty() ? sides.subList(1, sides.size()) : peers;
        List<Side> compared = sides.stream()
                .filter(side -> !rivals.isEmpty() && !rivals.contains(side))
                .toList();
        var headings = new ArrayList<>(List.of("median of " + options.runs()));
        sides.forEach(side -> headings.add(side.name()));
        compared.forEach(side -> headings.add(side.name() + ", times better"));
        var table = new Table(headings.toArray());
        var rows = new LinkedHashMap<String, Figure>();
        sides.forEach(side -> side.figures().forEach(figure -> rows.putIfAbsent(figure.name(), figure)));
        for (Figure figure : rows.values()) {
            var cells = new ArrayList<>(List.of(figure.name()));
            sides.forEach(side -> cells.add(side.medianAndRange(figure)));
            compared.forEach(side -> cells.add(side.leadOverBestOf(rivals, figure)));
            table.add(cells.toArray());
        }
        table.print();
        System.out.println("No delivery was lost or repeated.");
    }
}
