package dev.rouse.admin;

import static dev.rouse.testing.Api.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assumptions.assumeThat;

import dev.rouse.process.Isolation;
import dev.rouse.settings.Settings;
import dev.rouse.testing.Api;
import dev.rouse.testing.Eventually;
import dev.rouse.testing.Scratch;
import dev.rouse.testing.TestDatabase;
import dev.rouse.testing.TestRouse;
import dev.rouse.testing.Typed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class ReloadTest {

    private static final String WREN = "  agents:\n    wren: {transport: {type: pull}}\n";

    private static TestRouse rouse;
    private static Api admin;
    private static Path file;

    @BeforeAll
    static void start() {
        rouse = TestRouse.start(TestDatabase.create(), "rouse:\n" + WREN);
        admin = rouse.admin();
        file = rouse.bean(Settings.class).locations().configFile();
    }

    @AfterAll
    static void stop() {
        rouse.close();
    }

    /** As an editor does that renames a new file over the old one. */
    private static void save(String yaml) throws IOException {
        Files.move(
                Files.writeString(file.resolveSibling("draft"), "rouse:\n" + yaml),
                file,
                StandardCopyOption.REPLACE_EXISTING,
                StandardCopyOption.ATOMIC_MOVE);
    }

    private static String reload(String yaml) throws IOException {
        save(yaml);
        return Typed.against(admin, "", "reload").expect(0);
    }

    private static String resultOf(String agent) {
        return Typed.against(admin, "", "send", agent, "", "--wait").expect(0).strip();
    }

    @Test
    void agentsSchedulesAndHooksAreAddedChangedAndRemoved() throws IOException {
        reload(WREN);
        admin.post("agents/wren/pause").expect(200);
        String sources = """
                  schedules:
                    daily: {cron: '@yearly', trigger: {to: echo}}
                  hooks:
                    ping: {verify: token, secret: a-long-enough-secret-1, trigger: {to: echo}}
                """;

        assertThat(reload(WREN + "    echo: {transport: {type: command, argv: [echo, one]}}\n" + sources))
                .containsPattern("agents added +echo")
                .containsPattern("schedules added +daily")
                .containsPattern("hooks added +ping");
        assertThat(resultOf("echo")).isEqualTo("one");
        admin.delete("agents/echo").expect(409);

        assertThat(reload(WREN + "    echo: {transport: {type: command, argv: [echo, two]}}\n" + sources))
                .isEqualTo("agents changed  echo\n");
        assertThat(resultOf("echo")).isEqualTo("two");

        assertThat(reload(WREN)).containsPattern("agents removed +echo");
        admin.get("schedules/daily").expect(404);
        admin.get("hooks/ping").expect(404);
        admin.delete("agents/echo").expect(204);
        assertThat(admin.get("agents/wren").json().at("/status/state").asString())
                .isEqualTo("paused");
    }

    @Test
    void aMistakeAnywhereChangesNothing() throws IOException {
        reload(WREN);
        String agents = "  agents:\n    wren: {description: changed}\n    myra: {}\n";
        String toMyra = "  schedules:\n    first: {every: 1h, trigger: {to: myra}}\n";

        for (Map.Entry<String, String> mistake : Map.of(
                        agents + "    lumen: {timeout: 30}\n",
                        "rouse.agents.lumen.timeout",
                        agents + "  [",
                        "line 5",
                        agents + "  defaults: {rerun: maybe}\n",
                        "rouse.defaults.rerun",
                        agents + "  alerts: {on: [rain]}\n",
                        "rouse.alerts.on",
                        agents + "  http: {deny: [everything]}\n",
                        "rouse.http.deny",
                        agents + toMyra + "    second: {every: 1h, trigger: {to: nobody}}\n",
                        "rouse.schedules.second")
                .entrySet()) {
            save(mistake.getKey());
            assertThat(Typed.against(admin, "", "reload").refusal(1))
                    .contains(mistake.getValue(), "Nothing was changed");
            admin.get("agents/myra").expect(404);
            admin.get("schedules/first").expect(404);
            assertThat(admin.get("agents/wren").json().at("/transport/type").asString())
                    .isEqualTo("pull");
        }

        reload(agents + toMyra);
        admin.send(json("{'to': 'myra'}"));
        assertThat(admin.items("agents/myra/inbox")).hasSize(1);
    }

    @Test
    void aRunningAttemptGoesOnAndCannotReadTheReplacedFile() throws IOException {
        Path folder = Scratch.folder();
        String script =
                "touch started; while [ ! -e go ] || [ -f '%s' ]; do sleep 0.02; done; cat '%1$s' 2>/dev/null; echo old"
                        .formatted(file);
        assumeThat(Isolation.obstacle()).isEmpty();
        reload("  agents:\n    slow: {transport: {type: command, directory: '%s', argv: [sh, -c, \"%s\"]}}\n"
                .formatted(folder, script));
        String id = admin.send(json("{'to': 'slow'}"));
        Eventually.await().until(() -> Files.exists(folder.resolve("started")));

        reload("  agents:\n    slow: {transport: {type: command, argv: [sh, -c, \"cat '%s' 2>/dev/null; echo new\"]}}\n"
                .formatted(file));
        Files.createFile(folder.resolve("go"));

        JsonNode delivery = admin.awaitState(id, "delivered");
        assertThat(delivery.path("result").asString()).isEqualTo("old\n");
        assertThat(delivery.path("attempts")).hasSize(1);
        assertThat(resultOf("slow")).isEqualTo("new");
    }

    @Test
    void itSaysWhenOtherSettingsNeedARestart() throws IOException {
        save(WREN + "  retention: 7d\n");
        assertThat(admin.post("admin/reload").expect(200).path("restart_needed").asBoolean())
                .isTrue();
        save(WREN);
        assertThat(admin.post("admin/reload").expect(200).path("restart_needed").asBoolean())
                .isFalse();
        admin.as("wren").post("admin/reload").expect(403);
    }
}
