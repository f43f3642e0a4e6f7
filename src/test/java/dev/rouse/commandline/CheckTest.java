package dev.rouse.commandline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.testing.Scratch;
import dev.rouse.testing.Typed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CheckTest {

    private static Typed check(String yaml) {
        return Typed.inThisJvm(
                Map.of("ROUSE_DATA_DIR", Scratch.dataDir(yaml).toString(), "PATH", System.getenv("PATH")), "", "check");
    }

    @Test
    void eachCommandIsCheckedAndNoneIsRun() throws IOException {
        Path folder = Scratch.folder();
        Files.writeString(folder.resolve("script"), "#!/usr/bin/env no-such-interpreter\n")
                .toFile()
                .setExecutable(true);
        Files.writeString(folder.resolve("plain"), "");

        String report = check("""
                rouse:
                  agents:
                    good: {transport: {type: command, argv: [touch, ran], directory: '%s', isolate: false}}
                    lost: {transport: {type: command, argv: [ls], directory: '%1$s/gone'}}
                    script: {transport: {type: command, argv: [./script], directory: '%1$s'}}
                    plain: {transport: {type: command, argv: ['%1$s/plain']}}
                    spare:
                      transport: {type: http, url: 'http://127.0.0.1:9/'}
                      fallback: {type: command, cli: codex, env: {PATH: '%1$s'}}
                """.formatted(folder)).expect(1);

        assertThat(report)
                .containsPattern("good +\\S+/touch +" + folder + " +off +ok")
                .contains("gone is not a directory", "needs no-such-interpreter", "plain is not an executable file")
                .containsPattern("spare \\(fallback\\) +codex is not on PATH");
        assertThat(folder.resolve("ran")).doesNotExist();
    }

    @Test
    void aFileInOrderPasses() {
        assertThat(check("""
                rouse:
                  agents: {counter: {transport: {type: command, argv: [wc]}}}
                  schedules: {daily: {cron: '@daily', trigger: {to: counter}}}
                """).expect(0)).contains("is valid", "schedules: 1").doesNotContain("Problems");
    }

    @Test
    void aMistakeIsNamedAsAtAStart() {
        Map.of(
                        "rouse: {agents: {lumen: {timeout: 30}}}", "rouse.agents.lumen.timeout",
                        "rouse: {defaults: {rerun: maybe}}", "rouse.defaults.rerun",
                        "rouse: {alerts: {on: [rain]}}", "rouse.alerts.on",
                        "rouse: {http: {deny: [everything]}}", "rouse.http.deny",
                        "rouse: {schedules: {daily: {cron: soon, trigger: {to: a}}}}", "rouse.schedules.daily.cron",
                        "rouse: {hooks: {ping: {verify: token, secret: '${NOT_SET_ANYWHERE}', trigger: {to: a}}}}",
                                "NOT_SET_ANYWHERE")
                .forEach((yaml, named) -> assertThat(check(yaml).refusal(1)).contains(named));
    }
}
