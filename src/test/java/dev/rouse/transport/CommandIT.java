package dev.rouse.transport;

import static dev.rouse.testing.Api.json;
import static dev.rouse.transport.ScriptAgents.alive;
import static dev.rouse.transport.ScriptAgents.awaitAlive;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.testing.Eventually;
import dev.rouse.testing.RouseJar;
import dev.rouse.testing.Scratch;
import dev.rouse.testing.TestDatabase;
import dev.rouse.testing.TestRouse;
import dev.rouse.transport.ScriptAgents.Script;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class CommandIT {

    @Test
    void aCommandSeesNoneOfTheServicesSecretsAndOutlivesNeitherAKillNorAShutdown() throws IOException {
        Path data = Scratch.dataDir("");
        Files.writeString(data.resolve("rouse.yaml"), """
                rouse:
                  grace: 500ms
                  agents:
                    lumen: {transport: {type: command, argv: [sh, run.sh], directory: %s}}
                """.formatted(data));
        var lumen = new Script("lumen", data);
        lumen.write("run.sh", "env > environment\n" + ScriptAgents.FAMILY + "wait");
        TestDatabase database = TestDatabase.create();

        String id;
        try (var killed = RouseJar.start(data, database.arguments())) {
            id = killed.admin().send(json("{'to': 'lumen'}"));
            String pids = lumen.read("pids");
            awaitAlive(pids, 3);
            assertThat(lumen.read("environment"))
                    .contains("PATH=", "ROUSE_KEY=")
                    .doesNotContain("ROUSE_DATA_DIR", TestRouse.ADMIN_KEY);

            killed.kill();

            Eventually.await().until(() -> alive(pids).isEmpty());
        }

        Files.delete(data.resolve("pids"));
        try (var stopped = RouseJar.start(data, database.arguments())) {
            JsonNode failed = stopped.admin().awaitState(id, "failed");
            assertThat(failed.at("/last_error/category").asString()).isEqualTo("interrupted");
            assertThat(failed.path("attempt").asInt()).isOne();
            assertThat(stopped.admin().items("agents/admin/inbox")).hasSize(1);
            stopped.admin().send(json("{'to': 'lumen'}"));
            String pids = lumen.read("pids");

            stopped.terminate();

            assertThat(alive(pids)).isEmpty();
        }
        assertThat(database.jdbc()
                        .sql("select category from delivery where state = 'failed'")
                        .query(String.class)
                        .list())
                .containsExactly("interrupted", "interrupted");
    }
}
