package dev.rouse.dashboard.page;

import static java.util.Objects.requireNonNull;

import dev.rouse.admin.AgentView;
import dev.rouse.agent.Transport;
import dev.rouse.json.Json;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A setting's fields under the names that rouse.yaml and the API give them. None can be missing, since none is listed here. */
public final class Fields {

    private Fields() {}

    public static Map<String, String> of(Object setting, String... except) {
        Map<String, String> fields = new LinkedHashMap<>();
        // As text and back, so that a value that is kept as text becomes a tree too.
        Json.MAPPER.readTree(Json.write(setting)).forEachEntry((name, value) -> {
            if (!value.isNull() && !List.of(except).contains(name)) {
                fields.put(name, text(value));
            }
        });
        return fields;
    }

    /** The policy after defaults, and the parts of the agent that have none. */
    public static Map<String, String> policyOf(AgentView agent) {
        AgentView.Effective effective = requireNonNull(agent.effective());
        Map<String, String> fields = new LinkedHashMap<>();
        fields.put("max_attempts", String.valueOf(effective.retry().maxAttempts()));
        fields.put("backoff", Formats.backoff(requireNonNull(effective.retry().backoff())));
        fields.putAll(of(effective, "retry"));
        fields.put("ttl", Formats.span(effective.ttl()));
        fields.putIfAbsent("may_send_to", "everyone");
        of(requireNonNull(agent.spec()), "description", "transport", "fallback", "retry")
                .forEach(fields::putIfAbsent);
        return fields;
    }

    public static Map<String, String> ofTransport(Transport transport) {
        Map<String, String> fields = of(transport);
        if (transport instanceof Transport.Http http) {
            fields.put("method", http.methodOrDefault().name());
            fields.put("async", String.valueOf(http.reportsLater()));
        }
        return fields;
    }

    private static String text(JsonNode value) {
        if (value.isValueNode()) {
            return value.isString() ? value.asString() : value.toString();
        }
        if (value.isEmpty()) {
            return "none";
        }
        if (!value.valueStream().allMatch(JsonNode::isValueNode)) {
            return value.toString();
        }
        Stream<String> parts = value.isArray()
                ? value.valueStream().map(Fields::text)
                : value.propertyStream().map(field -> field.getKey() + ": " + text(field.getValue()));
        return parts.collect(Collectors.joining(", "));
    }
}
