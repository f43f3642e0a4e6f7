package dev.rouse.commandline;

import static dev.rouse.client.ClientJson.text;
import static dev.rouse.commandline.Views.time;

import dev.rouse.client.Query;
import dev.rouse.commandline.terminal.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(description = "Shows a delivery with its attempts, or a trigger or a workflow.")
@SuppressWarnings("NullAway.Init")
final class ShowCommand extends Subcommand {

    @Parameters(paramLabel = "ID", description = "Of a delivery, a trigger or a workflow.")
    String id;

    @Override
    boolean run() {
        return firstFound(
                id,
                List.of(
                        () -> show("deliveries", this::delivery),
                        () -> show("triggers", ShowCommand::trigger),
                        () -> show("workflows", Views::workflow)));
    }

    private boolean show(String kind, Function<JsonNode, Object> asText) {
        print(rouse.get(Query.path(kind, id)), asText);
        return true;
    }

    private String delivery(JsonNode delivery) {
        JsonNode trigger = rouse.get(Query.path("triggers", text(delivery, "/trigger_id")));
        boolean delivered = text(delivery, "/state").equals("delivered");
        Table fields = envelope(Table.ofFields().field("delivery", text(delivery, "/id")), trigger)
                .field("to", text(delivery, "/to"))
                .field("state", text(delivery, "/state"))
                .field("held by", text(delivery, "/held_by"))
                .field("due", time(delivery, "/next_attempt_at"))
                .field("ended", time(delivery, "/ended_at"))
                .field("merged into", text(delivery, "/merged_into"))
                .field("workflow", text(delivery, "/workflow_id"))
                .field("error", delivered ? "" : Views.error(delivery.path("last_error")));
        return fields
                + message(trigger)
                + Views.section(
                        "Attempts",
                        delivery.path("attempts").isEmpty()
                                ? ""
                                : attempts(delivery).toString())
                + (delivered
                        ? Views.section("Result", text(delivery, "/result"))
                        : Views.section("Detail of the error", text(delivery, "/last_error/detail")));
    }

    private static Table attempts(JsonNode delivery) {
        Table table = Table.of("ATTEMPT", "STARTED", "ENDED", "NOTE");
        for (JsonNode attempt : delivery.path("attempts")) {
            table.add(
                    text(attempt, "/attempt"),
                    time(attempt, "/started_at"),
                    time(attempt, "/ended_at"),
                    Views.error(attempt.path("error")));
            List<String> facts = new ArrayList<>();
            for (String field :
                    List.of("via", "session_id", "usage/input_tokens", "usage/output_tokens", "usage/cost_usd")) {
                if (!text(attempt, "/" + field).isEmpty()) {
                    facts.add(field.replace("usage/", "") + "=" + text(attempt, "/" + field));
                }
            }
            facts.forEach(fact -> table.add("", "", "", fact));
        }
        return table;
    }

    private static String trigger(JsonNode trigger) {
        return envelope(Table.ofFields().field("trigger", text(trigger, "/id")), trigger)
                + message(trigger)
                + Views.section(
                        "Deliveries",
                        Views.deliveries(trigger.path("deliveries")).toString());
    }

    private static Table envelope(Table fields, JsonNode trigger) {
        return fields.field("source_id", text(trigger, "/source_id"))
                .field("thread", text(trigger, "/thread_key"))
                .field("subject", text(trigger, "/subject"))
                .field("accepted", time(trigger, "/created_at"))
                .field("from", text(trigger, "/from"));
    }

    private static String message(JsonNode trigger) {
        return Views.section("Content", text(trigger, "/content"))
                + Views.section("Payload", text(trigger, "/payload"));
    }
}
