package dev.rouse.commandline;

import static dev.rouse.client.ClientJson.text;

import dev.rouse.client.Query;
import dev.rouse.commandline.terminal.Table;
import picocli.CommandLine.Command;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

@Command(description = "Shows what is open, what is held, and the latest failures.")
final class StatusCommand extends Subcommand {

    private static final int FAILURES = 5;

    @Override
    boolean run() {
        ObjectNode status = rouse.get(Query.path("admin", "summary")).asObject();
        status.set(
                "failed",
                list(Query.path("deliveries").with("state", "failed"), FAILURES).path("items"));
        print(status, this::describe);
        return true;
    }

    private String describe(JsonNode status) {
        Table busy = Table.of("AGENT", "QUEUED", "RUNNING", "RETRYING", "LONGEST WAIT");
        status.path("agents")
                .forEach(agent -> busy.add(
                        text(agent, "/name"),
                        text(agent, "/queued"),
                        text(agent, "/running"),
                        text(agent, "/retrying"),
                        text(agent, "/oldest_wait")));
        Table held = Table.of("AGENT", "STATE", "REASON");
        status.path("held").forEach(agent -> held.add(text(agent, "/name"), Views.hold(agent), text(agent, "/reason")));
        Table facts = Table.ofFields()
                .field("Rouse", rouse.endpoint().url())
                .field("Nodes", String.join(", ", status.path("nodes").findValuesAsString("name")))
                .field(
                        "Open",
                        "%s queued, %s running, %s retrying"
                                .formatted(
                                        text(status, "/open/queued"),
                                        text(status, "/open/running"),
                                        text(status, "/open/retrying")));
        status.path("warnings").forEach(warning -> facts.field("Warning", text(warning)));
        return facts
                + section(status, "agents", "Open work", busy)
                + section(status, "held", "Held", held)
                + section(
                        status,
                        "failed",
                        "Failed, newest first (more: rouse deliveries --state failed)",
                        Views.deliveries(status.path("failed")));
    }

    private static String section(JsonNode status, String field, String heading, Table table) {
        return status.path(field).isEmpty() ? "" : Views.section(heading, table.toString());
    }
}
