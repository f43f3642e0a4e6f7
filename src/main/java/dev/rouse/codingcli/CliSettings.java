package dev.rouse.codingcli;

import tools.jackson.core.JacksonException;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** A CLI's settings, which are JSON with comments. */
final class CliSettings {

    private static final JsonMapper LENIENT = JsonMapper.builder()
            .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
            .build();

    private CliSettings() {}

    static ObjectNode empty() {
        return LENIENT.createObjectNode();
    }

    /** @param source what to call the text if it cannot be read */
    static ObjectNode parse(String source, String text) {
        try {
            return text.isBlank() ? empty() : LENIENT.readValue(text, ObjectNode.class);
        } catch (JacksonException e) {
            throw new IllegalArgumentException(source + " is not a JSON object: " + e.getOriginalMessage(), e);
        }
    }

    /** Sets the fields that all CLIs share in the entry of Rouse's MCP server. */
    static ObjectNode describeServer(ObjectNode servers, String type, Turn turn, String keyReference) {
        ObjectNode server = servers.putObject("rouse").put("type", type).put("url", turn.mcpUrl());
        server.putObject("headers").put("Authorization", "Bearer " + keyReference.formatted(Turn.KEY_VARIABLE));
        return server;
    }
}
