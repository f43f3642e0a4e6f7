package dev.rouse.commandline;

import static dev.rouse.client.ClientJson.text;

import dev.rouse.commandline.terminal.Table;
import dev.rouse.commandline.terminal.TerminalText;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** The API's values as text. */
final class Views {

    private Views() {}

    static boolean isOpen(JsonNode delivery) {
        return List.of("queued", "running", "retrying").contains(text(delivery, "/state"));
    }

    /** In the local time zone. */
    static String time(JsonNode parent, String pointer) {
        String time = text(parent, pointer);
        return time.isEmpty()
                ? ""
                : DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss")
                        .format(Instant.parse(time).atZone(ZoneId.systemDefault()));
    }

    static String error(JsonNode failure) {
        return failure.isObject()
                ? text(failure, "/category") + ": " + text(failure, "/message")
                        + (failure.path("may_have_run").asBoolean(false) ? " (may have run)" : "")
                : "";
    }

    /** Why it waits, or how it ended. */
    static String note(JsonNode delivery) {
        if (delivery.hasNonNull("held_by")) {
            return "held by " + text(delivery, "/held_by");
        }
        if (text(delivery, "/state").equals("delivered")) {
            return text(delivery, "/result");
        }
        String next = time(delivery, "/next_attempt_at");
        return ((next.isEmpty() ? "" : "due " + next + " ") + error(delivery.path("last_error"))).strip();
    }

    static String outcome(JsonNode delivery) {
        String note = TerminalText.line(note(delivery), Integer.MAX_VALUE);
        return "delivery %s to %s: %s%s"
                .formatted(
                        text(delivery, "/id"),
                        text(delivery, "/to"),
                        text(delivery, "/state"),
                        note.isEmpty() ? "" : ", " + note);
    }

    static Table deliveries(JsonNode items) {
        Table table = Table.of("ID", "ACCEPTED", "FROM", "TO", "STATE", "ATTEMPT", "SUBJECT", "NOTE");
        for (JsonNode each : items) {
            table.add(
                    text(each, "/id"),
                    time(each, "/created_at"),
                    text(each, "/from"),
                    text(each, "/to"),
                    text(each, "/state"),
                    text(each, "/attempt") + "/" + text(each, "/max_attempts"),
                    TerminalText.line(text(each, "/subject"), 30),
                    note(each));
        }
        return table;
    }

    static String hold(JsonNode status) {
        String until = time(status, "/until");
        return text(status, "/state") + (until.isEmpty() ? "" : " until " + until);
    }

    static String workflow(JsonNode workflow) {
        Table tasks = Table.of("TASK", "AGENT", "STATE", "DELIVERY", "NOTE");
        workflow.path("tasks").properties().forEach(entry -> {
            JsonNode task = entry.getValue();
            String note = task.hasNonNull("result") ? text(task, "/result") : error(task.path("last_error"));
            tasks.add(entry.getKey(), text(task, "/agent"), text(task, "/state"), text(task, "/delivery_id"), note);
        });
        Table fields = Table.ofFields()
                .field("workflow", text(workflow, "/id"))
                .field("name", text(workflow, "/name"))
                .field("state", text(workflow, "/state"))
                .field("started", time(workflow, "/created_at"))
                .field("ended", time(workflow, "/ended_at"));
        workflow.path("errors")
                .forEach(error -> fields.field("error", text(error, "/task") + " " + text(error, "/error")));
        return fields + "\n" + tasks + section("Output", text(workflow, "/output"));
    }

    /** Indented, so that none of it passes for a heading. */
    static String section(String heading, String text) {
        return text.isBlank() ? "" : "\n" + heading + ":\n" + text.indent(2);
    }
}
