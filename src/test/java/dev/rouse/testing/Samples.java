package dev.rouse.testing;

import dev.rouse.agent.Agent;
import dev.rouse.agent.AgentSpec;
import dev.rouse.agent.hold.AgentHold;
import dev.rouse.agent.hold.Hold;
import dev.rouse.agent.hold.Via;
import dev.rouse.agent.policy.Backoff;
import dev.rouse.agent.policy.Policy;
import dev.rouse.agent.policy.Rerun;
import dev.rouse.delivery.OpenDelivery;
import dev.rouse.delivery.State;
import dev.rouse.failure.Category;
import dev.rouse.failure.Progress;
import dev.rouse.failure.Verdict;
import dev.rouse.failure.classifier.Rules;
import dev.rouse.json.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;

/** Values for tests that need no running Rouse. */
public final class Samples {

    public static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");

    private Samples() {}

    /** An agent with these fields, in single-quoted JSON. */
    public static Agent agent(String fields) {
        return agent(fields, Hold.NONE);
    }

    public static Agent agent(String fields, Hold hold) {
        String spec = Api.json("{'transport': {'type': 'pull'}" + (fields.isEmpty() ? "" : ", " + fields) + "}");
        return new Agent(
                7,
                "wren",
                1,
                Json.read(spec, AgentSpec.class),
                Rules.NONE,
                AgentHold.NONE.with(Via.TRANSPORT, hold),
                null,
                false);
    }

    /** A delivery whose attempt of this number, out of three, began at {@link #NOW}. It expires an hour later. */
    public static OpenDelivery running(int attempt, Rerun rerun) {
        var backoff = new Backoff.Steps(List.of(Duration.ofMinutes(2), Duration.ofMinutes(10)));
        return new OpenDelivery(
                UUID.randomUUID(),
                UUID.randomUUID(),
                7,
                1,
                null,
                null,
                false,
                State.RUNNING,
                new Policy(3, backoff, Duration.ofSeconds(30), rerun),
                attempt,
                attempt,
                1,
                0,
                NOW,
                NOW.plus(Duration.ofHours(1)),
                null,
                "node",
                NOW,
                false,
                Via.TRANSPORT,
                null,
                null);
    }

    public static Verdict verdict(Category category, Progress progress) {
        return Verdict.of(category, progress, "test", "It failed");
    }

    public static Verdict stating(Duration wait, Verdict verdict) {
        return new Verdict(verdict.failure(), verdict.progress(), wait);
    }
}
