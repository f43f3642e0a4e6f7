package dev.rouse.commandline;

import static dev.rouse.client.ClientJson.text;

import dev.rouse.client.ClientJson;
import dev.rouse.client.Query;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

@Command(description = "Sends a message, and prints the id of each delivery.")
@SuppressWarnings("NullAway.Init")
final class SendCommand extends Subcommand {

    @Parameters(index = "0", paramLabel = "TO", description = "An agent, or several with commas between them.")
    String to;

    @Parameters(index = "1", paramLabel = "TEXT", arity = "0..1", description = "By default, or as -, standard input.")
    @Nullable
    String content;

    @Option(names = "--wait", description = "Waits for the end and prints the result. Fails unless it is delivered.")
    boolean await;

    @Option(names = "--thread", paramLabel = "KEY", description = "The conversation that it belongs to.")
    @Nullable
    String thread;

    @Option(names = "--subject", paramLabel = "TEXT", description = "A line that lists show.")
    @Nullable
    String subject;

    @Option(names = "--payload", paramLabel = "JSON", description = "Any JSON. With it, TEXT is empty by default.")
    @Nullable
    String payload;

    @Option(
            names = "--source-id",
            paramLabel = "KEY",
            description = "Sending again under the same key runs nothing again.")
    @Nullable
    String sourceId;

    @Option(names = "--from", paramLabel = "AGENT", description = "Who hears of a failure. By default the key's agent.")
    @Nullable
    String from;

    @Option(names = "--priority", paramLabel = "LEVEL", description = "low, normal, high or urgent.")
    @Nullable
    String priority;

    @Option(names = "--delay", paramLabel = "DURATION", description = "As in 30s, 10m or 2h.")
    @Nullable
    String delay;

    @Option(names = "--reply", description = "Also sends the result back to the sender.")
    boolean reply;

    @Option(names = "--topic", description = "TO is a topic, whose subscribers get the message.")
    boolean topic;

    @Override
    boolean run() {
        JsonNode trigger = start(Query.path("triggers"), request(), sourceId);
        if (trigger.path("deliveries").isEmpty()) {
            terminal.warn("no agent subscribes to " + to);
        }
        if (await) {
            return awaitResults(trigger);
        }
        if (json) {
            terminal.printJson(trigger);
            return true;
        }
        for (JsonNode delivery : trigger.path("deliveries")) {
            terminal.println(text(delivery, "/id"));
            if (delivery.hasNonNull("held_by") || !Views.isOpen(delivery)) {
                terminal.warn(Views.outcome(delivery));
            }
        }
        return true;
    }

    private ObjectNode request() {
        ObjectNode request = ClientJson.object();
        if (topic) {
            request.put("topic", to);
        } else {
            ArrayNode names = request.putArray("to");
            Stream.of(to.split(",", -1)).map(String::strip).forEach(names::add);
        }
        if (payload != null) {
            request.set("payload", ClientJson.parse("--payload", payload));
        }
        String text = "-".equals(content) || (content == null && payload == null) ? terminal.readInput() : content;
        return request.put("content", text == null || text.isEmpty() ? null : text)
                .put("thread_key", thread)
                .put("subject", subject)
                .put("from", from)
                .put("priority", priority)
                .put("delay", delay)
                .put("reply", reply);
    }

    private boolean awaitResults(JsonNode accepted) {
        JsonNode trigger = accepted;
        Set<String> told = new HashSet<>();
        while (trigger.path("deliveries").valueStream().anyMatch(Views::isOpen)) {
            // A wait for a retry or a paused agent would otherwise look like a hang.
            trigger.path("deliveries")
                    .valueStream()
                    .filter(delivery -> Views.isOpen(delivery)
                            && !text(delivery, "/state").equals("running")
                            && (delivery.hasNonNull("held_by") || delivery.hasNonNull("last_error")))
                    .map(Views::outcome)
                    .filter(told::add)
                    .forEach(terminal::warn);
            trigger = poll(Query.path("triggers", text(accepted, "/id")));
        }
        if (json) {
            terminal.printJson(trigger);
        }
        boolean allDelivered = true;
        for (JsonNode delivery : trigger.path("deliveries")) {
            if (!text(delivery, "/state").equals("delivered")) {
                allDelivered = false;
                terminal.warn(Views.outcome(delivery));
            } else if (!json) {
                printResult(delivery, trigger.path("deliveries").size() > 1);
            }
        }
        return allDelivered;
    }

    private void printResult(JsonNode listed, boolean oneOfSeveral) {
        // A trigger leaves out results once they are too large together.
        JsonNode delivery = listed.path("result_truncated").asBoolean(false)
                ? rouse.get(Query.path("deliveries", text(listed, "/id")))
                : listed;
        String result = text(delivery, "/result");
        if (oneOfSeveral) {
            terminal.print(text(delivery, "/to") + ":\n" + result.indent(2));
        } else if (!result.isEmpty()) {
            terminal.println(result);
        }
        if (delivery.path("result_truncated").asBoolean(false)) {
            terminal.warn(
                    "the result of %s was over 1 MiB, and its middle is left out".formatted(text(delivery, "/to")));
        }
    }
}
