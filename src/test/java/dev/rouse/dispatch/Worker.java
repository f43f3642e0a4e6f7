package dev.rouse.dispatch;

import static dev.rouse.testing.Api.json;

import dev.rouse.testing.Api;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A pull agent that a test drives by hand, one claim and one report at a time. */
record Worker(String name, Api api) {

    /** A call that came with an attempt token. */
    record Job(Api api, JsonNode call) {

        String id() {
            return call.path("delivery_id").asString();
        }

        Api.Reply report(String verb, String body) {
            return api.withKey(call.path("attempt_token").asString())
                    .post("deliveries/" + id() + "/" + verb, json(body));
        }

        void complete() {
            report("complete", "{}").expect(200);
        }

        /** Returns the delivery's new state. */
        String fail(String envelope) {
            return report("fail", envelope).expect(200).path("state").asString();
        }
    }

    /** Further fields of the agent are in single-quoted JSON. */
    static Worker create(Api admin, String... fields) {
        String name = admin.newAgent(json("{'transport': {'type': 'pull'}" + more(fields) + "}"));
        return new Worker(name, admin.as(name));
    }

    /** A trigger for this agent, with further fields. */
    String trigger(String... fields) {
        return json("{'to': '" + name + "'" + more(fields) + "}");
    }

    /** Sends the agent a trigger from itself, so that notices stay in its own inbox. */
    String send(String... fields) {
        return api.send(trigger(fields));
    }

    Job claim() {
        return new Job(api, tryClaim().expect(200));
    }

    Api.Reply tryClaim() {
        return api.post("agents/" + name + "/claim");
    }

    boolean findsNothing() {
        return tryClaim().status() == 204;
    }

    String heldBy(String deliveryId) {
        return api.delivery(deliveryId).path("held_by").stringValue();
    }

    JsonNode status() {
        return api.get("agents/" + name).expect(200).path("status");
    }

    String state() {
        return status().path("state").asString();
    }

    List<JsonNode> notices() {
        return api.items("agents/" + name + "/inbox?type=trigger_failed");
    }

    /** Cancels what is still open, so that nothing is left for other tests to meet. */
    void clear(Api admin) {
        for (String state : List.of("queued", "retrying", "running")) {
            admin.post("admin/deliveries/cancel", json("{'filter': {'to': '%s', 'state': '%s'}}", name, state))
                    .expect(200);
        }
    }

    private static String more(String... fields) {
        return Stream.of(fields).map(field -> ", " + field).collect(Collectors.joining());
    }
}
