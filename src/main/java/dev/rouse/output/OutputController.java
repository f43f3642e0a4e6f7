package dev.rouse.output;

import static java.util.Objects.requireNonNullElse;

import dev.rouse.access.Caller;
import dev.rouse.paging.Paging;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@Tag(name = "Deliveries")
@RestController
@RequestMapping("/api/v1/deliveries")
class OutputController {

    private static final int DEFAULT_LIMIT = 500;

    private final LiveOutput output;

    OutputController(LiveOutput output) {
        this.output = output;
    }

    @Operation(summary = "Read what a delivery's command has printed; follow next_cursor with wait to tail it")
    @GetMapping("/{id}/output")
    CompletableFuture<LiveOutput.Tail> getOutput(
            Caller caller,
            @PathVariable String id,
            @RequestParam @Nullable Duration wait,
            @RequestParam @Nullable Integer limit,
            @RequestParam @Nullable String cursor) {
        return output.read(caller, id, Paging.of(requireNonNullElse(limit, DEFAULT_LIMIT), cursor), wait);
    }
}
