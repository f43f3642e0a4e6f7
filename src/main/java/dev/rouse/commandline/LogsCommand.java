package dev.rouse.commandline;

import static dev.rouse.client.ClientJson.text;

import dev.rouse.client.Query;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(description = "Prints the output of a delivery's command; with -f, until it has ended.")
@SuppressWarnings("NullAway.Init")
final class LogsCommand extends Subcommand {

    @Parameters(paramLabel = "ID", description = "Of a delivery.")
    String id;

    @Option(
            names = {"-f", "--follow"},
            description = "Follows it, through any retries. Fails unless it is delivered.")
    boolean follow;

    private int attempt;

    @Override
    boolean run() {
        Query output = Query.path("deliveries", id, "output");
        JsonNode page = rouse.get(output);
        while (true) {
            page.path("items").forEach(this::printPiece);
            if (page.path("ended").asBoolean(false)
                    || (!follow && page.path("items").isEmpty())) {
                break;
            }
            Query next = output.with("cursor", text(page, "/next_cursor"));
            page = follow ? poll(next) : rouse.get(next);
        }
        if (!follow) {
            return true;
        }
        JsonNode delivery = rouse.get(Query.path("deliveries", id));
        boolean delivered = text(delivery, "/state").equals("delivered");
        if (!delivered || attempt == 0) {
            terminal.warn(Views.outcome(delivery));
        }
        return delivered;
    }

    private void printPiece(JsonNode piece) {
        int previous = attempt;
        attempt = piece.path("attempt").asInt();
        if (json) {
            terminal.printJson(piece);
            return;
        }
        if (previous != 0 && previous != attempt) {
            terminal.warn("attempt " + attempt);
        }
        if (text(piece, "/stream").equals("stderr")) {
            terminal.printError(text(piece, "/text"));
        } else {
            terminal.print(text(piece, "/text"));
        }
    }
}
