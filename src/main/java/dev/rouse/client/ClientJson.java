package dev.rouse.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** JSON as trees only. The server's mapper, with its bindings, takes too long to load. */
public final class ClientJson {

    private static final JsonMapper MAPPER = JsonMapper.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .build();

    private ClientJson() {}

    public static ObjectNode object() {
        return JsonNodeFactory.instance.objectNode();
    }

    /** @param source what to call the text if it is not JSON */
    public static JsonNode parse(String source, String text) {
        try {
            JsonNode value = MAPPER.readTree(text);
            if (value.isMissingNode()) {
                throw new ClientFailure(source + " is empty");
            }
            return value;
        } catch (JacksonException e) {
            throw new ClientFailure(source + " is not JSON: " + e.getOriginalMessage());
        }
    }

    public static String write(JsonNode value) {
        return new String(MAPPER.writeValueAsBytes(value), UTF_8);
    }

    /** A string without its quotes, any other value as JSON, and nothing for null or a missing one. */
    public static String text(JsonNode value) {
        return value.isContainer() ? write(value) : value.isNull() ? "" : value.asString("");
    }

    public static String text(JsonNode parent, String pointer) {
        return text(parent.at(pointer));
    }
}
