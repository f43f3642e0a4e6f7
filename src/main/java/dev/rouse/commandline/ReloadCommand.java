package dev.rouse.commandline;

import dev.rouse.client.ClientJson;
import dev.rouse.client.Query;
import dev.rouse.commandline.terminal.Table;
import java.util.List;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import tools.jackson.databind.JsonNode;

@Command(description = "Applies rouse.yaml's agents, schedules and hooks without a restart.")
final class ReloadCommand extends Subcommand {

    @Override
    boolean run() {
        JsonNode reloaded = rouse.post(Query.path("admin", "reload"), null);
        print(reloaded, ReloadCommand::describe);
        if (reloaded.path("restart_needed").asBoolean(false)) {
            terminal.warn("other settings have changed too, and need a restart");
        }
        return true;
    }

    private static String describe(JsonNode reloaded) {
        Table changes = Table.ofFields();
        for (String kind : List.of("agents", "schedules", "hooks")) {
            reloaded.path(kind)
                    .forEachEntry((change, names) -> changes.field(
                            kind + " " + change,
                            names.valueStream().map(ClientJson::text).collect(Collectors.joining(", "))));
        }
        return changes.toString().isEmpty() ? "No declaration has changed" : changes.toString();
    }
}
