package dev.rouse.dispatch;

import dev.rouse.agent.Agent;
import dev.rouse.agent.Agents;
import dev.rouse.delivery.OpenDelivery;
import dev.rouse.delivery.queue.StartedCall;
import dev.rouse.json.Times;
import dev.rouse.transport.Attempt;
import dev.rouse.transport.Call;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** Makes the attempt that a recipient is given, whether it is sent or claimed. */
@Component
public class AttemptFactory {

    private static final Duration[] LAG_BUCKETS = Stream.of(5, 25, 100, 500, 2_000, 10_000, 60_000, 600_000)
            .map(Duration::ofMillis)
            .toArray(Duration[]::new);

    private final Agents agents;
    private final AttemptTokens tokens;
    private final Timer lag;

    AttemptFactory(Agents agents, AttemptTokens tokens, MeterRegistry meters) {
        this.agents = agents;
        this.tokens = tokens;
        this.lag = Timer.builder("rouse.dispatch.lag")
                .description("From when a delivery was due to the start of its attempt")
                .serviceLevelObjectives(LAG_BUCKETS)
                .register(meters);
    }

    public Attempt begin(Agent agent, StartedCall started) {
        OpenDelivery delivery = started.delivery();
        lag.record(Duration.between(Times.earlier(delivery.dueAt(), delivery.attemptStart()), delivery.attemptStart()));
        String token = delivery.byToken() ? tokens.forReports(delivery) : null;
        Call call = Call.of(started, agents.nameOf(delivery.senderId()), agent.name(), token);
        return new Attempt(delivery, agent, call, started.trigger().origin().trace());
    }
}
