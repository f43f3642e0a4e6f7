package dev.rouse.mcp;

import static java.util.Objects.requireNonNullElse;

import io.modelcontextprotocol.server.McpStatelessServerFeatures.AsyncToolSpecification;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.ai.mcp.customizer.McpStatelessAsyncServerCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

@Configuration(proxyBeanMethods = false)
class McpConfiguration {
    private static final String INSTRUCTIONS = """
            Rouse carries messages between agents, and you act as the agent whose key you hold. It stores each \
            message, wakes its recipients, retries passing failures, and puts a notice in your inbox about what it \
            could not deliver. Durations need a unit, as in "30s" or "5m". A refusal has a code, and a detail that \
            names the field and the cause. A list goes on while next_cursor is not null.""";

    @Bean
    List<AsyncToolSpecification> tools(TriggerTools triggers, InboxTools inbox, WorkflowTools workflows) {
        return Stream.of(triggers.all(), inbox.all(), workflows.all())
                .flatMap(List::stream)
                .map(Tool::specification)
                .toList();
    }

    @Bean
    McpStatelessAsyncServerCustomizer rouseServer() {
        String version = requireNonNullElse(getClass().getPackage().getImplementationVersion(), "unpackaged");
        return server -> server.serverInfo("rouse", version)
                .instructions(INSTRUCTIONS)
                // The API's own checks take every form that REST takes, and say better what is wrong.
                .validateToolInputs(false);
    }
}
