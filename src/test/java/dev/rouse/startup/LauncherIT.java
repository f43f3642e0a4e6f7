package dev.rouse.startup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.testing.Eventually;
import dev.rouse.testing.Program;
import dev.rouse.testing.Scratch;
import dev.rouse.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LauncherIT {
    private final Path cache = Scratch.folder();
    private final Path dataDir = Scratch.dataDir("");
    private final TestDatabase database = TestDatabase.create();

    @Test
    void theThirdStartLoadsItsClassesFromAnArchive() throws IOException {
        assertThat(sourceOfMainClass()).startsWith("file:");
        assertThat(sourceOfMainClass()).startsWith("file:");
        Eventually.patiently().until(() -> cached().stream().allMatch(name -> name.endsWith(".jsa")));

        assertThat(sourceOfMainClass()).startsWith("shared objects file");
        assertThat(cached()).hasSize(1);
    }

    private String sourceOfMainClass() throws IOException {
        List<String> command = new ArrayList<>(List.of("target/rouse", "--server.port=0"));
        command.addAll(database.arguments());
        Map<String, String> environment = Map.of(
                "XDG_CACHE_HOME", cache.toString(),
                "ROUSE_DATA_DIR", dataDir.toString(),
                "JAVA_HOME", System.getProperty("java.home"),
                "JAVA_OPTS", "-XX:TieredStopAtLevel=1 -Xlog:class+load");
        try (Program rouse = Program.start(environment, command)) {
            rouse.awaitOutput("(dev.rouse.startup.IdleMemory.Work) source");
            return rouse.awaitOutput("dev.rouse.Rouse source: (.*)");
        }
    }

    private List<String> cached() throws IOException {
        try (Stream<Path> files = Files.list(cache.resolve("rouse/classes"))) {
            return files.map(Path::toString).toList();
        }
    }
}
