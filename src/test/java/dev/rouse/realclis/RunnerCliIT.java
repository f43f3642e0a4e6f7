package dev.rouse.realclis;

import static dev.rouse.realclis.Workstation.assertUsage;
import static dev.rouse.realclis.Workstation.sessionOf;
import static dev.rouse.testing.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.codingcli.Cli;
import dev.rouse.testing.Api;
import dev.rouse.testing.Eventually;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** {@code rouse run laptop --cli claude}, with the real CLI. */
class RunnerCliIT {

    private static final Cli CLI = Cli.CLAUDE;

    @Test
    void itServesAThreadWithItsSessionThroughARestartACancelAndAKill() throws IOException {
        try (var station = new Workstation("rouse: {agents: {laptop: {transport: {type: pull}}, wren: {}}}");
                var runner = station.run("laptop", "--cli", "claude", "--", "--allowedTools", "Bash")) {
            ModelServer model = station.model;
            Api admin = station.admin();
            model.will(
                    CLI,
                    Step.rouse(CLI, "send_to_inbox", json("{'to': 'wren', 'content': 'Hello'}")),
                    new Step.Say("Plums it is"));
            JsonNode first = station.ask("laptop", "fruit", "Remember a fruit");
            assertThat(first.path("result").asString()).isEqualTo("Plums it is");
            assertThat(admin.items("agents/wren/inbox?thread_key=fruit")).hasSize(1);
            assertThat(admin.get("deliveries/" + first.path("id").asString() + "/output")
                            .body())
                    .contains("send_to_inbox", "Plums it is");
            assertUsage(2, first);

            // The turn ends while Rouse is down, and five minutes pass before it is reported.
            model.will(
                    CLI, Step.shell(CLI, "echo x >> runs; until [ -e go ]; do sleep 0.1; done"), new Step.Say("Plums"));
            String second = station.send("laptop", "fruit", "Which fruit?");
            Eventually.patiently().until(() -> Files.exists(station.project.resolve("runs")));
            station.kill();
            Files.createFile(station.project.resolve("go"));
            model.awaitLastStep(CLI);
            station.advanceClock(Duration.ofMinutes(5));
            station.start();
            JsonNode resumed = station.awaitDelivered(second);
            assertThat(sessionOf(resumed)).isEqualTo(sessionOf(first));
            assertThat(model.lastRequest(CLI))
                    .containsSubsequence("Remember a fruit", "Plums it is", "Which fruit?")
                    .doesNotContain("Earlier, from", "rouse_attempt_");
            assertThat(station.project.resolve("runs")).hasContent("x");
            assertUsage(2, resumed);

            model.will(CLI, new Step.Hang());
            String canceled = station.send("laptop", "fruit", "Never mind");
            model.awaitLastStep(CLI);
            assertThat(processesIn(station.project)).isNotEmpty();
            admin.post("deliveries/" + canceled + "/cancel").expect(200);
            Eventually.await().until(() -> processesIn(station.project).isEmpty());

            model.will(CLI, new Step.Hang());
            station.send("laptop", "fruit", "One more");
            model.awaitLastStep(CLI);
            assertThat(processesIn(station.project)).isNotEmpty();
            runner.stop().run();
            Eventually.await().until(() -> processesIn(station.project).isEmpty());
        }
    }

    private static List<ProcessHandle> processesIn(Path directory) {
        return ProcessHandle.allProcesses()
                .filter(process -> {
                    try {
                        return Files.readSymbolicLink(Path.of("/proc/" + process.pid() + "/cwd"))
                                .equals(directory);
                    } catch (IOException gone) {
                        return false;
                    }
                })
                .toList();
    }
}
