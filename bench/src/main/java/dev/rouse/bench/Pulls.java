package dev.rouse.bench;

import dev.rouse.bench.load.Api;
import dev.rouse.bench.load.Crowd;
import dev.rouse.bench.rig.Service;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import tools.jackson.databind.JsonNode;

/** A pull agent whose sixteen workers claim a delivery and complete it at once. */
final class Pulls extends Backlog {
    private static final String AGENT = "puller";

    private final Queue<String> completed = new ConcurrentLinkedQueue<>();

    @Override
    String prepare(Service service) {
        completed.clear();
        service.admin().putAgent(AGENT, "{\"transport\":{\"type\":\"pull\"},\"concurrency\":16}");
        return AGENT;
    }

    @Override
    void handle(Service service, int count) {
        Api worker = service.admin().as(service.admin().newKey(AGENT));
        Crowd.forEach(count, i -> {
            JsonNode claim = worker.post("/agents/" + AGENT + "/claim?wait=30s", "");
            if (claim.isMissingNode()) {
                throw new IllegalStateException("A claim came back empty while deliveries were waiting");
            }
            String id = claim.required("delivery_id").asString();
            worker.as(claim.required("attempt_token").asString()).post("/deliveries/" + id + "/complete", "{}");
            completed.add(id);
        });
    }

    @Override
    List<String> handled() {
        return List.copyOf(completed);
    }
}
