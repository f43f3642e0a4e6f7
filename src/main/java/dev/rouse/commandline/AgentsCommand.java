package dev.rouse.commandline;

import static dev.rouse.client.ClientJson.text;

import dev.rouse.client.Query;
import dev.rouse.commandline.terminal.Table;
import picocli.CommandLine.Command;
import tools.jackson.databind.JsonNode;

@Command(description = "Lists the agents, with their holds.")
final class AgentsCommand extends Subcommand {

    @Override
    boolean run() {
        print(list(Query.path("agents"), Integer.MAX_VALUE), AgentsCommand::table);
        return true;
    }

    private static Table table(JsonNode page) {
        Table table = Table.of("NAME", "TRANSPORT", "STATE", "NOTE");
        for (JsonNode agent : page.path("items")) {
            String reason = text(agent, "/status/reason");
            table.add(
                    text(agent, "/name"),
                    text(agent, "/transport/type") + " " + text(agent, "/transport/cli"),
                    Views.hold(agent.path("status")),
                    reason.isEmpty() ? text(agent, "/description") : reason);
        }
        return table;
    }
}
