package dev.rouse.agent.hold;

import static java.util.Objects.requireNonNullElse;

import dev.rouse.json.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An open circuit breaker: the agent seems down, or seems to need a person. One delivery at a time probes it, and any
 * success closes it. A run of bad messages looks the same as an outage, so promising deliveries may also probe ahead of
 * the schedule. Both kinds together stay under 75 calls an hour.
 *
 * @param earlyProbeAt null while the agent is not even reached, since one delivery is then as good as another
 * @param needsOperator it shows as a pause, and not as an outage
 * @param silent no alert has been sent for it
 */
public record CircuitBreaker(
        String reason,
        Instant since,
        Duration gap,
        Instant nextProbeAt,
        @Nullable Instant earlyProbeAt,
        boolean needsOperator,
        boolean silent,
        @Nullable ProbeHistory probes) {

    private static final Duration FIRST_GAP = Duration.ofSeconds(5);
    private static final Duration GAP_WHILE_UNREACHED = Duration.ofMinutes(1);
    private static final Duration GAP_WHILE_PROMISING = Duration.ofSeconds(100);
    private static final Duration GAP_WHEN_ALL_TRIED = Duration.ofMinutes(5);
    private static final Duration GAP_WHEN_COSTLY = Duration.ofMinutes(10);
    private static final Duration LONGEST_SILENCE = Duration.ofHours(1);

    static CircuitBreaker open(FailedAttempt failed, boolean silent, Instant now) {
        boolean needsOperator = failed.blame() == FailedAttempt.Blame.SETUP;
        Duration gap = needsOperator && !failed.rerunPermits() ? GAP_WHEN_COSTLY : FIRST_GAP;
        ProbeHistory probes = ProbeHistory.after(failed);
        return new CircuitBreaker(
                failed.reason(),
                now,
                gap,
                now.plus(gap),
                failed.reachedAgent() ? probes.earlyProbeAt(now) : null,
                needsOperator,
                silent,
                probes);
    }

    Instant admitsAt() {
        return earlyProbeAt == null ? nextProbeAt : Times.earlier(earlyProbeAt, nextProbeAt);
    }

    Probe nextProbe() {
        return history().nextProbe(since, nextProbeAt);
    }

    CircuitBreaker probingAt(Instant now) {
        return new CircuitBreaker(
                reason, since, gap, Times.earlier(nextProbeAt, now), earlyProbeAt, needsOperator, silent, probes);
    }

    CircuitBreaker withoutEarlyProbes() {
        return new CircuitBreaker(reason, since, gap, nextProbeAt, null, needsOperator, silent, probes);
    }

    CircuitBreaker after(FailedAttempt failed, Instant now) {
        if (!failed.startedAt().isAfter(since)) {
            return this; // It was under way already, and is no probe.
        }
        boolean early = failed.startedAt().isBefore(nextProbeAt);
        ProbeHistory history = history().after(failed, early, now);
        Duration nextGap = early ? gap : gapAfter(failed);
        boolean surelyTheAgent = failed.pointsAtAgent() && !failed.mayBeMessagesFault();
        boolean sameTrouble =
                !failed.pointsAtAgent() || failed.symptom().equals(history().symptom());
        return new CircuitBreaker(
                failed.pointsAtAgent() ? failed.reason() : reason,
                since,
                nextGap,
                early ? nextProbeAt : now.plus(nextGap),
                earlyProbeAfter(failed, history, now),
                surelyTheAgent ? failed.blame() == FailedAttempt.Blame.SETUP : needsOperator,
                silent && sameTrouble && now.isBefore(since.plus(LONGEST_SILENCE)),
                history);
    }

    /** However long the gap has grown, a promising delivery does not wait for it where probes cost nothing. */
    private static @Nullable Instant earlyProbeAfter(FailedAttempt probe, ProbeHistory history, Instant now) {
        // Where the message is not at fault, another would fare no better, and under rerun: never it would be lost.
        if (!probe.reachedAgent() || (!probe.rerunPermits() && probe.pointsAtAgent() && !probe.mayBeMessagesFault())) {
            return null;
        }
        Instant allowed = history.earlyProbeAt(now);
        return probe.rerunPermits() ? Times.earlier(allowed, now.plus(GAP_WHILE_PROMISING)) : allowed;
    }

    private Duration gapAfter(FailedAttempt probe) {
        // Such a probe has cost its delivery. A person may take days, so a pause then backs off much further.
        if (probe.pointsAtAgent() && !probe.rerunPermits()) {
            return Collections.min(List.of(gap.multipliedBy(4), needsOperator ? Duration.ofDays(1) : GAP_WHEN_COSTLY));
        }
        Duration longest = !probe.reachedAgent()
                ? GAP_WHILE_UNREACHED
                : probe.failedAsBefore() ? GAP_WHEN_ALL_TRIED : GAP_WHILE_PROMISING;
        return Collections.min(List.of(gap.multipliedBy(2), longest));
    }

    private ProbeHistory history() {
        return requireNonNullElse(probes, ProbeHistory.NONE);
    }
}
