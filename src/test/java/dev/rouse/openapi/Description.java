package dev.rouse.openapi;

import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.SpecificationVersion;
import dev.rouse.json.Json;
import dev.rouse.testing.Api;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The served description, and calls that are made by it and held to it. */
final class Description {
    private static final SchemaRegistry VALIDATOR = SchemaRegistry.withDefaultDialect(
            SpecificationVersion.DRAFT_2020_12,
            registry -> registry.schemaRegistryConfig(
                    SchemaRegistryConfig.builder().formatAssertionsEnabled(true).build()));

    record Operation(String method, String path, JsonNode node) {
        String id() {
            return node.path("operationId").asString();
        }

        JsonNode body() {
            return node.at("/requestBody/content/application~1json");
        }
    }

    final JsonNode document;
    final List<Operation> operations = new ArrayList<>();
    /** The operations and statuses that calls have met, as in "putAgent 201". */
    final Set<String> met = new HashSet<>();

    private final JsonNode closedSchemas;

    Description(Api api) {
        document = api.withKey(null).get("/v3/api-docs").expect(200);
        document.path("paths")
                .forEachEntry((path, methods) -> methods.forEachEntry(
                        (method, node) -> operations.add(new Operation(method.toUpperCase(Locale.ROOT), path, node))));
        // A hook's own URL takes no key and any body.
        operations.removeIf(operation -> operation.id().equals("callHook"));
        // Closed, so that a reply's field that is not described fails.
        closedSchemas = document.at("/components/schemas").deepCopy();
        closedSchemas
                .valueStream()
                .filter(schema -> schema.has("properties") && !schema.has("additionalProperties"))
                .forEach(schema -> ((ObjectNode) schema).put("additionalProperties", false));
    }

    Operation operation(String id) {
        return operations.stream()
                .filter(operation -> operation.id().equals(id))
                .findFirst()
                .orElseThrow();
    }

    /** The values fill the path's variables in turn; one more is the query. */
    JsonNode call(Api api, String id, int status, String body, String... values) {
        Operation operation = operation(id);
        String path = operation.path();
        for (String value : values) {
            path = path.contains("{") ? path.replaceFirst("\\{\\w+}", value) : path + "?" + value;
        }
        if (body != null && status < 300) {
            assertFits(Json.MAPPER.readTree(body), operation.body().required("schema"));
        }
        Api.Reply reply = api.call(operation.method(), path, body);
        JsonNode json = reply.expect(status);
        JsonNode described = operation.node().path("responses").required(String.valueOf(status));
        if (!reply.body().isEmpty() || described.has("content")) {
            JsonNode content = described
                    .path("content")
                    .required(reply.headers()
                            .firstValue("Content-Type")
                            .orElseThrow()
                            .split(";", 2)[0]);
            assertFits(json, content.required("schema"));
            if (status >= 400) {
                assertThat(content.path("examples").propertyNames())
                        .as(id)
                        .contains(json.path("code").asString());
            }
        }
        met.add(id + " " + status);
        return json;
    }

    void assertFits(JsonNode value, JsonNode schema) {
        assertThat(mistakes(value, schema)).as(value.toString()).isEmpty();
    }

    List<?> mistakes(JsonNode value, JsonNode schema) {
        JsonNode whole = ((ObjectNode) schema.deepCopy()).set("$defs", closedSchemas);
        return VALIDATOR
                .getSchema(whole.toString().replace("#/components/schemas/", "#/$defs/"))
                .validate(value);
    }
}
