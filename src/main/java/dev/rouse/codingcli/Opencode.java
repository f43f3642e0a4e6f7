package dev.rouse.codingcli;

import dev.rouse.failure.Category;
import dev.rouse.failure.Output;
import dev.rouse.failure.ReportedFailure;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** opencode closes with an {@code error}, or with a {@code step_finish} that does not lead to tool calls. */
final class Opencode implements CodingCli {

    private static final Pattern ERROR = Pattern.compile("(?m)^Error: ");

    /** All that Anthropic's API says of a model that it does not have. */
    private static final Pattern BARE_MODEL = Pattern.compile("^model: (\\S++)$");

    private static final List<Wording> WORDINGS = List.of(
            new Wording(Category.INVALID, "^You must provide a message"),
            new Wording(Category.CAPACITY, "^Overloaded$"));

    private static final String CONFIG_VARIABLE = "OPENCODE_CONFIG_CONTENT";
    private static final Pattern DENIED =
            Pattern.compile("^The user (rejected permission|has specified a rule)|unavailable tool");
    private static final Pattern GONE = Pattern.compile("Session not found");

    private boolean stepFailed;
    /** After an overflow its next step sums up the session, and is not the answer. */
    private boolean compacting;

    @Override
    public String program() {
        return "opencode";
    }

    @Override
    public Invocation invoke(Turn turn) {
        var arguments = new ArrayList<>(List.of("run", "--format=json"));
        if (turn.sessionId() != null) {
            arguments.add("--session=" + turn.sessionId());
        } else if (!turn.hasAny("--title")) {
            // Otherwise it has a model write one, and does not report those tokens.
            arguments.add("--title=Rouse");
        }
        arguments.addAll(turn.args());
        ObjectNode config =
                CliSettings.parse(CONFIG_VARIABLE, turn.environment().getOrDefault(CONFIG_VARIABLE, ""));
        CliSettings.describeServer(config.withObjectProperty("mcp"), "remote", turn, "{env:%s}")
                .put("enabled", true)
                .put("oauth", false);
        config.withObjectProperty("permission").put("rouse_*", "allow");
        config.withObjectProperty("experimental").put("continue_loop_on_deny", true);
        if (!turn.hasAny("--auto") && !config.at("/tools/bash").isBoolean()) {
            // By default it has a shell with no sandbox. Unlike a permission, this yields to the user's own.
            config.withObjectProperty("tools").put("bash", false);
        }
        return new Invocation(arguments, Map.of(CONFIG_VARIABLE, config.toString()), turn.prompt(), null);
    }

    @Override
    public boolean dropsUnreadOutput() {
        return true;
    }

    @Override
    public List<String> reservedOptions() {
        return List.of("--format", "--session", "-s", "--continue", "-c");
    }

    @Override
    public AnswerText.Field answerField() {
        return new AnswerText.Field("text", 2);
    }

    @Override
    public void report(JsonNode event, Output text, TurnReport report) {
        report.nameSession(event.path("sessionID"));
        JsonNode part = event.path("part");
        switch (event.path("type").asString("")) {
            case "text" -> {
                if (!isOwnText(event)) {
                    report.note(part.path("text").asString(""));
                    report.answer(text);
                }
            }
            case "tool_use" -> reportTool(part, report);
            case "step_finish" -> reportUsage(part, report);
            case "error" -> report.note(event.at("/error/data/message").asString(""));
            default -> {}
        }
    }

    /** After it has summed up a long session, it tells the model to go on. */
    private static boolean isOwnText(JsonNode event) {
        return event.at("/part/synthetic").asBoolean(false);
    }

    /** A call of a tool that is turned off arrives as one of the tool "invalid". */
    private static void reportTool(JsonNode part, TurnReport report) {
        JsonNode state = part.path("state");
        boolean invalid = part.path("tool").asString("").equals("invalid");
        String tool = (invalid ? state.path("input") : part).path("tool").asString("");
        String error = (invalid ? state.path("input") : state).path("error").asString("");
        report.callTool(tool, state.path("input"));
        report.showToolResult(state.path("output").asString(error));
        if (DENIED.matcher(error).find()) {
            report.deny(part.path("callID"), tool);
        }
    }

    private static void reportUsage(JsonNode step, TurnReport report) {
        JsonNode tokens = step.path("tokens");
        if (tokens.isObject()) {
            report.count(new Usage(
                    Usage.add(tokens, "/input", "/cache/read", "/cache/write"),
                    Usage.add(tokens, "/output", "/reasoning"),
                    Usage.cost(step.path("cost"))));
        }
    }

    @Override
    public Pattern sessionGone() {
        return GONE;
    }

    @Override
    public @Nullable RunState read(JsonNode event) {
        return switch (event.path("type").asString("")) {
            case "step_start" -> startStep();
            case "text" -> isOwnText(event) ? RunState.WORKING : null;
            case "step_finish" ->
                stepFailed ? null : finishStep(event.at("/part/reason").asString(""));
            case "error" -> event.at("/error/data").isObject() ? fail(event.path("error")) : null;
            default -> null;
        };
    }

    private RunState startStep() {
        stepFailed = false;
        return RunState.WORKING;
    }

    private @Nullable RunState finishStep(String reason) {
        if (compacting) {
            compacting = false;
            return null;
        }
        return switch (reason) {
            case "stop" -> RunState.SUCCEEDED;
            case "length" -> cutShort("The answer was cut off at the model's output limit");
            case "content-filter" -> cutShort("The answer was blocked by the provider's content filter");
            default -> null;
        };
    }

    private static RunState cutShort(String message) {
        return new RunState.Failed(ReportedFailure.of(message).orCategory(Category.INVALID));
    }

    private RunState fail(JsonNode error) {
        stepFailed = true;
        String name = error.path("name").asString("");
        compacting = name.equals("ContextOverflowError");
        ReportedFailure failure = ReportedFailure.of(error.at("/data/message").asString(name))
                .withStatus(error.at("/data/statusCode").asInt(0))
                .orCategory(name.equals("ProviderAuthError") ? Category.AUTH : null)
                .orCategory(compacting ? Category.INVALID : null);
        return new RunState.Failed(failure, compacting);
    }

    @Override
    public @Nullable ReportedFailure failureInText(EndedRun run) {
        return run.lastError(ERROR, run.errorOutput());
    }

    @Override
    public ReportedFailure explain(ReportedFailure failure, String errorOutput) {
        String message = BARE_MODEL.matcher(failure.message()).replaceFirst("The model $1 does not exist");
        return Wording.categorize(failure.withMessage(message), WORDINGS);
    }
}
