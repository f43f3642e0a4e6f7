package dev.rouse.bench.peer;

import com.github.kagkarlsson.scheduler.Scheduler;
import com.github.kagkarlsson.scheduler.task.TaskInstance;
import java.net.URI;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** As much of Rouse's API as it takes to give both sides the same requests. */
@RestController
class PeerController {
    record Trigger(List<String> to, JsonNode payload) {}

    private final Scheduler scheduler;
    private final Webhooks webhooks;
    private final JsonMapper json;

    PeerController(Scheduler scheduler, Webhooks webhooks, JsonMapper json) {
        this.scheduler = scheduler;
        this.webhooks = webhooks;
        this.json = json;
    }

    @GetMapping("/actuator/health")
    void health() {}

    @PutMapping("/api/v1/agents/{name}")
    void putAgent(@PathVariable String name, @RequestBody JsonNode agent) {
        webhooks.register(name, URI.create(agent.at("/transport/url").asString()));
    }

    @PostMapping("/api/v1/triggers")
    @ResponseStatus(HttpStatus.ACCEPTED)
    String send(@RequestBody Trigger trigger) {
        String id = UUID.randomUUID().toString();
        byte[] body = json.writeValueAsBytes(trigger.payload());
        List<TaskInstance<?>> deliveries = trigger.to().stream()
                .<TaskInstance<?>>map(agent -> webhooks.delivery(id, agent, body))
                .toList();
        scheduler.scheduleBatch(deliveries, Instant.now());
        return id;
    }
}
