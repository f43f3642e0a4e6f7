package dev.rouse.realclis;

import static dev.rouse.testing.Api.json;

import dev.rouse.codingcli.Cli;
import dev.rouse.json.Json;
import java.util.List;

/** One answer as each model API streams it. Each reads 123 tokens, some from its cache, and writes 10, some in thought. */
final class ModelApis {

    static final int INPUT_TOKENS = 123;
    static final int OUTPUT_TOKENS = 10;

    private ModelApis() {}

    /** @param step a {@link Step.Say} or a {@link Step.Call} */
    static List<String> events(Cli cli, Step step, String id) {
        return switch (cli) {
            case CLAUDE, OPENCODE -> messages(step, id);
            case CODEX -> responses(step, id);
            case GEMINI -> List.of(gemini(step));
        };
    }

    private static List<String> messages(Step step, String id) {
        String block = step instanceof Step.Call call
                ? json("{'type': 'tool_use', 'id': 'toolu_%s', 'name': '%s', 'input': {}}", id, call.tool())
                : json("{'type': 'text', 'text': ''}");
        String delta = step instanceof Step.Call call
                ? json("{'type': 'input_json_delta', 'partial_json': %s}", Json.write(call.arguments()))
                : json("{'type': 'text_delta', 'text': %s}", text(step));
        return List.of(
                json("""
                        {'type': 'message_start', 'message': {'id': 'msg_%s', 'type': 'message', 'role': 'assistant', \
                        'model': 'claude-sonnet-4-5', 'content': [], 'usage': {'input_tokens': 100, \
                        'cache_read_input_tokens': 20, 'cache_creation_input_tokens': 3, 'output_tokens': 1}}}""", id),
                json("{'type': 'content_block_start', 'index': 0, 'content_block': %s}", block),
                json("{'type': 'content_block_delta', 'index': 0, 'delta': %s}", delta),
                json("{'type': 'content_block_stop', 'index': 0}"),
                json(
                        "{'type': 'message_delta', 'delta': {'stop_reason': '%s'}, 'usage': {'output_tokens': 10}}",
                        step instanceof Step.Call ? "tool_use" : "end_turn"),
                json("{'type': 'message_stop'}"));
    }

    private static List<String> responses(Step step, String id) {
        String item = step instanceof Step.Call call
                ? functionCall(call, id)
                : json(
                        "{'type': 'message', 'role': 'assistant', 'content': [{'type': 'output_text', 'text': %s}]}",
                        text(step));
        return List.of(
                json("{'type': 'response.created', 'response': {'id': 'resp_%s'}}", id),
                json("{'type': 'response.output_item.done', 'item': %s}", item),
                json("""
                        {'type': 'response.completed', 'response': {'id': 'resp_%s', 'usage': {'input_tokens': 123, \
                        'input_tokens_details': {'cached_tokens': 20}, 'output_tokens': 10, \
                        'output_tokens_details': {'reasoning_tokens': 4}, 'total_tokens': 133}}}""", id));
    }

    /** An MCP server's tools are in a namespace. */
    private static String functionCall(Step.Call call, String id) {
        int split = call.tool().lastIndexOf("__");
        return json(
                "{'type': 'function_call', 'call_id': 'call_%s', 'namespace': %s, 'name': '%s', 'arguments': %s}",
                id,
                split < 0 ? null : Json.write(call.tool().substring(0, split)),
                call.tool().substring(split < 0 ? 0 : split + 2),
                Json.write(call.arguments()));
    }

    private static String gemini(Step step) {
        String part = step instanceof Step.Call call
                ? json("{'functionCall': {'name': '%s', 'args': %s}}", call.tool(), call.arguments())
                : json("{'text': %s}", text(step));
        return json("""
                {'candidates': [{'content': {'role': 'model', 'parts': [%s]}, 'finishReason': 'STOP'}], \
                'usageMetadata': {'promptTokenCount': 123, 'cachedContentTokenCount': 20, 'candidatesTokenCount': 6, \
                'thoughtsTokenCount': 4, 'totalTokenCount': 133}}""", part);
    }

    private static String text(Step step) {
        return Json.write(((Step.Say) step).text());
    }
}
