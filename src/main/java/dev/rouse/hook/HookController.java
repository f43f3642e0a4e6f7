package dev.rouse.hook;

import dev.rouse.access.Caller;
import dev.rouse.paging.Page;
import dev.rouse.paging.Paging;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@Tag(name = "Hooks")
@RestController
@RequestMapping("/api/v1/hooks")
class HookController {

    private final Hooks hooks;

    HookController(Hooks hooks) {
        this.hooks = hooks;
    }

    @Operation(summary = "List hooks by name")
    @GetMapping
    Page<HookView> listHooks(
            Caller caller, @RequestParam @Nullable Integer limit, @RequestParam @Nullable String cursor) {
        return hooks.list(caller, Paging.of(limit, cursor));
    }

    @Operation(summary = "Read a hook, without its secret")
    @GetMapping("/{name}")
    HookView getHook(Caller caller, @PathVariable String name) {
        return hooks.get(caller, name);
    }

    @Operation(summary = "Create (201) or replace a hook, which opens POST /hooks/{name}")
    @PutMapping("/{name}")
    ResponseEntity<HookView> putHook(Caller caller, @PathVariable String name, @RequestBody HookSpec spec) {
        return hooks.put(caller, name, spec).reply();
    }

    @Operation(summary = "Delete a hook; what it has sent goes on")
    @DeleteMapping("/{name}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    void deleteHook(Caller caller, @PathVariable String name) {
        hooks.delete(caller, name);
    }

    @Operation(summary = "List what became of a hook's latest 20 verified requests, newest first")
    @GetMapping("/{name}/requests")
    Page<RecentRequests.Entry> listHookRequests(Caller caller, @PathVariable String name) {
        return hooks.requests(caller, name);
    }
}
