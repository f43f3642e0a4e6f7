package dev.rouse.transport;

import static dev.rouse.testing.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.testing.Eventually;
import dev.rouse.testing.RouseJar;
import dev.rouse.testing.Scratch;
import dev.rouse.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** A CLI that prints twice what the heap holds. */
class LongStreamIT {

    /** 400 MB of ordinary events, and one of 100 MB. */
    private static final String CODEX = """
            #!/bin/sh
            item='{"type":"item.completed","item":{"type":'
            echo '{"type":"thread.started","thread_id":"s"}'
            yes "$item"'"command_execution","aggregated_output":"'"$(seq -s ' ' 1020)"'"}}' | head -n 100000
            printf '%s"agent_message","text":"' "$item"; yes 'and so on' | tr -d '\\n' | head -c 100000000; echo '"}}'
            printf '%s"agent_message","text":"%s"}}\\n' "$item" "$(seq -s ' ' 100000)"
            echo '{"type":"turn.completed","usage":{"input_tokens":1200,"output_tokens":50}}'
            """;

    @Test
    void fiveHundredMegabytesOfEventsKeepTheAnswerAndTheUsage() throws IOException {
        Path program = Files.writeString(Scratch.folder().resolve("codex"), CODEX);
        assertThat(program.toFile().setExecutable(true)).isTrue();
        Path dataDir = Scratch.dataDir(
                "rouse: {agents: {chatty: {transport: {type: command, cli: codex, program: %s}}}}".formatted(program));
        List<String> arguments = new ArrayList<>(List.of("-Xmx256m", "-XX:+ExitOnOutOfMemoryError"));
        arguments.addAll(TestDatabase.create().arguments());

        try (var rouse = RouseJar.start(dataDir, arguments)) {
            String id = rouse.admin().send(json("{'to': 'chatty', 'content': 'Talk'}"));
            JsonNode ended = Eventually.patiently()
                    .until(() -> rouse.admin().delivery(id), delivery -> delivery.hasNonNull("ended_at"));

            assertThat(ended.path("last_error").isNull())
                    .as(ended.path("last_error").toString())
                    .isTrue();
            assertThat(ended.path("result").asString().split(" "))
                    .hasSize(100_000)
                    .startsWith("1")
                    .endsWith("100000");
            assertThat(ended.at("/attempts/0/usage"))
                    .hasToString(json("{'input_tokens':1200,'output_tokens':50,'cost_usd':null}"));
        }
    }
}
