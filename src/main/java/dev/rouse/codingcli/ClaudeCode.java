package dev.rouse.codingcli;

import static java.util.stream.Collectors.joining;

import dev.rouse.failure.Category;
import dev.rouse.failure.Output;
import dev.rouse.failure.ReportedFailure;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Claude Code closes with a {@code result}. Its {@code is_error} decides, as {@code subtype} says "success" for API errors. */
final class ClaudeCode implements CodingCli {

    private static final Pattern ERROR = Pattern.compile("(?m)^(?=(?:API )?Error: )");

    private static final List<Wording> WORDINGS = List.of(
            new Wording(Category.INVALID, "safeguards flagged|Input must be provided"),
            new Wording(Category.QUOTA, "Reached maximum budget|Exceeded USD budget"),
            new Wording(Category.CONFIG, "issue with the selected model"),
            new Wording(Category.UNKNOWN, "Reached max(imum number of)? turns"));

    private static final Pattern GONE = Pattern.compile("No conversation found");

    private @Nullable Instant resetsAt;
    private long inputTokens;

    @Override
    public String program() {
        return "claude";
    }

    @Override
    public Invocation invoke(Turn turn) {
        ObjectNode mcp = CliSettings.empty();
        CliSettings.describeServer(mcp.putObject("mcpServers"), "http", turn, "${%s}");
        var arguments = new ArrayList<>(List.of(
                "--print",
                "--verbose",
                "--input-format=stream-json",
                "--output-format=stream-json",
                "--include-partial-messages",
                "--mcp-config=" + mcp,
                "--allowedTools=mcp__rouse"));
        if (!turn.hasAny("--permission-mode", "--dangerously-skip-permissions")) {
            arguments.add("--permission-mode=acceptEdits");
        }
        if (turn.sessionId() != null) {
            arguments.add("--resume=" + turn.sessionId());
        }
        arguments.addAll(turn.args());
        // This keeps /commands and @files as text. It also holds back the list of skills, so it is set only if needed.
        boolean verbatim =
                turn.prompt().stripLeading().startsWith("/") || turn.prompt().contains("@");
        ObjectNode input = CliSettings.empty().put("type", "user").put("client_composed", verbatim);
        input.putObject("message").put("role", "user").put("content", turn.prompt());
        return new Invocation(arguments, Map.of(), input + "\n", null);
    }

    @Override
    public List<String> reservedOptions() {
        return List.of("--input-format", "--output-format", "--resume", "-r", "--continue", "-c", "--session-id");
    }

    @Override
    public AnswerText.Field answerField() {
        return new AnswerText.Field("result", 1);
    }

    @Override
    public void report(JsonNode event, Output text, TurnReport report) {
        switch (event.path("type").asString("")) {
            case "system" -> reportSystem(event, report);
            case "assistant", "user" -> event.at("/message/content").forEach(block -> reportBlock(block, report));
            case "stream_event" -> reportResponse(event.path("event"), report);
            case "result" -> {
                report.answer(text);
                event.path("permission_denials").forEach(call -> reportDenial(call, report));
                reportUsage(event, report);
            }
            default -> {}
        }
    }

    private static void reportSystem(JsonNode event, TurnReport report) {
        switch (event.path("subtype").asString("")) {
            case "init" -> report.nameSession(event.path("session_id"));
            case "permission_denied" -> reportDenial(event, report);
            case "api_retry" -> report.note("Retrying: " + event.path("error").asString(""));
            default -> {}
        }
    }

    private static void reportDenial(JsonNode call, TurnReport report) {
        report.deny(call.path("tool_use_id"), call.path("tool_name").asString(""));
    }

    private static void reportBlock(JsonNode block, TurnReport report) {
        JsonNode content = block.path("content");
        switch (block.path("type").asString("")) {
            case "text" -> report.note(block.path("text").asString(""));
            case "tool_use" -> report.callTool(block.path("name").asString(""), block.path("input"));
            case "tool_result" ->
                report.showToolResult((content.isArray() ? content.at("/0/text") : content).asString(""));
            default -> {}
        }
    }

    /** A run that is stopped has no result, and then these are all that is known of its usage. */
    private void reportResponse(JsonNode event, TurnReport report) {

        switch (event.path("type").asString("")) {
            case "message_start" -> inputTokens = inputOf(event.at("/message/usage"));
            case "message_delta" ->
                report.countProvisionally(Usage.ofTokens(inputTokens, Usage.add(event, "/usage/output_tokens")));
            default -> {}
        }
    }

