package dev.rouse.commandline;

import static dev.rouse.client.ClientJson.text;

import dev.rouse.client.ClientFailure;
import dev.rouse.client.ClientJson;
import dev.rouse.client.Query;
import dev.rouse.commandline.terminal.Terminal;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

@Command(description = "Starts the workflow in a JSON file, and prints its id.")
@SuppressWarnings("NullAway.Init")
final class WorkflowCommand extends Subcommand {

    @Parameters(paramLabel = "FILE", description = "The body of POST /api/v1/workflows; - is standard input.")
    Path file;

    @Option(names = "--wait", description = "Waits for the end and shows its tasks. Fails unless it completes.")
    boolean await;

    @Option(names = "--input", paramLabel = "JSON", description = "Replaces the file's input.")
    @Nullable
    String input;

    @Option(
            names = "--source-id",
            paramLabel = "KEY",
            description = "Starting again under the same key runs nothing again.")
    @Nullable
    String sourceId;

    @Option(names = "--validate", description = "Only checks it, and prints the order of its tasks.")
    boolean validate;

    @Override
    boolean run() {
        if (!(ClientJson.parse(file.toString(), read()) instanceof ObjectNode plan)) {
            throw new ClientFailure(file + " must hold a JSON object with \"tasks\"");
        }
        if (input != null) {
            plan.set("input", ClientJson.parse("--input", input));
        }
        if (validate) {
            print(
                    rouse.post(Query.path("workflows", "validate"), plan),
                    valid -> "valid: "
                            + valid.path("order")
                                    .valueStream()
                                    .map(ClientJson::text)
                                    .collect(Collectors.joining(", ")));
            return true;
        }
        JsonNode workflow = start(Query.path("workflows"), plan, sourceId);
        String id = text(workflow, "/id");
        if (!await) {
            print(workflow, started -> id);
            return true;
        }
        while (text(workflow, "/state").equals("running")) {
            workflow = poll(Query.path("workflows", id));
        }
        print(workflow, Views::workflow);
        return text(workflow, "/state").equals("completed");
    }

    private String read() {
        if (file.toString().equals("-")) {
            return terminal.readInput();
        }
        try (InputStream in = Files.newInputStream(file)) {
            return Terminal.read(file.toString(), in);
        } catch (IOException e) {
            throw new ClientFailure(
                    "%s cannot be read (%s)".formatted(file, e.getClass().getSimpleName()));
        }
    }
}
