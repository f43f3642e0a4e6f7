package dev.rouse.delivery.api;

import dev.rouse.delivery.State;
import dev.rouse.failure.Category;
import dev.rouse.json.Checks;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Which deliveries to list or change. Times are when the trigger was accepted. */
public record DeliveryFilter(
        @Nullable State state,
        @Nullable String to,
        @Nullable String from,
        @Nullable Category category,
        @Nullable String threadKey,
        @Nullable Instant since,
        @Nullable Instant until,
        @Nullable String sourceId,
        @Nullable String type) {

    /** The views that together hold every delivery. */
    public static final List<String> ALL_SOURCES = List.of("running_delivery", "waiting_delivery", "finished_delivery");

    public DeliveryFilter {
        Checks.label("thread_key", threadKey);
        Checks.label("source_id", sourceId);
        Checks.label("type", type);
    }

    public DeliveryFilter(
            @Nullable State state,
            @Nullable String to,
            @Nullable String from,
            @Nullable Category category,
            @Nullable String threadKey,
            @Nullable Instant since,
            @Nullable Instant until) {
        this(state, to, from, category, threadKey, since, until, null, null);
    }

    DeliveryFilter acceptedBefore(Instant time) {
        return new DeliveryFilter(state, to, from, category, threadKey, since, time, sourceId, type);
    }

    List<String> sources() {
        if (state == null) {
            return ALL_SOURCES;
        }
        String whileOpen = state == State.RUNNING ? "running_delivery" : "waiting_delivery";
        return List.of(state.isOpen() ? whileOpen : "finished_delivery");
    }
}
