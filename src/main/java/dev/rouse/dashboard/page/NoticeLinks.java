package dev.rouse.dashboard.page;

import dev.rouse.agent.Agent;
import dev.rouse.delivery.Message;
import dev.rouse.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** The pages of what one of Rouse's own notices is about. */
public final class NoticeLinks {

    private NoticeLinks() {}

    public static List<Banner.Link> of(String from, Message message) {
        if (!from.equals(Agent.SYSTEM) || message.payload() == null) {
            return List.of();
        }
        List<Banner.Link> links = new ArrayList<>();
        // No tree, since a notice may hold a hook's whole request.
        try (JsonParser payload = Json.MAPPER.createParser(message.payload().text())) {
            payload.nextToken();
            for (String field = payload.nextName(); field != null; field = payload.nextName()) {
                if (payload.nextToken() == JsonToken.VALUE_STRING) {
                    Optional.ofNullable(link(field, payload.getString())).ifPresent(links::add);
                }
                payload.skipChildren();
            }
        }
        return links;
    }

    private static Banner.@Nullable Link link(String field, String value) {
        return switch (field) {
            case "delivery_id" -> new Banner.Link("Open the delivery", Links.delivery(UUID.fromString(value)));
            case "workflow_id" -> new Banner.Link("Open the workflow", Links.workflow(UUID.fromString(value)));
            case "agent" -> new Banner.Link("Open the agent", Links.agent(value));
            case "schedule" -> new Banner.Link("Open the schedule", Links.schedule(value));
            case "hook" -> new Banner.Link("Open the hook", Links.hook(value));
            default -> null;
        };
    }
}
