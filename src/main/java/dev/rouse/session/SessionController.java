package dev.rouse.session;

import dev.rouse.access.Caller;
import dev.rouse.agent.Agents;
import dev.rouse.json.Checks;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@Tag(name = "Agents")
@RestController
@RequestMapping("/api/v1/agents")
class SessionController {

    private final Agents agents;
    private final SessionStore store;

    SessionController(Agents agents, SessionStore store) {
        this.agents = agents;
        this.store = store;
    }

    @Operation(summary = "Have a coding CLI start afresh, in one thread or in all")
    @DeleteMapping("/{name}/sessions")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    void deleteSessions(
            Caller caller, @PathVariable String name, @RequestParam(name = "thread_key") @Nullable String threadKey) {
        Checks.label("thread_key", threadKey);
        store.reset(agents.requireOwn(caller, name).id(), threadKey);
    }
}
