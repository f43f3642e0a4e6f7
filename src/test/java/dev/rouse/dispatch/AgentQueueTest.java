package dev.rouse.dispatch;

import static dev.rouse.testing.Samples.NOW;
import static dev.rouse.testing.Samples.agent;
import static dev.rouse.testing.Samples.running;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.agent.Agent;
import dev.rouse.agent.hold.Via;
import dev.rouse.agent.policy.Rerun;
import dev.rouse.concurrent.MemoryBudget;
import dev.rouse.delivery.OpenDelivery;
import dev.rouse.delivery.Outcome;
import dev.rouse.delivery.StartingNode;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class AgentQueueTest {

    private final Agent agent = agent("'concurrency': 2");
    private final StartingNode node = new StartingNode(UUID.randomUUID(), "one");
    private final AgentQueue queue = new AgentQueue(agent.id());

    @BeforeEach
    void own() {
        queue.own(node, NOW);
    }

    @Test
    void aNodeThatJoinedAgainDoesNotOwnWhatItOwnedBefore() {
        var rejoined = new StartingNode(UUID.randomUUID(), "one");

        assertThat(queue.reserve(slot(UUID.randomUUID(), null), rejoined, false, NOW))
                .isFalse();
    }

    @Test
    void aReservationTakesASlotAndItsThreadUntilItIsReleased() {
        Slot first = slot(UUID.randomUUID(), "pr:1");

        assertThat(reserve(first)).isTrue();
        assertThat(reserve(slot(UUID.randomUUID(), "pr:1"))).isFalse();
        assertThat(freeSlots(false)).isOne();
        assertThat(queue.disownIfEmpty()).isFalse();
        queue.release(first, null);
        assertThat(freeSlots(false)).isEqualTo(2);
        assertThat(queue.disownIfEmpty()).isTrue();
        assertThat(freeSlots(false)).isZero();
    }

    @Test
    void onlyUnderLoadDoesARepeatableSuccessFreeItsSlotBeforeItIsWritten() {
        for (Rerun rerun : List.of(Rerun.ALWAYS, Rerun.NEVER)) {
            RunningAttempt attempt = launch(running(1, rerun));
            queue.finished(new FinishedAttempt(attempt, new Outcome.Succeeded(attempt.delivery(), null, false), 0));
        }

        assertThat(freeSlots(false)).isZero();
        assertThat(freeSlots(true)).isOne();
    }

    @Test
    void anAttemptThatReportsByTokenKeepsItsSlotUntilItsRowIsGone() {
        RunningAttempt attempt = launch(running(1, Rerun.ALWAYS));

        queue.release(attempt.slot(), attempt.delivery().attemptId());
        assertThat(freeSlots(false)).isOne();
        queue.correctDetached(queue.detached(), List.of());
        assertThat(freeSlots(false)).isEqualTo(2);
    }

    @Test
    void workThatIsAnnouncedDuringAPollOutlastsThatPoll() {
        queue.beforePoll(NOW);
        queue.expectWork(NOW.plusSeconds(5));
        queue.afterPoll(Instant.MAX, NOW);

        assertThat(queue.nextDue()).isEqualTo(NOW.plusSeconds(5));
    }

    @Test
    void aPollThatMetABusyThreadIsRepeatedWhenTheSlotIsReleased() {
        Slot head = slot(UUID.randomUUID(), "pr:1");
        reserve(head);

        assertThat(queue.waitIfBusyWith(UUID.randomUUID(), "pr:1")).isTrue();
        queue.afterPoll(Instant.MAX, NOW);
        queue.release(head, null);
        assertThat(queue.nextDue()).isBefore(NOW);
    }

    private RunningAttempt launch(OpenDelivery delivery) {
        var attempt = new RunningAttempt(slot(delivery.id(), null), delivery, null, 0);
        assertThat(reserve(attempt.slot())).isTrue();
        queue.launched(attempt, NOW);
        return attempt;
    }

    private Slot slot(UUID id, String threadKey) {
        return new Slot(queue, agent, Via.TRANSPORT, id, threadKey, new MemoryBudget(0).lease(MemoryBudget.Use.CALLS));
    }

    private boolean reserve(Slot slot) {
        return queue.reserve(slot, node, false, NOW);
    }

    private int freeSlots(boolean underLoad) {
        return queue.admission(agent, node, underLoad, NOW).slots();
    }
}
