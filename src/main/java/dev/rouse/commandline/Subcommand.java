package dev.rouse.commandline;

import static dev.rouse.client.ClientJson.text;

import dev.rouse.client.ClientFailure;
import dev.rouse.client.ClientJson;
import dev.rouse.client.Patience;
import dev.rouse.client.Query;
import dev.rouse.client.RouseClient;
import dev.rouse.commandline.terminal.Terminal;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** What the subcommands share. Picocli fills in their fields. */
@Command(sortOptions = false, sortSynopsis = false, abbreviateSynopsis = true)
@SuppressWarnings("NullAway.Init")
abstract class Subcommand implements Callable<Integer> {

    private static final Duration RESTART = Duration.ofMinutes(5);
    private static final Duration LOST_REPLY = Duration.ofSeconds(15);
    private static final int LARGEST_PAGE = 500;

    @Option(names = "--json", order = 100, description = "Prints JSON, as the REST API has it.")
    boolean json;

    @Spec
    CommandSpec spec;

    Terminal terminal;
    RouseClient rouse;

    final Subcommand on(Terminal terminal) {
        this.terminal = terminal;
        this.rouse = RouseClient.of(terminal.environment());
        return this;
    }

    /** Returns whether it succeeded. */
    abstract boolean run();

    @Override
    public final Integer call() {
        return run() ? 0 : RouseCommand.FAILED;
    }

    final void print(JsonNode value, Function<JsonNode, Object> asText) {
        if (json) {
            terminal.printJson(value);
        } else {
            terminal.println(asText.apply(value).toString());
        }
    }

    final ParameterException mistake(String message) {
        return new ParameterException(spec.commandLine(), message);
    }

    /** One long poll of many, which a restart of Rouse does not end. */
    final JsonNode poll(Query query) {
        return new Patience(RESTART, terminal::warn).call(() -> rouse.get(query.waiting()));
    }

    /** Starts a trigger or a workflow under a source_id, which makes it safe to send again after a lost reply. */
    final JsonNode start(Query path, ObjectNode request, @Nullable String statedSourceId) {
        if (statedSourceId != null || !request.hasNonNull("source_id")) {
            request.put(
                    "source_id",
                    statedSourceId != null ? statedSourceId : UUID.randomUUID().toString());
        }
        try {
            return rouse.post(path, request);
        } catch (ClientFailure.Unavailable first) {
            if (!first.wasSent()) {
                throw first;
            }
            try {
                return new Patience(LOST_REPLY, terminal::warn).call(() -> rouse.post(path, request));
            } catch (ClientFailure.Unavailable last) {
                throw new ClientFailure("%s. It may have been stored. To send it safely again, add --source-id %s"
                        .formatted(last.getMessage(), text(request, "/source_id")));
            }
        }
    }

    /** Up to this many items of a list, as one page. */
    final JsonNode list(Query query, int limit) {
        ObjectNode all = ClientJson.object();
        ArrayNode items = all.putArray("items");
        String cursor = null;
        do {
            JsonNode page = rouse.get(query.with("limit", Math.min(limit - items.size(), LARGEST_PAGE))
                    .with("cursor", cursor));
            items.addAll(page.path("items").values());
            cursor = page.path("next_cursor").stringValue(null);
        } while (cursor != null && items.size() < limit);
        return all.put("next_cursor", cursor);
    }

    /** An id may be a delivery's, a trigger's or a workflow's, so each call is tried until one knows it. */
    static <T> T firstFound(String id, List<Supplier<T>> calls) {
        for (Supplier<T> call : calls) {
            try {
                return call.get();
            } catch (ClientFailure.Refused e) {
                if (!e.code().equals("not_found")) {
                    throw e;
                }
            }
        }
        throw new ClientFailure(
                "Nothing that this applies to has the id %s. `rouse deliveries` lists ids".formatted(id));
    }
}
