package dev.rouse.codingcli;

import dev.rouse.failure.Category;
import dev.rouse.failure.Output;
import dev.rouse.failure.ReportedFailure;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Gemini CLI closes with a {@code result} event, or under {@code -o json} with one document. It exits 0 after a blocked,
 * empty or unfinished answer. The status and the kind of an API error are only in its dump on standard error.
 */
final class GeminiCli implements CodingCli {

    private static final Pattern FATAL = Pattern.compile("(?m)^An unexpected critical error occurred: ?");

    /** Lines of its log also start with "[ERROR]", but go on with a component in brackets. */
    private static final Pattern BAD_ANSWER = Pattern.compile("(?m)^\\[ERROR] (?!\\[)(.++)\\s*+\\z");

    private static final String DUMP = "Error when talking to Gemini API";
    private static final Pattern DUMPED_STATUS = Pattern.compile("(?m)^  (?:status|code): (\\d{3})\\b");
    private static final Pattern DUMPED_CAUSE = Pattern.compile("(?m)^  \\[cause]: (?:\\w*Error: )?(.++)");
    private static final Pattern WRAPPED = Pattern.compile("(?s)\\[API Error: (.*)]");
    private static final Pattern STATUS_SUFFIX = Pattern.compile(" \\(Status: (\\d{3})\\)$");

    private static final List<Wording> WORDINGS = List.of(
            new Wording(Category.INVALID, "response was (blocked|truncated)|^No input provided"),
            new Wording(Category.NETWORK, "without a finish reason|^terminated"),
            new Wording(Category.CAPACITY, "model returned (an empty|reasoning)|Model stream ended with "),
            new Wording(Category.CONFIG, "not running in a trusted directory"));

    /** A tool that its policy denies outright is not even registered. */
    private static final Pattern DENIED = Pattern.compile("policy_violation|tool_not_registered|Path not in workspace");

    private static final Pattern GONE = Pattern.compile("Error resuming session");
    /** What Gemini CLI would take for a command, or for a file to put in the prompt. */
    private static final Pattern SPECIAL = Pattern.compile("\\A\\s*+[/?]|@");

    /** It reports a success when it has dropped a prompt for its length. */
    private static final ReportedFailure UNANSWERED = ReportedFailure.of(
                    "Gemini CLI gave no answer: the prompt does not fit the context window, or a hook stopped it")
            .orCategory(Category.INVALID);

    private static final String VERBATIM_COMMAND = "prompt = 'The message is all that follows the word /rouse.'\n";

    private String lastError = "";
    private final Map<String, String> runningTools = new HashMap<>();
    /** Whether the prompt is the last thing that was said. */
    private boolean unanswered;

    @Override
    public String program() {
        return "gemini";
    }

    /** No option adds an MCP server, and the system's settings must belong to root. So it gets a home of its own. */
    @Override
    public Invocation invoke(Turn turn) {
        var arguments = new ArrayList<>(List.of("--output-format=stream-json"));
        if (!turn.hasAny("--approval-mode", "--yolo", "-y")) {
            arguments.add("--approval-mode=auto_edit");
        }
        if (turn.hasAny("--allowed-mcp-server-names")) {
            arguments.add("--allowed-mcp-server-names=rouse");
        }
        if (turn.sessionId() != null) {
            arguments.add("--resume=" + turn.sessionId());
        }
        arguments.addAll(turn.args());
        var home = new Invocation.Home(
                "GEMINI_CLI_HOME",
                Map.of(
                        ".gemini/settings.json", own -> withRouse(own, turn),
                        ".gemini/commands/rouse.toml", own -> VERBATIM_COMMAND),
                List.of(".gemini/tmp", ".gemini/history"));
        // What follows a custom command reaches the model as it is.
        String input = SPECIAL.matcher(turn.prompt()).find() ? "/rouse\n" + turn.prompt() : turn.prompt();
        return new Invocation(arguments, Map.of("GEMINI_CLI_TRUST_WORKSPACE", "true"), input, home);
    }

    private static String withRouse(String own, Turn turn) {
        ObjectNode settings = CliSettings.parse("Gemini CLI's settings.json", own);
        CliSettings.describeServer(settings.withObjectProperty("mcpServers"), "http", turn, "${%s}")
                .put("trust", true);
        if (settings.at("/mcp/allowed") instanceof ArrayNode allowed) {
            allowed.add("rouse");
        }
        return settings.toString();
    }

    @Override
    public boolean dropsUnreadOutput() {
        return true;
    }

    @Override
    public List<String> reservedOptions() {
        return List.of(
                "--output-format",
                "-o",
                "--resume",
                "-r",
                "--session-id",
                "--session-file",
                "--prompt-interactive",
                "-i");
    }

    @Override
    public AnswerText.Field answerField() {
        return new AnswerText.Field("content", 1);
    }

