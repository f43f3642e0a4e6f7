package dev.rouse.testing;

import java.time.Duration;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** Waits for a condition, long enough for a busy machine. */
public final class Eventually {

    private Eventually() {}

    public static ConditionFactory await() {
        return Awaitility.await()
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(20))
                .atMost(Duration.ofSeconds(30));
    }

    /** For a JVM's start, or thousands of deliveries. */
    public static ConditionFactory patiently() {
        return await().pollInterval(Duration.ofMillis(100)).atMost(Duration.ofMinutes(3));
    }
}
