package dev.rouse.openapi;

import static dev.rouse.openapi.ApiNotes.object;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.rouse.json.Json;
import dev.rouse.json.RawJson;
import java.lang.reflect.RecordComponent;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.AnnotatedElementUtils;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** JSON Schemas of records as {@link Json} reads and writes them. Of several forms, the usual one comes first. */
public final class Schemas {
    private static final String PLACE = "#/components/schemas/";
    private static final JsonNode NOTES = ApiNotes.read("schemas.yaml");

    private final ObjectNode named = (ObjectNode) NOTES.path("written").deepCopy();

    /** A request's objects are closed, since unknown fields are refused. A reply's may gain fields. */
    public ObjectNode ofRequest(ResolvableType type) {
        return of(type, true);
    }

    public ObjectNode ofReply(ResolvableType type) {
        return of(type, false);
    }

    /** The schema that this one refers to, or itself. */
    public JsonNode follow(JsonNode schema) {
        return schema.has("$ref") ? named.path(schema.path("$ref").asString().substring(PLACE.length())) : schema;
    }

    ObjectNode named() {
        return named;
    }

    static ObjectNode reference(String name) {
        return object().put("$ref", PLACE + name);
    }

    /** The default description of a field or parameter of this name. */
    static JsonNode usualMeaning(String name) {
        return NOTES.path("fields").path(name);
    }

    private ObjectNode of(ResolvableType type, boolean closed) {
        Class<?> raw = type.toClass();
        if (raw == RawJson.class || JsonNode.class.isAssignableFrom(raw)) {
            return object();
        }
        if (raw.isEnum()) {
            ArrayNode words = Json.MAPPER.valueToTree(raw.getEnumConstants());
            return typed("string").set("enum", words);
        }
        if (Collection.class.isAssignableFrom(raw)) {
            return typed("array").set("items", of(type.getGeneric(0), closed));
        }
        if (raw == Map.class) {
            return typed("object").set("additionalProperties", of(type.getGeneric(1), closed));
        }
        if (raw.isRecord() || raw.isSealed()) {
            return define(type, closed);
        }
        return switch (raw.getSimpleName()) {
            // Ids are opaque. With a format, generated clients would get them as one type and take them as another.
            case "String", "UUID" -> typed("string");
            case "Instant" -> typed("string").put("format", "date-time");
            case "Duration" -> reference("Duration");
            case "Integer", "int" -> typed("integer");
            case "Long", "long" -> typed("integer").put("format", "int64");
            case "Double", "double", "BigDecimal" -> typed("number");
            case "Boolean", "boolean" -> typed("boolean");
            default -> throw new IllegalArgumentException("There is no schema for " + type);
        };
    }

    private ObjectNode define(ResolvableType type, boolean closed) {
        String name = nameOf(type);
        if (closed || !named.has(name)) {
            ObjectNode schema = type.toClass().isRecord() ? ofRecord(type, closed) : ofSealed(type.toClass(), closed);
            JsonNode notes = notesOn(name);
            Stream.of("description", "examples").filter(notes::has).forEach(key -> schema.set(key, notes.path(key)));
            named.set(name, schema);
        }
        return reference(name);
    }

    /** Client generators need oneOf, with a discriminator where the forms are tagged, and lists written in place. */
    private ObjectNode ofSealed(Class<?> type, boolean closed) {
        ObjectNode schema = object();
        for (Class<?> form : type.getPermittedSubclasses()) {
            ObjectNode reference = of(ResolvableType.forClass(form), closed);
            JsonNode defined = follow(reference);
            schema.withArrayProperty("oneOf").add(defined.has("items") ? defined : reference);
            tagOf(form)
                    .ifPresent(tag -> schema.withObjectProperty("discriminator")
                            .put("propertyName", "type")
                            .withObjectProperty("mapping")
                            .set(tag, reference.path("$ref")));
        }
        JsonNode forms = schema.path("oneOf");
        boolean isOneOrList = forms.size() == 2 && forms.at("/1/items").equals(forms.path(0));
        return isOneOrList ? either("array", forms.path(1), forms.path(0)) : schema;
    }

