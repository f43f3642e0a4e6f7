package dev.rouse.agent.hold;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.rouse.json.Json;
import java.time.Instant;
import java.util.Comparator;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that holds an agent: the hold of each of its transports, and a spent budget. A pause by hand is kept with the first
 * transport's hold. Like a spent budget, it stops both.
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record AgentHold(
        @JsonUnwrapped Hold first, Hold fallback, @Nullable Throttle budget) {

    public static final AgentHold NONE = new AgentHold(Hold.NONE, Hold.NONE, null);

    private record Others(@Nullable Hold fallback, @Nullable Throttle budget) {}

    /** The first transport's hold lies at the top of the stored JSON. Jackson writes that form, but cannot read it in one go. */
    public static AgentHold ofStored(@Nullable String json) {
        if (json == null) {
            return NONE;
        }
        Others others = Json.read(json, Others.class);
        return new AgentHold(
                Json.read(json, Hold.class), requireNonNullElse(others.fallback(), Hold.NONE), others.budget());
    }

    public Hold of(Via via) {
        return via == Via.FALLBACK ? fallback : first;
    }

    public AgentHold with(Via via, Hold hold) {
        return via == Via.FALLBACK ? new AgentHold(first, hold, budget) : new AgentHold(hold, fallback, budget);
    }

    public Hold.Status status(Instant now) {
        Hold.Status status = first.status(now);
        return budget != null && budget.until().isAfter(now) && status.state() != Hold.State.PAUSED
                ? new Hold.Status(Hold.State.THROTTLED, budget.reason(), budget.until())
                : status;
    }

    /** Before this, no attempt starts by either transport. */
    public Instant stopsBothUntil() {
        if (first.pause() != null && !first.pause().automatic()) {
            return Instant.MAX;
        }
        return budget == null ? Instant.EPOCH : budget.until();
    }

    /** Whether a fallback, if the agent has one, may take its deliveries. */
    public boolean admitsFallback(Instant now) {
        return !stopsBothUntil().isAfter(now) && !fallback.isHolding(now);
    }

    public @Nullable Instant budgetSpentUntil() {
        return budget == null ? null : budget.until();
    }

    /** When the first of its throttles lapses. */
    public @Nullable Instant throttledUntil() {
        return Stream.of(first.throttle(), fallback.throttle(), budget)
                .filter(Objects::nonNull)
                .map(Throttle::until)
                .min(Comparator.naturalOrder())
                .orElse(null);
    }

    public boolean holdsLike(AgentHold other) {
        return first.holdsLike(other.first)
                && fallback.holdsLike(other.fallback)
                && Objects.equals(budget, other.budget);
    }

    /** @param until null lifts it */
    public AgentHold withBudgetSpent(String reason, @Nullable Instant until) {
        return new AgentHold(first, fallback, until == null ? null : new Throttle(reason, until, null));
    }

    public AgentHold paused(String reason) {
        return with(Via.TRANSPORT, first.paused(reason));
    }

    public AgentHold resumed() {
        return onBoth(Hold::resumed);
    }

    public AgentHold withoutAutomatic() {
        return onBoth(Hold::withoutAutomatic);
    }

    public AgentHold probingAt(Instant now) {
        return onBoth(hold -> hold.probingAt(now));
    }

    public AgentHold withoutLapsedThrottles(Instant now) {
        return new AgentHold(
                first.withoutLapsedThrottle(now),
                fallback.withoutLapsedThrottle(now),
                budget != null && budget.until().isAfter(now) ? budget : null);
    }

    private AgentHold onBoth(UnaryOperator<Hold> change) {
        return new AgentHold(change.apply(first), change.apply(fallback), budget);
    }
}
