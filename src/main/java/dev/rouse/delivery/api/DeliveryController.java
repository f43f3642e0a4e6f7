package dev.rouse.delivery.api;

import static java.util.Objects.requireNonNullElse;

import dev.rouse.access.Caller;
import dev.rouse.delivery.State;
import dev.rouse.failure.Category;
import dev.rouse.paging.Page;
import dev.rouse.paging.Paging;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@Tag(name = "Deliveries")
@RestController
@RequestMapping("/api/v1/deliveries")
class DeliveryController {

    record Retry(@Nullable Boolean force, @Nullable String causedBy) {}

    private final Deliveries deliveries;
    private final DeliverySearch search;
    private final DeliveryActions actions;

    DeliveryController(Deliveries deliveries, DeliverySearch search, DeliveryActions actions) {
        this.search = search;
        this.deliveries = deliveries;
        this.actions = actions;
    }

    @Operation(summary = "List deliveries, newest first")
    @GetMapping
    Page<DeliveryView> listDeliveries(
            Caller caller,
            @RequestParam @Nullable State state,
            @RequestParam @Nullable String to,
            @RequestParam @Nullable String from,
            @RequestParam @Nullable Category category,
            @RequestParam(name = "thread_key") @Nullable String threadKey,
            @RequestParam(name = "source_id") @Nullable String sourceId,
            @RequestParam @Nullable String type,
            @RequestParam @Nullable String q,
            @RequestParam @Nullable Instant since,
            @RequestParam @Nullable Instant until,
            @RequestParam(defaultValue = "newest") Deliveries.Order order,
            @RequestParam @Nullable Integer limit,
            @RequestParam @Nullable String cursor) {
        return search.find(
                caller,
                new DeliveryFilter(state, to, from, category, threadKey, since, until, sourceId, type),
                q,
                order,
                Paging.of(limit, cursor));
    }

    @Operation(summary = "Read a delivery with its attempts")
    @GetMapping("/{id}")
    DeliveryView getDelivery(Caller caller, @PathVariable String id) {
        return deliveries.get(caller, id);
    }

    @Operation(summary = "Stop an open delivery, a running attempt included")
    @PostMapping("/{id}/cancel")
    DeliveryView cancelDelivery(Caller caller, @PathVariable String id) {
        return actions.cancel(caller, id);
    }

    @Operation(summary = "Run a pending retry now, or give a delivery that has ended a fresh round")
    @PostMapping("/{id}/retry")
    DeliveryView retryDelivery(
            Caller caller, @PathVariable String id, @RequestBody(required = false) @Nullable Retry retry) {
        Retry stated = requireNonNullElse(retry, new Retry(null, null));
        return actions.retry(caller, id, Boolean.TRUE.equals(stated.force()), stated.causedBy());
    }
}
