package dev.rouse.commandline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.testing.Recipient;
import dev.rouse.testing.RouseJar;
import dev.rouse.testing.Scratch;
import dev.rouse.testing.Typed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Subcommands find the Rouse of a data folder, and give its key to nothing else. */
class LocalRouseIT {

    @Test
    void theLauncherFindsARouseOnAnyPortForAsLongAsItRuns() throws IOException {
        Path dataDir = Scratch.dataDir("""
                rouse:
                  agents:
                    counter: {transport: {type: command, argv: [sh, -c, 'echo counting >&2; wc -w'], stdin: text}}
                """);
        Map<String, String> local = Map.of("ROUSE_DATA_DIR", dataDir.toString());
        String launcher = Files.createSymbolicLink(
                        Scratch.folder().resolve("linked"),
                        Path.of("target/rouse").toAbsolutePath())
                .toString();
        int port = Scratch.freePort();
        assertThat(Typed.inThisJvm(local, "", "status").refusal(1)).contains("No Rouse runs from " + dataDir);
        assertThat(Typed.onJar(local, "stauts").refusal(2)).contains("is not a command");
        assertThat(dataDir.resolve("postgres")).doesNotExist();

        try (var rouse = RouseJar.launch(dataDir, 0, List.of("--server.port=" + port), Map.of("ROUSE_ADMIN_KEY", ""))
                        .awaitReady();
                var other = new Recipient(Recipient.ok())) {
            String id = Typed.asProcess(local, List.of(launcher, "send", "counter", "one two  three"))
                    .expect(0)
                    .strip();
            Typed logs = Typed.inThisJvm(local, "", "logs", id, "-f");
            assertThat(logs.expect(0)).isEqualTo("3\n");
            assertThat(logs.stderr().get()).isEqualTo("counting\n");
            assertThat(Typed.inThisJvm(with(local, "http://localhost:" + port + "/"), "", "agents")
                            .expect(0))
                    .contains("counter");

            String elsewhere = other.url();
            assertThat(Typed.inThisJvm(with(local, elsewhere), "", "status").refusal(1))
                    .contains("set ROUSE_KEY too");
            assertThat(other.calls()).isEmpty();
            rouse.kill();
        }

        // The address stays in the folder, and any program could take that port now.
        assertThat(dataDir.resolve("addresses")).isNotEmptyDirectory();
        assertThat(Typed.inThisJvm(local, "", "status").refusal(1)).contains("No Rouse runs");
        assertThat(Typed.inThisJvm(with(local, "http://127.0.0.1:" + port), "", "status")
                        .refusal(1))
                .contains("set ROUSE_KEY too");
    }

    private static Map<String, String> with(Map<String, String> local, String url) {
        return Map.of("ROUSE_DATA_DIR", local.get("ROUSE_DATA_DIR"), "ROUSE_URL", url);
    }
}
