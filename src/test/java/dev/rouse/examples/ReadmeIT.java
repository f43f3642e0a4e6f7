package dev.rouse.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.testing.Program;
import dev.rouse.testing.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Runs the README's two terminals as they are written, but on free ports and in a home folder of their own. */
class ReadmeIT {

    private static final Pattern SHELL_BLOCK = Pattern.compile("```sh\n(.*?)```", Pattern.DOTALL);

    private final Path home = Scratch.folder();
    private final String port = String.valueOf(Scratch.freePort());

    @Test
    void theFirstTriggerIsDeliveredToOneAgentAndReportedForTheOther() throws IOException {
        Files.createSymbolicLink(home.resolve("target"), Path.of("target").toAbsolutePath());
        try (var rouse = terminal("ROUSE_CONFIG=")) {
            rouse.awaitOutput("(Rouse is ready)");

            try (var user = terminal("curl ")) {
                assertThat(user.awaitExit()).as(user::output).isZero();
                assertThat(user.output())
                        .doesNotContain("about:blank")
                        .containsSubsequence(
                                "4\n", "signing_secret", "to reviewer: failed", "Attempts:", "\n  3 ", "Open ");
            }
        }
    }

    private Program terminal(String mark) throws IOException {
        List<String> blocks = SHELL_BLOCK
                .matcher(Files.readString(Path.of("README.md")))
                .results()
                .map(block -> block.group(1))
                .filter(block -> block.contains(mark))
                .toList();
        assertThat(blocks).hasSize(1);
        String script = blocks.get(0)
                .replace(":8080", ":" + port)
                .replace(":9000", ":" + Scratch.freePort())
                .replace(" target/rouse\n", " exec target/rouse\n");
        Map<String, String> environment = Map.of(
                "HOME",
                home.toString(),
                "ROUSE_DATA_DIR",
                home.resolve(".rouse").toString(),
                "SERVER_PORT",
                port,
                "JAVA_HOME",
                System.getProperty("java.home"),
                "no_proxy",
                "127.0.0.1");
        return Program.start(environment, List.of("sh", "-ec", "cd\n" + script));
    }
}
