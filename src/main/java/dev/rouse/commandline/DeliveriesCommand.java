package dev.rouse.commandline;

import dev.rouse.client.Query;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(description = "Lists deliveries, newest first.")
final class DeliveriesCommand extends Subcommand {

    @Parameters(
            paramLabel = "SEARCH",
            arity = "0..1",
            description = "An id, a source_id, or text in the subject or content.")
    @Nullable
    String search;

    @Mixin
    FilterOptions filter = new FilterOptions();

    @Option(
            names = {"-n", "--limit"},
            paramLabel = "COUNT",
            description = "How many; 20 by default.")
    int limit = 20;

    @Override
    boolean run() {
        Query query = Query.path("deliveries").with("q", search);
        for (var field : filter.stated().entrySet()) {
            query = query.with(field.getKey(), field.getValue());
        }
        JsonNode page = list(query, limit);
        print(page, found -> Views.deliveries(found.path("items")));
        if (!json && page.hasNonNull("next_cursor")) {
            terminal.warn("there may be more; raise --limit to see them");
        }
        return true;
    }
}
