package dev.rouse.delivery.admission;

import static dev.rouse.testing.Samples.NOW;
import static dev.rouse.testing.Samples.agent;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.agent.Agent;
import dev.rouse.agent.hold.Hold;
import dev.rouse.delivery.queue.DueDeliveries.Candidate;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class AdmissionTest {

    private static final RateWindow NO_LIMIT = new RateWindow(null, List.of());

    @Test
    void runningAndReservedStartsBothTakeSlots() {
        Agent agent = agent("'concurrency': 5");

        assertThat(Admission.of(agent, new UnderWay(2, 1, Map.of()), NO_LIMIT, NOW)
                        .slots())
                .isEqualTo(2);
        assertThat(Admission.of(agent, new UnderWay(2, 3, Map.of()), NO_LIMIT, NOW))
                .returns(0, Admission::slots)
                .returns(HeldBy.CONCURRENCY, Admission::heldBy)
                .returns(Instant.MAX, Admission::opensAt);
    }

    @Test
    void aRateLimitCountsReservedStartsAndSaysWhenItOpens() {
        Agent agent = agent("'rate_limit': {'count': 2, 'per': '1m'}");
        var window = new RateWindow(agent.spec().rateLimit(), List.of(NOW.minusSeconds(15)));

        assertThat(Admission.of(agent, new UnderWay(0, 0, Map.of()), window, NOW)
                        .slots())
                .isOne();
        assertThat(Admission.of(agent, new UnderWay(0, 1, Map.of()), window, NOW)
                        .slots())
                .isZero();
        window.add(NOW);
        assertThat(Admission.of(agent, new UnderWay(0, 0, Map.of()), window, NOW))
                .returns(HeldBy.RATE_LIMIT, Admission::heldBy)
                .returns(NOW.plusSeconds(45), Admission::opensAt);
    }

    @Test
    void aPauseAdmitsNothingHoweverLongItLasts() {
        assertThat(Admission.of(agent("", Hold.NONE.paused("Upgrading")), new UnderWay(0, 0, Map.of()), NO_LIMIT, NOW))
                .returns(0, Admission::slots)
                .returns(HeldBy.PAUSED, Admission::heldBy)
                .returns(Instant.MAX, Admission::opensAt);
    }

    @Test
    void theFirstDueHeadsAreChosenAndTheRestSayWhenToLookAgain() {
        Candidate busy = candidate(true, -4);
        Candidate first = candidate(true, -3);
        Candidate later = candidate(true, 30);

        Admission.Selection selection = Admission.open(2).select(List.of(busy, first, later), 4, busy::equals);

        assertThat(selection.chosen()).containsExactly(first);
        assertThat(selection.nextDue()).isEqualTo(later.dueAt());
    }

    @Test
    void followersInAThreadAreSetAsideAndTheQueueIsReadAgain() {
        Candidate follower = candidate(false, -2);

        Admission.Selection selection = Admission.open(1).select(List.of(follower), 2, candidate -> false);

        assertThat(selection.chosen()).isEmpty();
        assertThat(selection.followers()).containsExactly(follower);
        assertThat(selection.nextDue()).isBefore(NOW);
    }

    private static Candidate candidate(boolean head, int dueInSeconds) {
        return new Candidate(
                UUID.randomUUID(), 7, null, head, false, dueInSeconds <= 0, NOW.plusSeconds(dueInSeconds), 0);
    }
}
