package dev.rouse.admin;

import dev.rouse.agent.AgentSpec;
import dev.rouse.agent.HiddenUrls;
import dev.rouse.agent.Transport;
import dev.rouse.agent.hold.Via;
import dev.rouse.json.Json;
import dev.rouse.json.JsonErrors;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A JSON merge patch (RFC 7396) of an agent. */
record AgentPatch(ObjectNode changes) {

    AgentSpec applyTo(AgentSpec spec) {
        HiddenUrls.refuseShownUrl(changes);
        ObjectNode json = Json.MAPPER.valueToTree(spec);
        for (Via via : Via.values()) {
            JsonNode type = changes.path(via.field()).path("type");
            if (type.isString()
                    && !type.asString()
                            .equalsIgnoreCase(
                                    json.path(via.field()).path("type").asString(""))) {
                // The fields of one type of transport mean nothing to another.
                json.remove(via.field());
            }
        }
        ObjectNode before = json.deepCopy();
        merge(json, changes, false);
        for (Via via : Via.values()) {
            if (json.path(via.field()) instanceof ObjectNode after) {
                if (changes.path(via.field()).path("headers") instanceof ObjectNode headers) {
                    after.set("headers", mergeHeaders(before.path(via.field()).path("headers"), headers));
                }
                if (spec.transport(via) instanceof Transport.Http http) {
                    mergeUrl(http, after);
                }
            }
        }
        return JsonErrors.read(json, AgentSpec.class);
    }

    // A null is kept in place of a field. That reads as absent, and a misspelt name is still refused. In a template for
    // a body it would be sent, so there the field is removed.
    private static void merge(ObjectNode target, ObjectNode patch, boolean inBody) {
        patch.forEachEntry((name, value) -> {
            if (value instanceof ObjectNode inner) {
                ObjectNode merged = target.get(name) instanceof ObjectNode existing ? existing : target.putObject(name);
                merge(merged, inner, inBody || name.equals("body"));
            } else if (inBody && value.isNull()) {
                target.remove(name);
            } else {
                target.set(name, value);
            }
        });
    }

    /** A URL that is sent back as replies show it stays as it is. */
    private static void mergeUrl(Transport.Http before, ObjectNode after) {
        String url = after.path("url").asString("");
        if (url.equals(before.mapSecrets(value -> value).url())) {
            after.put("url", before.url());
        } else if (!url.equals(before.url())) {
            after.remove(HiddenUrls.SHOWN_URL);
        }
    }

    /** Header names match in any letter case. A value that is sent back as replies show it stays as it is. */
    private static JsonNode mergeHeaders(JsonNode before, ObjectNode patch) {
        Map<String, JsonNode> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        before.forEachEntry(headers::put);
        patch.forEachEntry((name, value) -> {
            if (value.isNull()) {
                headers.remove(name);
            } else if (value.asString("").equals(AgentView.HIDDEN)) {
                headers.putIfAbsent(name, value);
            } else {
                headers.put(name, value);
            }
        });
        return Json.MAPPER.createObjectNode().setAll(headers);
    }
}
