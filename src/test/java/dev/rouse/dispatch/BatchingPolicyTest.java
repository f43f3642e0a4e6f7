package dev.rouse.dispatch;

import static dev.rouse.testing.Samples.NOW;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.delivery.DeliveryOptions;
import dev.rouse.delivery.Message;
import dev.rouse.delivery.Priority;
import dev.rouse.delivery.Trigger;
import dev.rouse.testing.TestClock;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class BatchingPolicyTest {

    private final TestClock clock = new TestClock(false);
    private final BatchingPolicy policy = new BatchingPolicy(clock, new SimpleMeterRegistry(), 2_000);

    @Test
    void aThousandOutcomesASecondAreNoLoad() {
        for (int millis = 0; millis < 1_000; millis++) {
            clock.advance(Duration.ofMillis(1));
            policy.countOutcomes(1);
            assertThat(policy.isUnderLoad()).isFalse();
        }
        assertThat(policy.triggersWorthACommit(64)).isZero();
        assertThat(policy.gathersOutcomesAfter(10)).isFalse();
    }

    @Test
    void aBurstEngagesBatchingForAQuarterOfASecond() {
        policy.countOutcomes(32);

        assertThat(policy.triggersWorthACommit(64)).isEqualTo(32);
        assertThat(policy.gathersOutcomesAfter(10)).isTrue();
        clock.advance(Duration.ofMillis(250));
        assertThat(policy.isUnderLoad()).isTrue();
        clock.advance(Duration.ofMillis(1));
        assertThat(policy.isUnderLoad()).isFalse();
    }

    @Test
    void aTriggerWaitsForASlotAQuarterOfASecondAtMostAndAnUrgentOneNever() {
        long arrived = clock.nanos();
        policy.countOutcomes(32);

        assertThat(policy.mayDefer(trigger(Priority.NORMAL), arrived)).isTrue();
        assertThat(policy.mayDefer(trigger(Priority.URGENT), arrived)).isFalse();
        clock.advance(Duration.ofMillis(251));
        policy.countOutcomes(32);
        assertThat(policy.mayDefer(trigger(Priority.NORMAL), arrived)).isFalse();
    }

    @Test
    void onlyInAFloodDoTriggersWaitForAnAgentWithALongBacklog() {
        var queue = new AgentQueue(7);
        queue.finished(new FinishedAttempt(null, null, Duration.ofMillis(1).toNanos()));
        queue.beforePoll(NOW.minusSeconds(60));

        policy.triggersWorthACommit(512);
        assertThat(policy.freesSlotSoon(queue, NOW)).isFalse();
        policy.triggersWorthACommit(1_000);
        assertThat(policy.freesSlotSoon(queue, NOW)).isTrue();
        assertThat(policy.freesSlotSoon(new AgentQueue(8), NOW))
                .as("one that is not known to be fast")
                .isFalse();
        clock.advance(Duration.ofSeconds(2));
        assertThat(policy.freesSlotSoon(queue, NOW)).isFalse();
    }

    private static Trigger trigger(Priority priority) {
        return Trigger.mint(null, new Message("message", priority, null, null, null, null), DeliveryOptions.USUAL, NOW);
    }
}
