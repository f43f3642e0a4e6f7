package dev.rouse.codingcli;

import dev.rouse.failure.Category;
import dev.rouse.failure.Output;
import dev.rouse.failure.ReportedFailure;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Codex closes with {@code turn.completed} or {@code turn.failed}. Its {@code error} events may be overcome. */
final class Codex implements CodingCli {

    /** Codex repeats this without end while it cannot connect. */
    private static final String NO_NETWORK = "Reconnecting... waiting for network";

    private static final int NO_NETWORK_LIMIT = 5;

    private static final Pattern ERROR = Pattern.compile("(?m)^ERROR: |^(?=No prompt provided)");

    /** Lines of standard error that are no sign of progress. */
    private static final Pattern LOG = Pattern.compile("\\d{4}-\\d\\d-\\d\\dT|ERROR: |warning: |turn interrupted");

    private static final Pattern TOKEN_COUNT = Pattern.compile("\\Rtokens used\\R[\\d,]++$");

    private static final List<Wording> WORDINGS = List.of(
            new Wording(Category.INVALID, "reason: (content_filter|max_output_tokens)|^No prompt provided"),
            new Wording(Category.QUOTA, "^Quota exceeded"),
            new Wording(Category.NETWORK, Pattern.quote(NO_NETWORK)));

    private static final Pattern NOT_APPROVED = Pattern.compile("user (cancelled|rejected)|requires approval");
    private static final Pattern GONE = Pattern.compile("no rollout found");

    private @Nullable String lastError;
    private int failedConnections;

    @Override
    public String program() {
        return "codex";
    }

    @Override
    public Invocation invoke(Turn turn) {
        var arguments = new ArrayList<>(List.of("exec", "--json"));
        if (!turn.hasAny("--skip-git-repo-check")) {
            arguments.add("--skip-git-repo-check");
        }
        Stream.of(
                        "sandbox_mode=\"workspace-write\"",
                        // The snapshot is a file with the environment, and so with the key.
                        "features.shell_snapshot=false",
                        "mcp_servers.rouse.url=\"" + turn.mcpUrl() + "\"",
                        "mcp_servers.rouse.bearer_token_env_var=\"" + Turn.KEY_VARIABLE + "\"",
                        "mcp_servers.rouse.default_tools_approval_mode=\"approve\"",
                        "mcp_servers.rouse.enabled=true",
                        "mcp_servers.rouse.required=true")
                .forEach(setting -> arguments.add("--config=" + setting));
        arguments.addAll(turn.args());
        if (turn.sessionId() != null) {
            arguments.addAll(List.of("resume", turn.sessionId()));
        }
        arguments.add("-");
        return new Invocation(arguments, Map.of(), turn.prompt(), null);
    }

    @Override
    public int longestPrompt() {
        return 1 << 20;
    }

    @Override
    public List<String> reservedOptions() {
        return List.of("exec", "resume", "--json", "-");
    }

    @Override
    public AnswerText.Field answerField() {
        return new AnswerText.Field("text", 2);
    }

    @Override
    public void report(JsonNode event, Output text, TurnReport report) {
        JsonNode usage = event.path("usage");
        switch (event.path("type").asString("")) {
            case "thread.started" -> report.nameSession(event.path("thread_id"));
            case "item.started" -> reportCall(event.path("item"), report);
            case "item.completed" -> reportItem(event.path("item"), text, report);
            case "error" -> report.note(event.path("message").asString(""));
            case "turn.completed" -> {
                if (usage.has("input_tokens")) {
                    report.total(Usage.ofTokens(Usage.add(usage, "/input_tokens"), Usage.add(usage, "/output_tokens")));
                }
            }
            default -> {}
        }
    }

    private static void reportCall(JsonNode item, TurnReport report) {
        switch (item.path("type").asString("")) {
            case "command_execution" -> report.callTool("shell", item.path("command"));
            case "mcp_tool_call" -> report.callTool(mcpTool(item), item.path("arguments"));
            case "file_change" -> report.callTool("apply_patch", item.path("changes"));
            case "web_search" -> report.callTool("web_search", item.path("query"));
            default -> {}
        }
    }

    private static void reportItem(JsonNode item, Output text, TurnReport report) {
        switch (item.path("type").asString("")) {
            case "agent_message" -> {
                report.note(item.path("text").asString(""));
                report.answer(text);
            }
            case "command_execution" -> {
                report.showToolResult(item.path("aggregated_output").asString(""));
                // A command that needed approval fails without having had an exit code.
                if (!item.path("exit_code").isNumber()
                        && item.path("status").asString("").matches("declined|failed")) {
                    report.deny(item.path("id"), "shell");
                }
            }
            case "mcp_tool_call" -> {
                String error = item.at("/error/message").asString("");
                report.showToolResult(item.at("/result/content/0/text").asString(error));
                if (NOT_APPROVED.matcher(error).find()) {
                    report.deny(item.path("id"), mcpTool(item));
                }
            }
            case "error" -> report.note(item.path("message").asString(""));
            default -> {}
        }
    }

    private static String mcpTool(JsonNode item) {
        return "mcp__" + item.path("server").asString("") + "__"
                + item.path("tool").asString("");
    }

    @Override
    public Pattern sessionGone() {
        return GONE;
    }

    @Override
    public @Nullable RunState read(JsonNode event) {
        return switch (event.path("type").asString("")) {
            case "turn.started" -> startTurn();
            case "item.started", "item.updated", "item.completed" ->
                event.at("/item/type").asString("").equals("error") ? null : progress();
            case "error" -> error(event.path("message").asString(""));
            case "turn.completed" -> RunState.SUCCEEDED;
            case "turn.failed" ->
                new RunState.Failed(
                        ReportedFailure.of(event.at("/error/message").asString("")));
            default -> null;
        };
    }

    @Override
    public @Nullable RunState readErrorLine(String line) {
        if (line.startsWith("ERROR: " + NO_NETWORK)) {
            return error(NO_NETWORK);
        }
        return failedConnections == 0 || LOG.matcher(line).lookingAt() ? null : progress();
    }

    private RunState startTurn() {
        lastError = null;
        failedConnections = 0;
        return RunState.WORKING;
    }

    private @Nullable RunState progress() {
        boolean wasStuck = failedConnections >= NO_NETWORK_LIMIT;
        RunState working = startTurn();
        return wasStuck ? working : null;
    }

    private @Nullable RunState error(String message) {
        lastError = message;
        return message.startsWith(NO_NETWORK) && ++failedConnections >= NO_NETWORK_LIMIT
                ? new RunState.Stuck(ReportedFailure.of("Codex cannot reach its model server: " + message))
                : null;
    }

    @Override
    public @Nullable ReportedFailure failureInText(EndedRun run) {
        ReportedFailure printed = run.lastError(ERROR, run.errorOutput());
        return printed == null && lastError != null && run.gaveUp() ? ReportedFailure.of(lastError) : printed;
    }

    @Override
    public ReportedFailure explain(ReportedFailure failure, String errorOutput) {
        String message = TOKEN_COUNT.matcher(failure.message()).replaceFirst("");
        // Codex passes on the body of a 400 as it came, and words every other status itself.
        return Wording.categorize(failure.withMessage(message).withStatus(message.startsWith("{") ? 400 : 0), WORDINGS);
    }
}
