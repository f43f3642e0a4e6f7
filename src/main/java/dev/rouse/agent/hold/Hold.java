package dev.rouse.agent.hold;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.rouse.json.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What holds back the attempts by one transport, and the failures that may lead to a hold. The kinds can overlap. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Hold(
        @Nullable Pause pause,
        @JsonProperty("outage") @Nullable CircuitBreaker breaker,
        @Nullable Throttle throttle,
        Streak streak,
        @Nullable Recovery recovery) {

    public static final Hold NONE = new Hold(null, null, null, Streak.NONE, null);

    public enum State {
        ACTIVE,
        THROTTLED,
        OUTAGE,
        PAUSED
    }

    public record Status(
            State state, @Nullable String reason, @Nullable Instant until) {}

    /** A pause that nothing probes: made by hand, or automatically by a 410. */
    public record Pause(String reason, boolean automatic) {}

    public Status status(Instant now) {
        if (pause != null) {
            return new Status(State.PAUSED, pause.reason(), null);
        }
        if (throttle != null && throttle.until().isAfter(now) && (breaker == null || !breaker.needsOperator())) {
            return new Status(State.THROTTLED, throttle.reason(), throttle.until());
        }
        return breaker == null
                ? new Status(State.ACTIVE, null, null)
                : new Status(
                        breaker.needsOperator() ? State.PAUSED : State.OUTAGE, breaker.reason(), breaker.nextProbeAt());
    }

    public boolean isHolding(Instant now) {
        return status(now).state() != State.ACTIVE;
    }

    /** When an attempt may next start, or null if nothing may until someone resumes the agent. */
    public @Nullable Instant admitsAt() {
        return pause != null
                ? null
                : Times.later(
                        throttle == null ? Instant.EPOCH : throttle.admitsAt(),
                        breaker == null ? Instant.EPOCH : breaker.admitsAt());
    }

    /** Null unless attempts are probes now. */
    public @Nullable Probe probe(Instant now) {
        if (breaker != null) {
            return breaker.nextProbe();
        }
        return throttle != null && throttle.until().isAfter(now) ? Probe.ANY : null;
    }

    /** Whether the hold explains the failure, so that the delivery waits and does not pay for it with an attempt. */
    public boolean excuses(FailedAttempt failed, Instant now) {
        boolean probedThrottle = throttle != null && throttle.isProbe(failed.startedAt());
        return failed.rerunPermits()
                && !failed.hasProbedEnough(now)
                && (failed.pointsAtAgent()
                        ? breaker != null || probedThrottle
                        : probedThrottle && FailedAttempt.refusalWait(failed.verdict()) != null);
    }

    /** Whether the hold, as this failure has left it, is a reason to try the agent's other transport at once. */
    public boolean handsOver(FailedAttempt failed, Instant now) {
        return isHolding(now)
                && failed.rerunPermits()
                && !failed.hasProbedEnough(now)
                && (failed.pointsAtAgent()
                        || FailedAttempt.refusalWait(failed.verdict()) != null
                        || FailedAttempt.isGone(failed.verdict().failure()));
    }

    public boolean holdsLike(Hold other) {
        return Objects.equals(pause, other.pause)
                && Objects.equals(breaker, other.breaker)
                && Objects.equals(throttle, other.throttle);
    }

    public Hold afterSuccess(Instant acceptedAt, Instant startedAt, Instant now) {
        Recovery kept = recovery == null ? null : recovery.afterSuccess(acceptedAt, now);
        return new Hold(
                pause,
                null,
                throttle != null && throttle.isProbe(startedAt) ? null : throttle,
                Streak.NONE,
                breaker == null ? kept : Recovery.from(breaker, recovery, now));
    }

    public Hold afterFailure(FailedAttempt failed, Thresholds thresholds, Instant now) {
        Pause paused = pause == null && FailedAttempt.isGone(failed.verdict().failure())
                ? new Pause(failed.reason(), true)
                : pause;
        Throttle throttled = throttleAfter(failed, now);
        if (breaker != null) {
            return new Hold(paused, breaker.after(failed, now), throttled, Streak.NONE, recovery);
        }
        Streak longer = streak.after(failed);
        Thresholds limits =
                recovery == null || streak.includes(failed) ? thresholds : recovery.raise(thresholds, failed, now);
        if (!failed.pointsAtAgent() || !longer.opensBreaker(limits, failed)) {
            return new Hold(paused, null, throttled, longer, recovery);
        }
        boolean silent = recovery != null && recovery.explains(failed, now);
        return new Hold(paused, CircuitBreaker.open(failed, silent, now), throttled, Streak.NONE, recovery);
    }

    public Hold paused(String reason) {
        return new Hold(new Pause(reason, false), breaker, throttle, streak, recovery);
    }

    public Hold resumed() {
        return new Hold(null, null, null, breaker == null ? Streak.NONE : Streak.AFTER_RESUME, null);
    }

    public Hold withoutAutomatic() {
        return pause == null || pause.automatic() ? resumed() : resumed().paused(pause.reason());
    }

    /** For a retry by hand, which says that someone believes the agent to be back. */
    public Hold probingAt(Instant now) {
        return new Hold(
                pause,
                breaker == null ? null : breaker.probingAt(now),
                throttle == null ? null : throttle.probingAt(now),
                streak,
                recovery);
    }

    /** Early probes keep good messages from waiting behind bad ones. A fallback does that without them. */
    public Hold withoutEarlyProbes() {
        return breaker == null ? this : new Hold(pause, breaker.withoutEarlyProbes(), throttle, streak, recovery);
    }

    public Hold withoutLapsedThrottle(Instant now) {
        return throttle == null || throttle.until().isAfter(now)
                ? this
                : new Hold(pause, breaker, null, streak, recovery);
    }

    private @Nullable Throttle throttleAfter(FailedAttempt failed, Instant now) {
        Duration wait = FailedAttempt.refusalWait(failed.verdict());
        Throttle stated = wait == null ? null : Throttle.of(failed, wait, now);
        if (throttle == null) {
            return stated;
        }
        if (throttle.isProbe(failed.startedAt())) {
            return requireNonNullElse(stated, throttle.after(failed, now));
        }
        return stated != null && stated.until().isAfter(throttle.until()) ? stated : throttle;
    }
}
