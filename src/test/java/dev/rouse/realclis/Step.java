package dev.rouse.realclis;

import static dev.rouse.testing.Api.json;

import dev.rouse.codingcli.Cli;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;

/** What the model server does with one request. */
sealed interface Step {

    record Say(String text) implements Step {}

    /** @param arguments JSON */
    record Call(String tool, String arguments) implements Step {}

    record Refuse(int status, Map<String, String> headers, String body) implements Step {}

    /** Begins an answer, and closes the connection. */
    record Cut() implements Step {}

    /** Never answers. */
    record Hang() implements Step {}

    /** Takes the step again and again, until a request has this text. */
    record Until(String text, Step step) implements Step {}

    /** A call of one of Rouse's MCP tools, under the name that this CLI gives it. */
    static Call rouse(Cli cli, String tool, String arguments) {
        String prefix = switch (cli) {
            case CLAUDE, CODEX -> "mcp__rouse__";
            case GEMINI -> "mcp_rouse_";
            case OPENCODE -> "rouse_";
        };
        return new Call(prefix + tool, arguments);
    }

    static Call write(Cli cli, Path file) {
        return switch (cli) {
            case CLAUDE -> new Call("Write", json("{'file_path': '%s', 'content': 'x'}", file));
            case CODEX -> shell(cli, "echo x > " + file);
            case GEMINI -> new Call("write_file", json("{'file_path': '%s', 'content': 'x'}", file));
            case OPENCODE -> new Call("write", json("{'filePath': '%s', 'content': 'x'}", file));
        };
    }

    static Call shell(Cli cli, String command) {
        return switch (cli) {
            case CLAUDE -> new Call("Bash", json("{'command': '%s'}", command));
            case CODEX -> new Call("exec_command", json("{'cmd': '%s'}", command));
            case GEMINI -> new Call("run_shell_command", json("{'command': '%s'}", command));
            case OPENCODE -> new Call("bash", json("{'command': '%s', 'description': 'x'}", command));
        };
    }

    /** A Claude subscription's limit. */
    static Refuse limitUntil(Instant reset) {
        return new Refuse(
                429,
                Map.of(
                        "anthropic-ratelimit-unified-status", "rejected",
                        "anthropic-ratelimit-unified-representative-claim", "five_hour",
                        "anthropic-ratelimit-unified-reset", String.valueOf(reset.getEpochSecond())),
                json("{'type': 'error', 'error': {'type': 'rate_limit_error', 'message': 'Rate limited'}}"));
    }

    static Refuse tooLong(Cli cli) {
        return switch (cli) {
            case CLAUDE, OPENCODE -> new Refuse(400, Map.of(), json("""
                    {'type': 'error', 'error': {'type': 'invalid_request_error',
                     'message': 'prompt is too long: 2000000 tokens > 1000000 maximum'}}"""));
            case CODEX -> new Refuse(200, Map.of(), json("""
                    data: {'type': 'response.failed', 'response': {'error': {'code': 'context_length_exceeded'}}}

                    """));
            case GEMINI -> new Refuse(400, Map.of(), json("""
                    {'error': {'code': 400, 'status': 'INVALID_ARGUMENT',
                     'message': 'The input token count (2000000) exceeds the maximum number of tokens allowed (1048576).'}}"""));
        };
    }
}