    /** For "one or a list of them". From anyOf or oneOf, generators make clients that refuse a list or do not compile. */
    private static ObjectNode either(String type, JsonNode ofThatType, JsonNode usual) {
        return object().set("if", typed(type)).set("then", ofThatType).set("else", usual);
    }

    private ObjectNode ofRecord(ResolvableType type, boolean closed) {
        for (RecordComponent component : type.toClass().getRecordComponents()) {
            if (component.getAccessor().isAnnotationPresent(JsonValue.class)) {
                return of(ResolvableType.forType(component.getGenericType(), type), closed);
            }
        }
        ObjectNode schema = typed("object");
        schema.putObject("properties");
        tagOf(type.toClass())
                .ifPresent(tag -> add(
                        schema,
                        "type",
                        typed("string").put("const", tag).put("description", "Tells this form from the others."),
                        true));
        addFields(schema, type, closed, true);
        return closed ? schema.put("additionalProperties", false) : schema;
    }

    private void addFields(ObjectNode schema, ResolvableType owner, boolean closed, boolean present) {
        for (RecordComponent component : owner.toClass().getRecordComponents()) {
            var field = new Field(component);
            ResolvableType type = ResolvableType.forType(component.getGenericType(), owner);
            boolean required = present && !field.isOptional();
            if (field.isUnwrapped()) {
                addFields(schema, type, closed, required);
            } else if (!field.isIgnored()) {
                JsonNode notes = notesOn(nameOf(owner));
                add(schema, field.name(), describe(inAllForms(of(type, closed), field, notes), field, notes), required);
            }
        }
    }

    private static ObjectNode inAllForms(ObjectNode schema, Field field, JsonNode notes) {
        boolean isOneOrList = notes.path("one_or_list").asString("").equals(field.name());
        boolean takesNull =
                field.mayBeNull() || notes.path("or_null").asString("").equals(field.name());
        if (isOneOrList) {
            ObjectNode oneOrList = either("string", schema.path("items"), schema);
            return takesNull ? either("null", object(), oneOrList) : oneOrList;
        }
        return takesNull && !schema.isEmpty() ? anyOf(List.of(schema, typed("null"))) : schema;
    }

    private static ObjectNode describe(ObjectNode schema, Field field, JsonNode notes) {
        JsonNode own = notes.path("fields").path(field.name());
        own.stringValueOpt()
                .or(usualMeaning(field.name())::stringValueOpt)
                .ifPresent(meaning -> schema.put("description", meaning));
        return schema;
    }

    private static JsonNode notesOn(String schemaName) {
        return NOTES.path("derived").path(schemaName);
    }

    private static void add(ObjectNode schema, String name, ObjectNode property, boolean required) {
        schema.withObjectProperty("properties").set(name, property);
        if (required) {
            schema.withArrayProperty("required").add(name);
        }
    }

    private static Optional<String> tagOf(Class<?> form) {
        return Stream.ofNullable(AnnotatedElementUtils.findMergedAnnotation(form, JsonSubTypes.class))
                .flatMap(forms -> Stream.of(forms.value()))
                .filter(each -> each.value() == form)
                .map(JsonSubTypes.Type::name)
                .findFirst();
    }

    /** {@code Page<TriggerView>} is TriggerPage, {@code Threads.Entry} ThreadEntry and {@code AgentKeys.Key} AgentKey. */
    private static String nameOf(ResolvableType type) {
        String own = type.toClass().getSimpleName().replaceFirst("View$", "");
        Class<?> outer = type.toClass().getEnclosingClass();
        if (outer == null) {
            return type.hasGenerics() ? nameOf(type.getGeneric(0)) + own : own;
        }
        String topic = outer.getSimpleName().replaceFirst("ies$", "y").replaceFirst("(View|Controller|s)$", "");
        return topic.endsWith(own) ? topic : topic + own;
    }

    private static ObjectNode anyOf(List<? extends JsonNode> forms) {
        return object().set("anyOf", Json.MAPPER.createArrayNode().addAll(forms));
    }

    private static ObjectNode typed(String type) {
        return object().put("type", type);
    }
}
