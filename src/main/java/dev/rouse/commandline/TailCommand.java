package dev.rouse.commandline;

import static dev.rouse.client.ClientJson.text;
import static dev.rouse.commandline.Views.time;

import dev.rouse.client.Query;
import dev.rouse.commandline.terminal.TerminalText;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

@Command(description = "Shows the latest events, and follows new ones until it is stopped.")
final class TailCommand extends Subcommand {

    private static final int LONGEST_NOTE = 300;

    @Option(
            names = {"-n", "--lines"},
            paramLabel = "COUNT",
            description = "How many past events; 10 by default.")
    int lines = 10;

    @Option(names = "--agent", paramLabel = "AGENT", description = "Only those of this sender or recipient.")
    @Nullable
    String agent;

    @Option(names = "--thread", paramLabel = "KEY", description = "Only those of this thread.")
    @Nullable
    String thread;

    @Option(names = "--type", paramLabel = "TYPE", description = "Only those of this type, such as trigger_failed.")
    @Nullable
    String type;

    @Option(names = "--no-follow", description = "Ends after the past events.")
    boolean once;

    @Override
    boolean run() {
        if (lines < 0 || lines > 10_000) {
            throw mistake("--lines must be from 0 to 10,000");
        }
        Query feed = Query.path("activity")
                .with("agent", agent)
                .with("thread_key", thread)
                .with("type", type);
        JsonNode latest = list(feed.with("order", "newest"), lines + 1).path("items");
        if (once) {
            for (int index = Math.min(lines, latest.size()) - 1; index >= 0; index--) {
                print(latest.get(index), TailCommand::line);
            }
            return true;
        }
        // An event's id is the cursor after it. Reading forwards from an older one skips none that commits late.
        String cursor = latest.size() > lines ? text(latest.get(lines), "/id") : null;
        while (true) {
            JsonNode page = poll(feed.with("cursor", cursor).with("limit", 500));
            page.path("items").forEach(event -> print(event, TailCommand::line));
            cursor = text(page, "/next_cursor");
        }
    }

    private static String line(JsonNode event) {
        String who = event.has("to") ? text(event, "/from") + " -> " + text(event, "/to") : text(event, "/agent");
        String note = event.has("error") ? Views.error(event.path("error")) : text(event, "/detail");
        return Stream.of(
                        time(event, "/created_at"),
                        text(event, "/type"),
                        who,
                        text(event, "/delivery_id"),
                        TerminalText.line(note, LONGEST_NOTE))
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining("  "));
    }
}
