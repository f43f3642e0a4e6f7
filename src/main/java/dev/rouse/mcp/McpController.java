package dev.rouse.mcp;

import dev.rouse.access.Caller;
import dev.rouse.delivery.TraceContext;
import dev.rouse.problem.Problem;
import dev.rouse.trigger.SendContext;
import io.modelcontextprotocol.json.McpJsonDefaults;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpSchema.CallToolResult;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCRequest;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCResponse;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Passes messages to the {@link ToolServer}. The SDK's own transport would block a request thread for as long as a
 * tool waits.
 */
@RestController
class McpController {
    private static final String VERSION_HEADER = "MCP-Protocol-Version";

    private static final Pattern LOOPBACK_ORIGIN =
            Pattern.compile("https?://(localhost|127(\\.\\d{1,3}){3}|\\[::1])(:\\d+)?", Pattern.CASE_INSENSITIVE);

    private final Supplier<ToolServer> server;

    McpController(ObjectProvider<ToolServer> server) {
        this.server = SingletonSupplier.of(server::getObject);
    }

    @PostMapping("/mcp")
    CompletableFuture<ResponseEntity<Object>> receive(
            Caller caller,
            @RequestHeader(VERSION_HEADER) @Nullable String version,
            @RequestHeader @Nullable String traceparent,
            @RequestHeader @Nullable String tracestate,
            @RequestHeader @Nullable String origin,
            @RequestBody ObjectNode message) {
        // Only browsers send an Origin. After DNS rebinding it equals the Host, so that is no ground for trusting it.
        if (origin != null && !LOOPBACK_ORIGIN.matcher(origin).matches()) {
            throw Problem.forbidden("MCP takes no calls from web pages, unless they are on localhost")
                    .in("Origin");
        }
        if (!McpSchema.JSONRPC_VERSION.equals(message.path("jsonrpc").asString(""))) {
            throw Problem.invalid("jsonrpc", "must be \"2.0\"; this endpoint speaks MCP");
        }
        if (!message.has("id") || !message.has("method")) {
            // A server without sessions has no use for notifications and responses.
            return CompletableFuture.completedFuture(ResponseEntity.accepted().build());
        }
        JSONRPCRequest request = request(message);
        List<String> versions = server.get().protocolVersions();
        if (version != null && !versions.contains(version) && !request.method().equals(McpSchema.METHOD_INITIALIZE)) {
            throw Problem.invalid(VERSION_HEADER, "must be one of " + String.join(", ", versions));
        }
        JsonNode meta = message.at("/params/_meta");
        TraceContext trace = meta.path("traceparent").isString()
                ? TraceContext.ofHeaders(
                        meta.path("traceparent").stringValue(),
                        meta.path("tracestate").stringValue(null))
                : TraceContext.ofHeaders(traceparent, tracestate);
        var call = new ToolCall(new SendContext(caller, null, trace, true), message.at("/params/arguments"));
        if (message.at("/params/arguments").isObject()) {
            // The library would make a copy of them that no tool reads.
            message.withObjectProperty("params").putObject("arguments");
        }
        return Mono.defer(() -> server.get().handle(call, request))
                .onErrorResume(IllegalArgumentException.class, unreadable -> Mono.just(invalidParams(request)))
                .flatMap(response -> Mono.fromCallable(() -> reply(response)))
                .toFuture();
    }

    private static JSONRPCRequest request(ObjectNode message) {
        JsonNode id = message.path("id");
        String method = message.path("method").asString("");
        if (!id.isString() && !(id.isIntegralNumber() && id.canConvertToLong())) {
            throw Problem.invalid("id", "must be text or a whole number");
        }
        if (method.isBlank()) {
            throw Problem.invalid("method", "must name a method, such as tools/list");
        }
        JsonNode params = message.hasNonNull("params") ? message.path("params") : message.objectNode();
        if (!params.isObject()) {
            throw Problem.invalid("params", "must be an object");
        }
        return new JSONRPCRequest(method, id.isString() ? id.asString() : id.numberValue(), params);
    }

    private static JSONRPCResponse invalidParams(JSONRPCRequest request) {
        return JSONRPCResponse.error(
                request.id(),
                new JSONRPCResponse.JSONRPCError(
                        McpSchema.ErrorCodes.INVALID_PARAMS, "The params do not fit " + request.method()));
    }

    private static ResponseEntity<Object> reply(JSONRPCResponse response) throws IOException {
        Object body = response.result() instanceof CallToolResult result && result.structuredContent() != null
                ? new ToolSuccess(response.id(), result.structuredContent())
                : McpJsonDefaults.getMapper().writeValueAsBytes(response);
        return ResponseEntity.ok().contentType(MediaType.APPLICATION_JSON).body(body);
    }
}
