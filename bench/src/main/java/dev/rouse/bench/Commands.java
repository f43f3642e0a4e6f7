package dev.rouse.bench;

import dev.rouse.bench.load.Time;
import dev.rouse.bench.rig.Service;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** A command agent that only writes its delivery's id to a file, four at a time. */
final class Commands extends Backlog {
    private static final String AGENT = "shell";

    private static final int AT_ONCE = 4;
    private static final long LINE_BYTES = 37;
    private static final String SCRIPT = "echo \"$ROUSE_DELIVERY_ID\" >> \"$0\"";

    private final Path log;

    Commands(Path log) {
        this.log = log;
    }

    /** The rouse.yaml that declares the agent. */
    String declaration() {
        return """
                rouse:
                  agents:
                    %s:
                      concurrency: %d
                      transport:
                        type: command
                        argv: [sh, -c, '%s', "%s"]
                """.formatted(AGENT, AT_ONCE, SCRIPT, log);
    }

    /** The commands a second that this JVM runs with nothing around them: the same argv, as many at once. */
    double bareRate(Duration time) {
        long start = Time.now();
        List<CompletableFuture<Integer>> loops = Stream.generate(() -> CompletableFuture.supplyAsync(
                        () -> runUntil(start + time.toNanos()), loop -> new Thread(loop, "bare-commands").start()))
                .limit(AT_ONCE)
                .toList();
        return loops.stream().mapToInt(CompletableFuture::join).sum() / Time.secondsSince(start);
    }

    private int runUntil(long end) {
        var builder = new ProcessBuilder("sh", "-c", SCRIPT, log.toString());
        int count = 0;
        try {
            for (; Time.now() < end; count++) {
                builder.environment().put("ROUSE_DELIVERY_ID", String.valueOf(count));
                if (builder.start().waitFor() != 0) {
                    throw new IllegalStateException("The bare command failed");
                }
            }
            return count;
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    String prepare(Service service) {
        try {
            Files.writeString(log, "");
            return AGENT;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    void handle(Service service, int count) {
        Time.await(
                count + " commands", Duration.ofMinutes(5), () -> log.toFile().length() >= count * LINE_BYTES);
    }

    @Override
    List<String> handled() {
        try {
            return Files.readAllLines(log);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
