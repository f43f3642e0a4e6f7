package dev.rouse.bench;

import dev.rouse.bench.measure.Meter;
import dev.rouse.bench.measure.Options;
import dev.rouse.bench.rig.Rig;
import java.io.IOException;
import java.util.Locale;

/** The entry point behind {@code bench/run}. */
public final class Bench {
    private Bench() {}

    public static void main(String[] arguments) {
        Locale.setDefault(Locale.ROOT);
        // Exits outright: that stops the rig, and a failed suite's threads cannot keep the JVM alive.
        try {
            run(new Options(arguments));
            System.exit(0);
        } catch (Options.Mistake mistake) {
            System.err.println(mistake.getMessage() + "\n\n" + Options.USAGE);
            System.exit(2);
        } catch (Exception failure) {
            failure.printStackTrace(System.err);
            System.exit(1);
        }
    }

    private static void run(Options options) throws IOException {
        if (options.has("--help")) {
            System.out.print(Options.USAGE);
            return;
        }
        var rig = new Rig(options.setup());
        System.out.printf(
                "%d cores, Java %s, logs in %s%n",
                Runtime.getRuntime().availableProcessors(), Runtime.version(), rig.folder());
        var meter = new Meter(options);
        switch (options.suite()) {
            case "width" -> new Width(options, rig, meter).run();
            case "full-tables" -> new FullTables(options, rig, meter).run();
            case "soak" -> new Soak(options, rig, meter).run();
            case "small-heap" -> new SmallHeap(options, rig, meter).run();
            default -> new Peers(options, rig, meter).run();
        }
    }
}
