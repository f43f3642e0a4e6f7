package dev.rouse.bench.measure;

import dev.rouse.bench.rig.Setup;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The command line. */
public final class Options {
    public static final String USAGE = """
            bench/run [WORKLOAD...]     Rouse against its peers: one ten retry flaky one-4k ten-4k retry-4k
                                        latency hang lateness
            bench/run width [CASE...]   idle source-id threads batches payload connections slow commands pull
                                        printing for-each chain hooks schedules sql flood long-transaction
                                        interfaces nodes topics agents
            bench/run full-tables [start] [throughput] [reads]   on millions of rows
            bench/run soak              a long full load, with retention and a long transaction
            bench/run small-heap        -Xmx256m under a large backlog, then an overload

              --runs N        runs to take the median of, where sides are compared (3)
              --side NAME     a side of the comparison; repeatable: rouse embedded db-scheduler graphile-worker
                              pg-boss (all)
              --embedded      the width on the embedded database
              --warmup S      seconds of load on each JVM before anything counts (70)
              --seconds S     seconds that each measurement lasts (8)
              --minutes M     length of the soak (20)
              --scale F       multiplies the large counts of rows, agents and instances; 0.01 for a trial (1)
              --jar FILE      the Rouse to measure, instead of building target/rouse.jar
              --against FILE  another build of Rouse in place of the peers, which adds the workload batch
                              in full-tables it fills the tables, and the start is timed with its migration
              --cluster DIR   keeps the PostgreSQL of full-tables there, and reuses the tables that it has
              --read TEXT     only the reads of full-tables with this in their name; repeatable
              --jvm FLAG      a flag for every JVM under test; repeatable
              --jfr           a flight recording of each measurement
              --statements    the costliest SQL of each measurement, from pg_stat_statements
              --pg-bin DIR    PostgreSQL's programs (pg_config --bindir)
              --pg NAME=VALUE a PostgreSQL setting; repeatable
            """;

    private static final Set<String> SWITCHES = Set.of("--jfr", "--statements", "--embedded", "--help");
    private static final Set<String> WITH_NUMBER = Set.of("--runs", "--warmup", "--seconds", "--minutes", "--scale");
    private static final Set<String> WITH_TEXT =
            Set.of("--side", "--against", "--jar", "--jvm", "--pg-bin", "--pg", "--cluster", "--read");
    private static final Set<String> SUITES = Set.of("width", "full-tables", "soak", "small-heap");

    /** A mistake on the command line. */
    public static final class Mistake extends RuntimeException {
        Mistake(String message) {
            super(message);
        }
    }

    private final Map<String, List<String>> values = new HashMap<>();
    private final List<String> names = new ArrayList<>();
    private final String suite;

    public Options(String... arguments) {
        for (Iterator<String> rest = List.of(arguments).iterator(); rest.hasNext(); ) {
            String argument = rest.next();
            if (SWITCHES.contains(argument)) {
                values.put(argument, List.of());
            } else if (argument.startsWith("-")) {
                values.computeIfAbsent(argument, option -> new ArrayList<>()).add(valueOf(argument, rest));
            } else {
                names.add(argument);
            }
        }
        suite = !names.isEmpty() && SUITES.contains(names.get(0)) ? names.remove(0) : "comparison";
        if (has("--cluster") && !suite.equals("full-tables")) {
            throw new Mistake("--cluster is only for full-tables");
        }
        if (has("--embedded") && !suite.equals("width")) {
            throw new Mistake("--embedded is for the width; the comparison has --side embedded");
        }
    }

    private static String valueOf(String option, Iterator<String> rest) {
        if (!WITH_NUMBER.contains(option) && !WITH_TEXT.contains(option)) {
            throw new Mistake(option + " is not an option");
        }
        if (!rest.hasNext()) {
            throw new Mistake(option + " needs a value");
        }
        String value = rest.next();
        if (WITH_NUMBER.contains(option) && !value.matches("\\d*\\.?\\d+")) {
            throw new Mistake(option + " takes a number, not " + value);
        }
        return value;
    }

    public String suite() {
        return suite;
    }

    /** The workloads or cases that were named, or else all of them. */
    public List<String> names(Collection<String> known) {
        return chosen(names, known);
    }

    public List<String> sides(Collection<String> known) {
        return chosen(all("--side"), known);
    }

    public boolean wantsRead(String name) {
        return !has("--read") || all("--read").stream().anyMatch(name::contains);
    }

    public boolean has(String option) {
        return values.containsKey(option);
    }

    public int runs() {
        return Math.max(1, (int) number("--runs", 3));
    }

    public Duration warmup() {
        return seconds(number("--warmup", 70));
    }

    public Duration measuringTime() {
        return seconds(number("--seconds", 8));
    }

    public Duration soakTime() {
        return seconds(60 * number("--minutes", 20));
    }

    public int scaled(int count) {
        return Math.max(1, (int) (count * number("--scale", 1)));
    }

    public Optional<Path> otherBuild() {
        return last("--against").map(jar -> Path.of(jar).toAbsolutePath());
    }

    public Setup setup() {
        Path root = Path.of(System.getProperty("bench.root"));
        return new Setup(
                root,
                last("--jar")
                        .map(Path::of)
                        .orElse(root.resolve("target/rouse.jar"))
                        .toAbsolutePath(),
                all("--jvm"),
                last("--pg-bin").map(Path::of),
                all("--pg"),
                last("--cluster").map(folder -> Path.of(folder).toAbsolutePath()),
                has("--statements") || countsIdleQueries());
    }

    private boolean countsIdleQueries() {
        return suite.equals("width") && (names.isEmpty() || names.contains("idle"));
    }

    private static List<String> chosen(List<String> asked, Collection<String> known) {
        for (String name : asked) {
            if (!known.contains(name)) {
                throw new Mistake(name + " is not one of: " + String.join(" ", known));
            }
        }
        return List.copyOf(asked.isEmpty() ? known : asked);
    }

    private static Duration seconds(double seconds) {
        return Duration.ofMillis((long) (seconds * 1000));
    }

    private double number(String option, double otherwise) {
        return last(option).map(Double::parseDouble).orElse(otherwise);
    }

    private Optional<String> last(String option) {
        return all(option).stream().reduce((earlier, later) -> later);
    }

    private List<String> all(String option) {
        return values.getOrDefault(option, List.of());
    }
}
