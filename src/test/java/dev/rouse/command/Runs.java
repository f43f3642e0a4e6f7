package dev.rouse.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.codingcli.Cli;
import dev.rouse.codingcli.Usage;
import dev.rouse.failure.Failure;
import dev.rouse.failure.Verdict;
import dev.rouse.failure.classifier.Rules;
import dev.rouse.json.Json;
import dev.rouse.json.RawJson;
import dev.rouse.testing.Api;
import dev.rouse.testing.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** Runs a shell script as a command, or in the place of a CLI, with no Rouse around it. */
final class Runs implements RunListener {

    static final String CALL = """
            {"delivery_id": "d", "attempt": 1, "last_error": null, "from": "wren", "to": "lumen", "type": "message",
             "priority": "normal", "thread_key": null, "subject": null, "content": "Hello", "payload": null}""";

    final Path folder = Scratch.folder();
    final Map<String, String> environment = new HashMap<>(Map.of(
            "PATH",
            System.getenv("PATH"),
            "HOME",
            folder.toString(),
            "ROUSE_URL",
            "http://127.0.0.1:1",
            "ROUSE_KEY",
            "the-key"));

    @SuppressWarnings("JdkObsolete") // Written by the thread that reads the pipes, and read by the test.
    final Map<RunListener.Stream, StringBuffer> printed =
            Map.of(RunListener.Stream.STDOUT, new StringBuffer(), RunListener.Stream.STDERR, new StringBuffer());

    final List<Usage> usages = new ArrayList<>();
    Conversation conversation = Conversation.NONE;
    String call = CALL;
    String prompt;

    /** The usual call with these fields, written with single quotes, in place of its own. */
    static String call(String fields) {
        var call = (ObjectNode) Json.MAPPER.readTree(CALL);
        return call.setAll((ObjectNode) Json.MAPPER.readTree(Api.json(fields))).toString();
    }

    /** A script that prints these events, which are written with single quotes. */
    static String printing(String... events) {
        return "cat <<'END'\n" + String.join("\n", events).replace('\'', '"') + "\nEND\n";
    }

    EndedCommand run(Cli cli, String script, String... args) throws IOException {
        Path program = Files.writeString(folder.resolve("program"), "#!/bin/sh\n" + script);
        assertThat(program.toFile().setExecutable(true)).isTrue();
        List<String> argv = new ArrayList<>(List.of(program.toString()));
        argv.addAll(List.of(args));
        var command = new CommandSpec(argv, cli, CommandSpec.parsePrompt(prompt), true, folder, null);
        return new CommandRun(command, bytes -> {}, System::nanoTime)
                .start(() -> new RawJson(call), environment, conversation, this)
                .join();
    }

    String read(String file) throws IOException {
        return Files.readString(folder.resolve(file));
    }

    static Optional<Failure> failureOf(EndedCommand ended) {
        return ended.failure(List.of(), Rules.NONE, Instant.EPOCH).map(Verdict::failure);
    }

    @Override
    public void output(RunListener.Stream stream, String text) {
        printed.get(stream).append(text);
    }

    @Override
    public void ended(Usage usage) {
        usages.add(usage);
    }
}
