package dev.rouse.startup;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.startup.IdleMemory.Work;
import org.junit.jupiter.api.Test;

class IdleMemoryTest {
    private final Work before = new Work(7, ofMillis(5_001));

    @Test
    void backgroundJobsAloneLeaveANodeIdle() {
        assertThat(new Work(7, ofMillis(5_100)).isIdleSince(before)).isTrue();
    }

    @Test
    void aSingleDeliveryOrManyReadsDoNot() {
        assertThat(new Work(8, ofMillis(5_100)).isIdleSince(before)).isFalse();
        assertThat(new Work(7, ofMillis(6_100)).isIdleSince(before)).isFalse();
    }
}
