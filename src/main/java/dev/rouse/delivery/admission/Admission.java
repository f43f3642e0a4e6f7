package dev.rouse.delivery.admission;

import static java.util.Objects.requireNonNullElse;

import dev.rouse.agent.Agent;
import dev.rouse.agent.hold.Hold;
import dev.rouse.agent.hold.Probe;
import dev.rouse.agent.hold.Via;
import dev.rouse.delivery.queue.DueDeliveries;
import dev.rouse.json.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * How many attempts an agent may start now, and which. Intake, the poller, claims and {@code held_by} all ask this.
 *
 * @param probe how to choose the one attempt, if the agent is held
 * @param opensAt with no slots, when time alone will bring one; {@link Instant#MAX} if something else must happen
 * @param heldBy with no slots, the reason
 */
public record Admission(
        int slots,
        Via via,
        @Nullable Probe probe,
        Instant opensAt,
        @Nullable HeldBy heldBy) {

    public static final Admission CLOSED = new Admission(0, Via.TRANSPORT, null, Instant.MAX, HeldBy.NO_NODE);

    // Bounds one statement, so that an agent with a high concurrency cannot hold up the others.
    public static final int MAX_AT_ONCE = 500;

    // How long a running attempt keeps the next probe waiting. It may hang, or do an hour of good work.
    private static final Duration PROBE_TURN = Duration.ofMinutes(1);

    /**
     * @param followers due, but waiting for an earlier delivery of their thread
     * @param nextDue when the queue should be read again
     */
    public record Selection(
            List<DueDeliveries.Candidate> chosen, List<DueDeliveries.Candidate> followers, Instant nextDue) {}

    public static Admission of(Agent agent, UnderWay underWay, RateWindow window, Instant now) {
        Hold hold = agent.hold().first();
        if (!agent.hasFallback() || !hold.isHolding(now)) {
            return by(Via.TRANSPORT, hold, agent, underWay, window, now);
        }
        Admission first = by(Via.TRANSPORT, hold.withoutEarlyProbes(), agent, underWay, window, now);
        Admission fallback = by(Via.FALLBACK, agent.hold().fallback(), agent, underWay, window, now);
        if (first.slots > 0 || fallback.slots > 0) {
            return first.slots > 0 ? first : fallback;
        }
        return new Admission(0, Via.FALLBACK, null, Times.earlier(first.opensAt, fallback.opensAt), fallback.heldBy);
    }

    private static Admission by(Via via, Hold hold, Agent agent, UnderWay underWay, RateWindow window, Instant now) {
        Probe probe = hold.probe(now);
        Instant holdEnds = Times.later(
                requireNonNullElse(hold.admitsAt(), Instant.MAX), agent.hold().stopsBothUntil());
        int free = agent.concurrency() - underWay.running() - underWay.reserved();
        if (probe != null) {
            free = Math.min(free, 1 - underWay.reserved());
            holdEnds = underWay.running() == 0
                    ? holdEnds
                    : Times.later(
                            holdEnds,
                            underWay.lastStarts()
                                    .getOrDefault(via, Instant.EPOCH)
                                    .plus(PROBE_TURN));
        }
        int slots = Math.min(MAX_AT_ONCE, Math.min(free, window.free(now) - underWay.reserved()));
        if (!holdEnds.isAfter(now) && slots > 0) {
            return new Admission(slots, via, probe, now, null);
        }
        Instant opensAt = Times.later(holdEnds, window.opensAt());
        HeldBy limit = free <= 0 ? HeldBy.CONCURRENCY : HeldBy.RATE_LIMIT;
        return new Admission(
                0,
                via,
                probe,
                free > 0 && opensAt.isAfter(now) ? opensAt : Instant.MAX,
                requireNonNullElse(HeldBy.holdOf(agent, now), limit));
    }

    public static Admission open(int slots) {
        return new Admission(Math.min(slots, MAX_AT_ONCE), Via.TRANSPORT, null, Instant.EPOCH, null);
    }

    public Admission atMost(int wanted) {
        return new Admission(Math.min(slots, wanted), via, probe, opensAt, heldBy);
    }

    /** How much of the queue to read. One more than can start shows when the next is due. */
    public int lookAhead() {
        return probe != null ? MAX_AT_ONCE : slots + 1;
    }

    /**
     * @param queue the agent's first {@code asked} candidates, in starting order
     * @param busy whether something that still runs on this node is in a candidate's way
     */
    public Selection select(List<DueDeliveries.Candidate> queue, int asked, Predicate<DueDeliveries.Candidate> busy) {
        List<DueDeliveries.Candidate> chosen = new ArrayList<>();
        List<DueDeliveries.Candidate> followers = new ArrayList<>();
        Instant nextDue = Instant.MAX;
        for (DueDeliveries.Candidate candidate : queue) {
            if (candidate.due() && !candidate.head()) {
                followers.add(candidate);
            } else if (!candidate.due() || chosen.size() == slots) {
                nextDue = Times.earlier(nextDue, candidate.dueAt());
            } else if (!busy.test(candidate)) {
                chosen.add(candidate);
            }
        }
        boolean moreMayBeDue = !followers.isEmpty()
                || (queue.size() == asked && queue.get(asked - 1).due());
        return new Selection(chosen, followers, moreMayBeDue ? Instant.EPOCH : nextDue);
    }
}
