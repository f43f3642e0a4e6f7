package dev.rouse.admin;

import dev.rouse.access.Caller;
import dev.rouse.agent.AgentSpec;
import dev.rouse.paging.Page;
import dev.rouse.paging.Paging;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PatchMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.node.ObjectNode;

@Tag(name = "Agents")
@RestController
@RequestMapping("/api/v1/agents")
class AgentController {

    record Pause(@Nullable String reason) {}

    private final AgentAdministration agents;

    AgentController(AgentAdministration agents) {
        this.agents = agents;
    }

    @Operation(summary = "List agents by name; an agent key sees only names and descriptions")
    @GetMapping
    Page<AgentView> listAgents(
            Caller caller, @RequestParam @Nullable Integer limit, @RequestParam @Nullable String cursor) {
        return agents.list(caller, Paging.of(limit, cursor));
    }

    @Operation(summary = "Read an agent with its effective policy and status")
    @GetMapping("/{name}")
    AgentView getAgent(Caller caller, @PathVariable String name) {
        return agents.get(caller, name);
    }

    @Operation(summary = "Create (201, with the signing secret) or replace an agent (admin)")
    @PutMapping("/{name}")
    ResponseEntity<AgentView> putAgent(
            Caller caller,
            @PathVariable String name,
            @RequestBody @Schema(implementation = AgentSpec.class) ObjectNode spec) {
        AgentView agent = agents.put(caller, name, spec);
        return ResponseEntity.status(agent.signingSecret() == null ? HttpStatus.OK : HttpStatus.CREATED)
                .body(agent);
    }

    @Operation(summary = "Change single fields of an agent, with a JSON merge patch (admin)")
    @PatchMapping("/{name}")
    AgentView patchAgent(Caller caller, @PathVariable String name, @RequestBody ObjectNode patch) {
        return agents.patch(caller, name, patch);
    }

    @Operation(summary = "Delete an agent that has no open deliveries (admin)")
    @DeleteMapping("/{name}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    void deleteAgent(Caller caller, @PathVariable String name) {
        agents.delete(caller, name);
    }

    @Operation(summary = "Make a new signing secret; the old one also signs for 24 h (admin)")
    @PostMapping("/{name}/rotate-secret")
    AgentView rotateSecret(Caller caller, @PathVariable String name) {
        return agents.rotateSecret(caller, name);
    }

    @Operation(summary = "Hold an agent's deliveries until it is resumed (admin)")
    @PostMapping("/{name}/pause")
    AgentView pauseAgent(
            Caller caller, @PathVariable String name, @RequestBody(required = false) @Nullable Pause pause) {
        return agents.pause(caller, name, pause == null ? null : pause.reason());
    }

    @Operation(summary = "End any hold (admin)")
    @PostMapping("/{name}/resume")
    AgentView resumeAgent(Caller caller, @PathVariable String name) {
        return agents.resume(caller, name);
    }
}
