package dev.rouse.codingcli;

import dev.rouse.failure.Output;
import dev.rouse.failure.ReportedFailure;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** One CLI's particulars. An instance follows one run. */
sealed interface CodingCli permits ClaudeCode, Codex, GeminiCli, Opencode {

    static List<CodingCli> all() {
        return Stream.of(Cli.values()).map(Cli::particulars).toList();
    }

    /** The name of its executable. */
    String program();

    /** Asks for its events, connects Rouse's MCP server, and allows edits in its directory. */
    Invocation invoke(Turn turn);

    /** In characters. A CLI with a limit must be able to read a longer prompt from a file outside its directory. */
    default int longestPrompt() {
        return Integer.MAX_VALUE;
    }

    /** Whether it drops, when it exits, what a full pipe has not taken. */
    default boolean dropsUnreadOutput() {
        return false;
    }

    /** The options that Rouse sets, or that would undo those. */
    List<String> reservedOptions();

    AnswerText.Field answerField();

    /** @param text the event's {@link #answerField}, or nothing */
    void report(JsonNode event, Output text, TurnReport report);

    /** What it says when the session to resume does not exist. */
    Pattern sessionGone();

    /** The state after an event on standard output, or null for an event that is unknown or changes nothing. */
    @Nullable
    RunState read(JsonNode event);

    /** Likewise for a line on standard error. */
    default @Nullable RunState readErrorLine(String line) {
        return null;
    }

    /** The failing closing event with which standard error ends, if the CLI prints one there. */
    default @Nullable ReportedFailure closingFailureIn(String errorOutput) {
        return null;
    }

    /** The failure of a run that had no closing event, or null where the CLI states none in its usual words. */
    @Nullable
    ReportedFailure failureInText(EndedRun run);

    /** Adds what the CLI's wording, or the rest of its output, tells about a failure. */
    ReportedFailure explain(ReportedFailure failure, String errorOutput);
}
