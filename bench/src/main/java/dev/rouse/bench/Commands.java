package dev.rouse.bench;

import dev.rouse.bench.load.Time;
import dev.rouse.bench.rig.Service;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** A command agent that only writes its delivery's id to a file, four at a time. */
final class Commands extends Backlog {
    private static final String AGENT = "shell";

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
                      concurrency: 4
                      transport:
                        type: command
                        argv: [sh, -c, 'echo "$ROUSE_DELIVERY_ID" >> "$0"', "%s"]
                """.formatted(AGENT, log);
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
        Time.await(count + " commands", Duration.ofMinutes(5), () -> handled().size() >= count);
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
