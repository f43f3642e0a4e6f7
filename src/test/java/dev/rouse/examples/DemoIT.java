package dev.rouse.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.testing.Eventually;
import dev.rouse.testing.Program;
import dev.rouse.testing.Scratch;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DemoIT {

    @Test
    void showsTheMainJobAndLeavesNothingBehind() throws IOException {
        Path temporary = Scratch.folder();
        Path usersOwn = Scratch.dataDir("not: [valid");
        Map<String, String> environment = Map.of(
                "JAVA_HOME", System.getProperty("java.home"),
                "TMPDIR", temporary.toString(),
                "ROUSE_CONFIG", usersOwn.resolve("rouse.yaml").toString(),
                "no_proxy", "127.0.0.1");

        try (var demo = Program.start(environment, List.of("./demo"))) {
            try (var curl = Program.start(environment, List.of("sh", "-c", demo.awaitOutput("(curl .*)\n")))) {
                assertThat(curl.awaitExit()).as(curl::output).isZero();
                assertThat(curl.output()).contains("\"items\"");
            }
            List<ProcessHandle> started = demo.process().descendants().toList();

            assertThat(demo.awaitExit()).as(demo::output).isZero();

            assertThat(demo.output())
                    .containsPattern("flaky +attempt \\d of 3, network")
                    .containsPattern("counter +delivered on attempt 1: 4")
                    .containsOnlyOnce("Trigger to broken failed after 3 attempts")
                    .containsPattern("report +completed");
            assertThat(started).isNotEmpty();
            Eventually.await()
                    .until(() -> started.stream()
                            .noneMatch(process -> process.info().command().isPresent()));
            assertThat(temporary).isEmptyDirectory();
        }
    }
}
