package dev.rouse.dashboard;

import static java.util.Objects.requireNonNull;

import dev.rouse.delivery.api.DeliveryView;
import dev.rouse.delivery.queue.Events;
import dev.rouse.inbox.Activity;
import dev.rouse.json.EnumNames;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An attempt of a delivery, or something that happened to it in between. */
public record TimelineStep(Instant at, DeliveryView.@Nullable Attempt attempt, Activity.@Nullable Event event) {

    /**
     * Oldest first, and without the ending that the delivery has now.
     *
     * @param events newest first
     */
    static List<TimelineStep> of(DeliveryView delivery, List<Activity.Event> events) {
        String ending = "trigger_" + EnumNames.of(delivery.state());
        boolean hasEnding = !events.isEmpty() && events.get(0).type().equals(ending);
        return Stream.concat(
                        requireNonNull(delivery.attempts()).stream()
                                .map(attempt -> new TimelineStep(attempt.startedAt(), attempt, null)),
                        events.stream()
                                .skip(hasEnding ? 1 : 0)
                                .map(event -> new TimelineStep(event.createdAt(), null, event)))
                .sorted(Comparator.comparing(TimelineStep::at))
                .toList();
    }

    public String title() {
        if (attempt != null) {
            return "Attempt " + attempt.attempt()
                    + (attempt.endedAt() == null ? " is running" : attempt.error() != null ? " failed" : "");
        }
        String type = requireNonNull(event).type();
        return switch (type) {
            case Events.REOPENED -> "Retried by hand, with fresh attempts";
            case Events.RETRY_NOW -> "Retried by hand, without waiting";
            case "trigger_failed" -> "expired".equals(event.category()) ? "Expired" : "Rouse gave up";
            case "trigger_stored" -> "Marked read";
            default -> type.replace("trigger_", "");
        };
    }

    /** The class that colours it. */
    public String tone() {
        if (attempt != null) {
            return attempt.endedAt() == null ? "running" : attempt.error() != null ? "failed" : "delivered";
        }
        return requireNonNull(event).type().equals("trigger_failed") ? "failed" : "";
    }
}
