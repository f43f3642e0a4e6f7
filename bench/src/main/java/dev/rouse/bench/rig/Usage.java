package dev.rouse.bench.rig;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;

/** What a process uses, as Linux tells it in /proc. */
public final class Usage {
    private static final long MICROS_PER_TICK = 10_000;

    private Usage() {}

    /** The processor time of the process and all its descendants, ended ones included. */
    public static long treeCpuMicros(ProcessHandle root) {
        return Stream.concat(Stream.of(root), root.descendants())
                .mapToLong(Usage::cpuMicrosWithEndedChildren)
                .sum();
    }

    public static long ownCpuMicros() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow().toNanos() / 1000;
    }

    static long residentBytes(ProcessHandle process) {
        try (Stream<String> lines = Files.lines(file(process, "status"))) {
            String line =
                    lines.filter(it -> it.startsWith("VmRSS:")).findFirst().orElseThrow();
            return Long.parseLong(line.replaceAll("\\D", "")) * 1024;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static long cpuMicrosWithEndedChildren(ProcessHandle process) {
        try {
            String stat = Files.readString(file(process, "stat"));
            String[] afterName = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
            // utime, stime, cutime and cstime: fields 14 to 17 in proc(5).
            return Arrays.stream(afterName, 11, 15).mapToLong(Long::parseLong).sum() * MICROS_PER_TICK;
        } catch (IOException endedMeanwhile) {
            return 0;
        }
    }

    private static Path file(ProcessHandle process, String name) {
        return Path.of("/proc", Long.toString(process.pid()), name);
    }
}
