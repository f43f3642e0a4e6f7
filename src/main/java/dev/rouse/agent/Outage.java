package dev.rouse.agent;

import dev.rouse.failure.Progress;
import dev.rouse.failure.Verdict;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;

/** A recipient that seems down. One probe runs at a time, ever further apart. */
public record Outage(String reason, Instant since, Duration gap, Instant nextProbeAt) {

    private static final Duration FIRST_GAP = Duration.ofSeconds(5);
    private static final Duration LONGEST_GAP = Duration.ofMinutes(10);
    // A probe that never started costs the recipient nothing and the delivery no attempt.
    private static final Duration LONGEST_FREE_GAP = Duration.ofMinutes(1);

    static Outage begin(String reason, Instant now) {
        return new Outage(reason, now, FIRST_GAP, now.plus(FIRST_GAP));
    }

    Outage afterProbe(Verdict verdict, Instant now) {
        Duration longest = verdict.progress() == Progress.NOT_STARTED ? LONGEST_FREE_GAP : LONGEST_GAP;
        Duration longer = Collections.min(List.of(gap.multipliedBy(2), longest));
        return new Outage(verdict.failure().message(), since, longer, now.plus(longer));
    }
}
