package dev.rouse.openapi;

import dev.rouse.hook.HookOutcome;
import dev.rouse.json.EnumNames;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.core.ResolvableType;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.mvc.method.RequestMappingInfo;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerMapping;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Serves the description, which is put together when it is first asked for. */
@RestController
class DescriptionController {
    private final Supplier<JsonNode> description;

    DescriptionController(@Qualifier("requestMappingHandlerMapping") RequestMappingHandlerMapping mapping) {
        this.description = SingletonSupplier.of(() -> describe(mapping.getHandlerMethods()));
    }

    @GetMapping("/v3/api-docs")
    JsonNode description() {
        return description.get();
    }

    private static JsonNode describe(Map<RequestMappingInfo, HandlerMethod> endpoints) {
        var schemas = new Schemas();
        var problems = new ProblemCodes();
        var operations = new Operations(schemas, problems);
        Map<String, ObjectNode> paths = new TreeMap<>();
        endpoints.forEach((mapping, endpoint) -> mapping.getPatternValues().stream()
                .filter(path -> path.startsWith("/api/"))
                .forEach(path -> mapping.getMethodsCondition()
                        .getMethods()
                        .forEach(method -> paths.computeIfAbsent(path, unused -> ApiNotes.object())
                                .set(EnumNames.of(method), operations.describe(endpoint)))));

        // The one endpoint that is no controller is described in the frame.
        schemas.ofReply(ResolvableType.forClass(HookOutcome.class));
        ObjectNode document = ApiNotes.read("openapi.yaml");
        schemas.named().withObject("/Problem/properties/code").put("description", problems.markdownTable());
        document.withObjectProperty("paths").setAll(paths);
        document.withObjectProperty("components")
                .set("schemas", schemas.named())
                .set("examples", problems.examples());
        return document;
    }
}
