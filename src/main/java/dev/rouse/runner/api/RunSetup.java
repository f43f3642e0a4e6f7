package dev.rouse.runner.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.rouse.codingcli.Session;
import dev.rouse.command.History;
import dev.rouse.failure.classifier.Rule;
import dev.rouse.template.When;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that a local command has from its node, besides the call.
 *
 * @param key for the command, which acts as the agent's key while the attempt runs
 * @param missed what {@code session} has missed of its thread
 * @param history what a new session should know
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record RunSetup(
        String key,
        Map<String, String> traceHeaders,
        Duration timeout,
        @Nullable Duration idleTimeout,
        Duration heartbeatTimeout,
        List<Rule> rules,
        @Nullable When failWhen,
        boolean mayRepeatWork,
        @Nullable Session session,
        History missed,
        History history) {}
