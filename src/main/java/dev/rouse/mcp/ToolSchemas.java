package dev.rouse.mcp;

import dev.rouse.json.Json;
import dev.rouse.openapi.Schemas;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.springframework.core.ResolvableType;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The API's schemas as tools declare them. Not every client resolves references, so they are inlined. */
final class ToolSchemas {
    // These take any JSON, but a model that is given no type tends to send its JSON as a string.
    private static final Map<String, String> USUAL_TYPES = Map.ofEntries(
            Map.entry("payload", "object"),
            Map.entry("input", "object"),
            Map.entry("output", "object"),
            Map.entry("result", "string"),
            Map.entry("error", "string"),
            Map.entry("error_type", "string"),
            Map.entry("error_code", "string"),
            Map.entry("retry_after", "number"));

    private final Schemas schemas = new Schemas();

    private ToolSchemas() {}

    /** With one type for each field, which every model can use. The API's other forms are still accepted. */
    static Map<String, Object> input(Class<?> arguments, List<String> withheld, JsonNode descriptions) {
        var inputs = new ToolSchemas();
        ObjectNode schema = inputs.plain(inputs.schemas.ofRequest(ResolvableType.forClass(arguments)));
        ObjectNode fields = schema.withObjectProperty("properties").remove(withheld);
        descriptions.forEachEntry(
                (name, text) -> fields.withObjectProperty(name).set("description", text));
        return Json.MAPPER.convertValue(schema, new TypeReference<>() {});
    }

    static Map<String, Object> output(ResolvableType answer) {
        var outputs = new ToolSchemas();
        return Json.MAPPER.convertValue(outputs.inlined(outputs.schemas.ofReply(answer)), new TypeReference<>() {});
    }

    private JsonNode inlined(JsonNode schema) {
        JsonNode copy = schemas.follow(schema).deepCopy();
        if (copy instanceof ObjectNode object) {
            object.remove(List.of("examples", "discriminator"));
            // Descriptions would triple the list of tools, which may take up a model's context.
            if (object.path("description").isString()) {
                object.remove("description");
            }
            object.properties().forEach(field -> field.setValue(inlined(field.getValue())));
        } else if (copy instanceof ArrayNode list) {
            IntStream.range(0, list.size()).forEach(i -> list.set(i, inlined(list.get(i))));
        }
        return copy;
    }

    private ObjectNode plain(JsonNode schema) {
        ObjectNode plain;
        JsonNode forms = schema.has("oneOf") ? schema.path("oneOf") : schema.path("anyOf");
        if (forms.isArray()) {
            plain = plain(forms.path(0));
        } else if (schema.has("else")) {
            plain = plain(schema.path("else"));
        } else if (schema.has("$ref")) {
            plain = plain(schemas.follow(schema));
        } else {
            plain = withPlainParts((ObjectNode) schema.deepCopy());
        }
        return schema.has("description") ? plain.set("description", schema.path("description")) : plain;
    }

    private ObjectNode withPlainParts(ObjectNode schema) {

        for (Map.Entry<String, JsonNode> field : schema.path("properties").properties()) {
            ObjectNode plain = plain(field.getValue());
            String usual = USUAL_TYPES.get(field.getKey());
            if (usual != null) {
                plain.put("type", usual);
            }
            field.setValue("object".equals(usual) ? plain.put("additionalProperties", true) : plain);
        }
        return schema.has("items") ? schema.set("items", plain(schema.path("items"))) : schema;
    }
}