    @Override
    public void report(JsonNode event, Output text, TurnReport report) {
        switch (event.path("type").asString("")) {
            case "init" -> report.nameSession(event.path("session_id"));
            case "message" -> {
                if (event.path("role").asString("").equals("assistant")) {
                    report.continueAnswer(text);
                }
            }
            case "tool_use" -> {
                String tool = event.path("tool_name").asString("");
                if (runningTools.size() < TurnReport.MOST_DENIED_CALLS) {
                    runningTools.put(event.path("tool_id").asString(""), tool);
                }
                report.callTool(tool, event.path("parameters"));
            }
            case "tool_result" -> {
                String tool = runningTools.remove(event.path("tool_id").asString(""));
                report.showToolResult(
                        event.path("output").asString(event.at("/error/message").asString("")));
                if (tool != null
                        && DENIED.matcher(event.path("error").toString()).find()) {
                    report.deny(event.path("tool_id"), tool);
                }
            }
            case "error" -> report.note(event.path("message").asString(""));
            case "result" -> reportUsage(event.path("stats"), report);
            default -> {}
        }
    }

    /** Only the total includes the model's thinking. */
    private static void reportUsage(JsonNode stats, TurnReport report) {
        if (stats.has("input_tokens")) {
            long input = stats.path("input_tokens").asLong(0);
            long output = stats.path("output_tokens").asLong(0);
            report.count(Usage.ofTokens(
                    input, Math.max(output, stats.path("total_tokens").asLong(0) - input)));
        }
    }

    @Override
    public Pattern sessionGone() {
        return GONE;
    }

    @Override
    public @Nullable RunState read(JsonNode event) {
        String type = event.path("type").asString("");
        if (type.equals("error") && event.path("severity").asString("").equals("error")) {
            lastError = event.path("message").asString("");
        }
        if (type.equals("message") || type.equals("tool_use")) {
            unanswered = event.path("role").asString("").equals("user");
        }
        return switch (type) {
            case "init" -> RunState.WORKING;
            case "result" -> result(event);
            case "" -> document(event);
            default -> null;
        };
    }

    private @Nullable RunState result(JsonNode result) {
        return switch (result.path("status").asString("")) {
            case "success" -> unanswered ? new RunState.Failed(UNANSWERED) : RunState.SUCCEEDED;
            case "error" -> new RunState.Failed(failure(result.path("error")));
            default -> null;
        };
    }

    private @Nullable RunState document(JsonNode document) {
        boolean answers = document.has("response") && document.has("stats");
        if (document.at("/error/message").isString() && (answers || document.has("session_id"))) {
            return new RunState.Failed(failure(document.path("error")));
        }
        return answers ? RunState.SUCCEEDED : null;
    }

    private ReportedFailure failure(JsonNode error) {
        return ReportedFailure.of(error.path("message").asString(lastError))
                .withStatus(error.path("code").asInt(0));
    }

    @Override
    public @Nullable ReportedFailure closingFailureIn(String errorOutput) {
        JsonNode last = EventSplitter.parse(errorOutput.substring(errorOutput.lastIndexOf("\n{") + 1));
        return last != null && document(last) instanceof RunState.Failed failed ? failed.failure() : null;
    }

    @Override
    public @Nullable ReportedFailure failureInText(EndedRun run) {
        Matcher badAnswer = BAD_ANSWER.matcher(run.errorOutput());
        if (badAnswer.find()) {
            return ReportedFailure.of(badAnswer.group(1));
        }
        if (!lastError.isEmpty()) {
            return ReportedFailure.of(lastError);
        }
        Category ofExit = switch (run.exitCode()) {
            case 41 -> Category.AUTH;
            case 42 -> Category.INVALID;
            case 44, 52, 55 -> Category.CONFIG; // its sandbox, its settings, an untrusted folder
            default -> null;
        };
        ReportedFailure fatal = run.lastError(FATAL, run.errorOutput());
        return fatal == null && ofExit != null ? ReportedFailure.of("").orCategory(ofExit) : fatal;
    }

    @Override
    public ReportedFailure explain(ReportedFailure failure, String errorOutput) {
        Matcher wrapped = WRAPPED.matcher(failure.message());
        ReportedFailure plain = wrapped.lookingAt() ? failure.withMessage(wrapped.group(1)) : failure;
        Matcher suffix = STATUS_SUFFIX.matcher(plain.message());
        if (suffix.find()) {
            plain = plain.withStatus(Integer.parseInt(suffix.group(1))).withMessage(suffix.replaceFirst(""));
        }
        int dump = errorOutput.lastIndexOf(DUMP);
        return Wording.categorize(dump < 0 ? plain : withDump(plain, errorOutput.substring(dump)), WORDINGS);
    }

    private static ReportedFailure withDump(ReportedFailure failure, String dump) {
        Matcher cause = DUMPED_CAUSE.matcher(dump);
        if (cause.find()) {
            return failure.withMessage(failure.message() + ": " + cause.group(1));
        }
        Matcher dumped = DUMPED_STATUS.matcher(dump);
        int status = dumped.find() ? Integer.parseInt(dumped.group(1)) : 0;
        if (status != 429 || !dump.contains("QuotaError")) {
            return failure.withStatus(status);
        }
        // A minute's limit and a spent quota have the same words, but not the same class.
        return failure.orCategory(dump.contains("TerminalQuotaError") ? Category.QUOTA : Category.RATE_LIMIT);
    }
}
