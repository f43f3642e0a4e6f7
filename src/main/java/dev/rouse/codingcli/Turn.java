package dev.rouse.codingcli;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One prompt for a CLI.
 *
 * @param sessionId the session to resume, or null for a new one
 * @param args the user's own arguments
 * @param environment what the CLI is given anyway
 */
public record Turn(String prompt, @Nullable String sessionId, List<String> args, Map<String, String> environment) {

    /** The variable that has the attempt's key. A CLI is told only this name, so the key is in no argument or file. */
    public static final String KEY_VARIABLE = "ROUSE_KEY";

    public static final String URL_VARIABLE = "ROUSE_URL";

    String mcpUrl() {
        return requireNonNull(environment.get(URL_VARIABLE)) + "/mcp";
    }

    boolean hasAny(String... options) {
        return Stream.of(options).anyMatch(option -> has(args, option));
    }

    static boolean has(List<String> args, String option) {
        return args.stream().anyMatch(arg -> arg.equals(option) || arg.startsWith(option + "="));
    }
}
