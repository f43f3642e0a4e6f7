package dev.rouse.openapi;

import static dev.rouse.testing.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.json.Json;
import dev.rouse.testing.Api;
import dev.rouse.testing.TestRouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** What these miss is written in src/main/resources/dev/rouse/openapi. */
class DescriptionTest {
    private static final Pattern CODE_IN_SOURCE = Pattern.compile(
            "(?:(?:conflict|unprocessable|unavailable|withCode)\\(|HttpStatus\\.\\w+,|String INVALID =)\\s*\"([a-z_]+)\"");

    private final Api anyone = TestRouse.shared().admin().withKey(null);
    private final Description description = new Description(anyone);
    private final JsonNode schemas = description.document.at("/components/schemas");

    @Test
    void everyEndpointIsDescribedWithItsRepliesAndParameters() {
        assertThat(description.operations)
                .extracting(Description.Operation::id)
                .containsExactlyInAnyOrderElementsOf(
                        ApiNotes.read("operations.yaml").propertyNames());
        assertThat(description.operations).allSatisfy(operation -> {
            assertThat(operation.node().path("responses").propertyNames()).anyMatch(status -> status.startsWith("2"));
            assertThat(operation.node().path("parameters"))
                    .noneMatch(parameter ->
                            parameter.path("description").asString().isEmpty());
        });
    }

    @Test
    void everyFieldIsDescribedAndNoNoteIsLeftOver() {
        List<String> undescribed = new ArrayList<>();
        schemas.forEachEntry((name, schema) -> schema.path("properties").forEachEntry((field, property) -> {
            if (!property.has("description")) {
                undescribed.add(name + "." + field);
            }
        }));
        assertThat(undescribed).isEmpty();

        assertThat(ApiNotes.read("schemas.yaml").path("derived").properties())
                .allSatisfy(notes -> assertThat(notes.getValue().path("fields").propertyNames())
                        .as(notes.getKey())
                        .isSubsetOf(schemas.required(notes.getKey())
                                .path("properties")
                                .propertyNames()));
    }

    @Test
    void everyProblemCodeInTheSourceIsDescribed() throws IOException {
        Set<String> codes = new TreeSet<>();
        try (Stream<Path> files = Files.walk(Path.of("src/main/java"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                CODE_IN_SOURCE.matcher(Files.readString(file)).results().forEach(code -> codes.add(code.group(1)));
            }
        }
        String described =
                schemas.at("/Problem/properties/code").toString() + schemas.at("/TaskError/properties/error_code");

        assertThat(codes).contains("invalid_request", "attempt_over", "workflow_plan_invalid");
        assertThat(codes)
                .filteredOn(code -> !described.contains("`" + code + "`"))
                .isEmpty();
    }

    @Test
    void everyExampleFitsItsSchema() {
        schemas.forEachEntry((name, schema) ->
                schema.path("examples").forEach(example -> description.assertFits(example, Schemas.reference(name))));
        description
                .document
                .at("/components/examples")
                .forEach(problem -> description.assertFits(problem.path("value"), Schemas.reference("Problem")));
        description.operations.stream()
                .map(Description.Operation::body)
                .filter(JsonNode::isObject)
                .forEach(body -> description.assertFits(body.required("example"), body.required("schema")));
    }

    @Test
    void everyReplyHasAnExample() {
        assertThat(description.operations.stream()
                        .flatMap(
                                operation -> operation.node().path("responses").findValues("application/json").stream())
                        .map(content -> content.at("/schema/$ref").asString().replaceAll(".*/|Page$", "")))
                .isNotEmpty()
                .allMatch(name -> schemas.path(name).has("examples"));
    }

    @Test
    void theSchemasTakeEachFormThatTheApiTakesAndRefuseMistakes() {
        assertThat(List.of(
                        "{'topic': 'a', 'to': null}",
                        "{'to': 'a', 'payload': 7, 'subject': null}",
                        "{'to': ['a'], 'payload': [null], 'retry': {'backoff': ['1s']}}",
                        "{'to': 'a', 'priority': 'high', 'retry': {'backoff': {'initial': '1s'}}}"))
                .allMatch(request -> fits("TriggerRequest", request));
        assertThat(List.of(
                        "{'topic': ['a']}",
                        "{'to': 'a', 'delay': 30}",
                        "{'to': 'a', 'threadKey': 'x'}",
                        "{'to': 'a', 'priority': 'top'}"))
                .noneMatch(request -> fits("TriggerRequest", request));
        assertThat(List.of("{'type': 'pull'}", "{'type': 'http', 'url': 'x'}", "{'type': 'command', 'argv': ['x']}"))
                .allMatch(transport -> fits("Transport", transport));
        assertThat(List.of("{}", "{'type': 'http'}", "{'type': 'pull', 'url': 'x'}"))
                .noneMatch(transport -> fits("Transport", transport));
    }

    @Test
    void theSchemasHaveTheFormsThatClientGeneratorsNeed() {
        assertThat(schemas.at("/Transport/discriminator/mapping").propertyNames())
                .contains("http", "command", "pull");
        assertThat(schemas.at("/Transport/oneOf").size())
                .isEqualTo(schemas.at("/Transport/discriminator/mapping").size());
        assertThat(schemas.at("/Backoff/oneOf/0/type").asString()).isEqualTo("array");
        assertThat(schemas.at("/TriggerRequest/properties/to").propertyNames()).doesNotContain("anyOf", "oneOf");
        assertThat(schemas.path("When").propertyNames()).contains("if").doesNotContain("anyOf", "oneOf");
        assertThat(schemas.toString()).doesNotContain("\"uuid\"");
    }

    @Test
    void thePageAndItsFilesNeedNoKey() {
        String page = anyone.get("/swagger-ui.html").body();

        assertThat(Pattern.compile("\"((swagger-ui|v3)/[^\"]+)\"").matcher(page).results())
                .hasSize(3)
                .allMatch(link -> anyone.get("/" + link.group(1)).status() == 200);
    }

    private boolean fits(String schema, String value) {
        return description
                .mistakes(Json.MAPPER.readTree(json(value)), Schemas.reference(schema))
                .isEmpty();
    }
}
