package dev.rouse.commandline;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which deliveries to list or change. */
final class FilterOptions {

    @Option(
            names = "--state",
            paramLabel = "STATE",
            description = "queued, running, retrying, delivered, stored, failed or canceled.")
    @Nullable
    String state;

    @Option(names = "--to", paramLabel = "AGENT", description = "Only those to this agent.")
    @Nullable
    String to;

    @Option(names = "--from", paramLabel = "AGENT", description = "Only those from this agent.")
    @Nullable
    String from;

    @Option(names = "--thread", paramLabel = "KEY", description = "Only those of this thread.")
    @Nullable
    String thread;

    @Option(names = "--category", paramLabel = "NAME", description = "Only those whose last error has this category.")
    @Nullable
    String category;

    /** By the API's names, and only those that were given. */
    Map<String, String> stated() {
        Map<String, String> fields = new LinkedHashMap<>();
        fields.put("state", state);
        fields.put("to", to);
        fields.put("from", from);
        fields.put("thread_key", thread);
        fields.put("category", category);
        fields.values().removeIf(Objects::isNull);
        return fields;
    }
}
