package dev.rouse.admin;

import dev.rouse.access.Caller;
import dev.rouse.delivery.api.BulkActions;
import dev.rouse.delivery.api.Deliveries;
import dev.rouse.delivery.api.DeliveryView;
import dev.rouse.failure.Category;
import dev.rouse.paging.Page;
import dev.rouse.paging.Paging;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@Tag(name = "Admin")
@RestController
@RequestMapping("/api/v1/admin")
class AdminController {

    private final Deliveries deliveries;
    private final Summaries summaries;
    private final BulkActions bulk;
    private final Reloads reloads;

    AdminController(Deliveries deliveries, Summaries summaries, BulkActions bulk, Reloads reloads) {
        this.deliveries = deliveries;
        this.summaries = summaries;
        this.bulk = bulk;
        this.reloads = reloads;
    }

    @Operation(summary = "List pending retries, soonest first")
    @GetMapping("/retries")
    Page<DeliveryView> listRetries(
            Caller caller,
            @RequestParam @Nullable String to,
            @RequestParam @Nullable String from,
            @RequestParam @Nullable Category category,
            @RequestParam @Nullable Integer limit,
            @RequestParam @Nullable String cursor) {
        return deliveries.pendingRetries(caller, to, from, category, Paging.of(limit, cursor));
    }

    @Operation(summary = "Count open deliveries, held agents, recent failures and live nodes")
    @GetMapping("/summary")
    Summaries.Summary getSummary(Caller caller) {
        return summaries.summarize(caller);
    }

    @Operation(summary = "Retry every delivery that a filter matches")
    @PostMapping("/deliveries/retry")
    BulkActions.Count retryAll(Caller caller, @RequestBody BulkActions.Request request) {
        return bulk.retry(caller, request);
    }

    @Operation(summary = "Cancel every delivery that a filter matches")
    @PostMapping("/deliveries/cancel")
    BulkActions.Count cancelAll(Caller caller, @RequestBody BulkActions.Request request) {
        return bulk.cancel(caller, request);
    }

    @Operation(summary = "Apply the agents, schedules and hooks of this node's rouse.yaml")
    @PostMapping("/reload")
    Reloaded reload(Caller caller) {
        return reloads.reload(caller);
    }
}
