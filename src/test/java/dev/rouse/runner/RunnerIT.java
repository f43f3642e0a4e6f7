package dev.rouse.runner;

import static dev.rouse.testing.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.process.Isolation;
import dev.rouse.testing.Api;
import dev.rouse.testing.Eventually;
import dev.rouse.testing.RouseJar;
import dev.rouse.testing.Scratch;
import dev.rouse.testing.TestDatabase;
import dev.rouse.testing.Typed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class RunnerIT {

    private static final String AGENTS = "rouse: {agents: {laptop: {transport: {type: pull}}, inbox: }}";

    private final Path folder = Scratch.folder();
    private final String mark = UUID.randomUUID().toString();

    private long processesWithTheMark() {
        return ProcessHandle.allProcesses()
                .filter(process -> process.info().commandLine().orElse("").contains(mark))
                .count();
    }

    @Test
    void itSurvivesARestartOfRouseAndLeavesNoProcessWhenItIsKilled() throws IOException {
        Path dataDir = Scratch.dataDir(AGENTS);
        List<String> database = TestDatabase.create().arguments();
        int port = Scratch.freePort();
        Path keyFile = folder.resolve("key");
        Files.writeString(folder.resolve("work"), """
                read -r text
                echo "$text" >> runs
                cat key > seen 2>/dev/null
                sh -c 'sleep 600; :' %s &
                until [ -e "$text" ]; do sleep 0.02; done
                echo "did $text"
                """.formatted(mark));

        try (var first = RouseJar.launch(dataDir, port, database).awaitReady()) {
            Api admin = first.admin();
            Files.writeString(keyFile, admin.as("laptop").key() + "\n");
            Map<String, String> environment = Map.of(
                    "ROUSE_URL", admin.url(), "ROUSE_DATA_DIR", Scratch.folder().toString());
            assertThat(Typed.onJar(
                                    Map.of("ROUSE_URL", admin.url(), "ROUSE_KEY", admin.key()),
                                    "run",
                                    "inbox",
                                    "--",
                                    "true")
                            .refusal(1))
                    .contains("not_a_pull_agent");
            assertThat(Typed.against(admin, "", "run", "laptop", "--", "no-such-program")
                            .refusal(1))
                    .contains("is not on PATH");
            assertThat(Typed.against(admin, "", "run", "laptop", "--cli", "vim").refusal(2))
                    .contains("--cli", "claude");

            try (var runner = Typed.onJar(
                    environment,
                    "run",
                    "laptop",
                    "--key-file",
                    keyFile.toString(),
                    "--directory",
                    folder.toString(),
                    "--stdin",
                    "text",
                    "--",
                    "sh",
                    "work")) {
                String id = admin.send(json("{'to': 'laptop', 'content': 'one'}"));
                Eventually.patiently().until(() -> processesWithTheMark() > 0);
                first.kill();
                Files.createFile(folder.resolve("one"));
                runner.awaitOutput("Trying until it answers");

                try (var second = RouseJar.launch(dataDir, port, database).awaitReady()) {
                    assertThat(second.admin()
                                    .awaitState(id, "delivered")
                                    .path("result")
                                    .asString())
                            .isEqualTo("did one\n");
                    assertThat(folder.resolve("runs")).hasContent("one");
                    assertThat(processesWithTheMark()).isZero();

                    admin.send(json("{'to': 'laptop', 'content': 'two'}"));
                    Eventually.await().until(() -> processesWithTheMark() > 0);
                    runner.stop().run();
                    Eventually.await().until(() -> processesWithTheMark() == 0);
                }
            }
        }
        if (Isolation.obstacle().isEmpty()) {
            assertThat(folder.resolve("seen")).isEmptyFile();
        }
    }
}
