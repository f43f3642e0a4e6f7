package dev.rouse.mcp;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.modelcontextprotocol.json.schema.JsonSchemaValidator.ValidationResponse;
import io.modelcontextprotocol.server.McpServer;
import io.modelcontextprotocol.server.McpStatelessServerFeatures.AsyncToolSpecification;
import io.modelcontextprotocol.server.McpStatelessServerHandler;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCRequest;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCResponse;
import io.modelcontextprotocol.spec.McpSchema.ServerCapabilities;
import io.modelcontextprotocol.spec.McpStatelessServerTransport;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.context.annotation.Lazy;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** The MCP SDK's stateless server, with Rouse's tools. It is made for the first message, since many nodes get none. */
@Lazy
@Component
class ToolServer implements McpStatelessServerTransport {
    private static final String INSTRUCTIONS = """
            Rouse carries messages between agents, and you act as the agent whose key you hold. It stores each message, \
            wakes its recipients, retries transient failures, and puts a notice in your inbox about what it could not \
            deliver. Durations need a unit, as in "30s" or "5m". A refusal has a code, and a detail that names the field \
            and the cause. A list goes on while next_cursor is not null.""";

    private volatile @Nullable McpStatelessServerHandler handler;

    ToolServer(ObjectProvider<List<AsyncToolSpecification>> tools) {
        String version = requireNonNullElse(getClass().getPackage().getImplementationVersion(), "unpackaged");
        McpServer.async(this)
                .serverInfo("rouse", version)
                .instructions(INSTRUCTIONS)
                .capabilities(ServerCapabilities.builder().tools(false).build())
                .tools(tools.stream().flatMap(List::stream).toList())
                // The API's own checks accept every form that REST accepts, and give better messages.
                .validateToolInputs(false)
                // Answers come from the records that their schemas describe, and validating one would take much memory.
                .jsonSchemaValidator((schema, answer) -> ValidationResponse.asValid(""))
                .build();
    }

    Mono<JSONRPCResponse> handle(ToolCall call, JSONRPCRequest request) {
        return requireNonNull(handler).handleRequest(call.asContext(), request);
    }

    @Override
    public void setMcpHandler(McpStatelessServerHandler handler) {
        this.handler = handler;
    }

    @Override
    public Mono<Void> closeGracefully() {
        return Mono.empty();
    }
}
