package dev.rouse.usage;

import dev.rouse.access.Caller;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@Tag(name = "Agents")
@RestController
@RequestMapping("/api/v1/agents")
class UsageController {

    private final UsageSums sums;

    UsageController(UsageSums sums) {
        this.sums = sums;
    }

    @Operation(summary = "Sum the tokens and the cost that an agent's coding CLI has reported")
    @GetMapping("/{name}/usage")
    AgentUsage getUsage(Caller caller, @PathVariable String name, @RequestParam @Nullable Instant since) {
        return sums.of(caller, name, since);
    }
}