    /** The figures by model include its subagents and its calls on the side, which {@code usage} leaves out. */
    private static void reportUsage(JsonNode result, TurnReport report) {
        if (result.has("model_usage_since_last_result")) {
            report.count(ofModels(result.path("model_usage_since_last_result")));
        }
        if (!result.path("modelUsage").isEmpty()) {
            report.total(ofModels(result.path("modelUsage")));
        } else if (result.has("usage") && !result.has("modelUsage")) {
            // Without them, the tokens are this turn's and the cost is the session's.
            report.count(Usage.ofTokens(inputOf(result.path("usage")), Usage.add(result, "/usage/output_tokens")));
            report.total(new Usage(null, null, Usage.cost(result.path("total_cost_usd"))));
        }
    }

    private static long inputOf(JsonNode usage) {
        return Usage.add(usage, "/input_tokens", "/cache_read_input_tokens", "/cache_creation_input_tokens");
    }

    private static Usage ofModels(JsonNode models) {
        var sum = new Usage(0L, 0L, BigDecimal.ZERO);
        for (JsonNode model : models) {
            sum = sum.plus(new Usage(
                    Usage.add(model, "/inputTokens", "/cacheReadInputTokens", "/cacheCreationInputTokens"),
                    Usage.add(model, "/outputTokens"),
                    Usage.cost(model.path("costUSD"))));
        }
        return sum;
    }

    @Override
    public Pattern sessionGone() {
        return GONE;
    }

    @Override
    public @Nullable RunState read(JsonNode event) {
        String type = event.path("type").asString("");
        if (type.equals("rate_limit_event")) {
            resetsAt = resetOf(event.path("rate_limit_info"));
        }
        return switch (type) {
            case "system" -> event.path("subtype").asString("").equals("init") ? RunState.WORKING : null;
            case "result" -> closing(event);
            case "" -> event.has("is_error") && event.has("subtype") ? closing(event) : null;
            default -> null;
        };
    }

    private static @Nullable Instant resetOf(JsonNode limit) {
        long millis = 1000 * limit.path("resetsAt").asLong(0);
        return limit.path("status").asString("").equals("rejected") ? Instant.ofEpochMilli(millis) : null;
    }

    private @Nullable RunState closing(JsonNode result) {
        String subtype = result.path("subtype").asString("");
        if (result.path("is_error").asBoolean(false) || subtype.startsWith("error_")) {
            return new RunState.Failed(failure(result));
        }
        if (result.path("queued_turn_count").asInt(0) > 0) {
            return RunState.WORKING;
        }
        return result.has("is_error") || subtype.equals("success") ? RunState.SUCCEEDED : null;
    }

    private ReportedFailure failure(JsonNode result) {
        String errors = result.path("errors")
                .valueStream()
                .map(error -> error.asString(""))
                .collect(joining("\n"));
        int status = result.path("api_error_status").asInt(0);
        boolean refused = result.path("stop_reason").asString("").equals("refusal");
        return ReportedFailure.of(errors.isBlank() ? result.path("result").asString("") : errors)
                .withStatus(status)
                .withReset(status == 429 || status == 0 ? resetsAt : null)
                .orCategory(refused ? Category.INVALID : null)
                .orCategory(
                        switch (result.path("api_error").asString("")) {
                            case "usage_limit_reached" -> Category.QUOTA;
                            case "no_credential" -> Category.AUTH;
                            default -> null;
                        });
    }

    /** As text, an error from the model server takes the place of the answer, and any other is on standard error. */
    @Override
    public @Nullable ReportedFailure failureInText(EndedRun run) {
        ReportedFailure labelled = run.lastError(ERROR, run.output() + "\n\n" + run.errorOutput());
        boolean oneLine =
                run.output().strip().lines().count() == 1 && run.errorOutput().isBlank();
        return labelled == null && oneLine && run.gaveUp() ? ReportedFailure.of(run.output()) : labelled;
    }

    @Override
    public ReportedFailure explain(ReportedFailure failure, String errorOutput) {
        return Wording.categorize(failure, WORDINGS);
    }
}
