package dev.rouse.hook;

import static java.util.Objects.requireNonNull;

import dev.rouse.agent.AgentSpec;
import dev.rouse.concurrent.MonotonicClock;
import dev.rouse.json.Durations;
import dev.rouse.problem.Problem;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;

/** Counts each hook's verified requests on this node. Others are not counted, so they cannot lock the real sender out. */
@Component
class HookRates {

    private record Window(long start, int count) {}

    private final Map<String, Window> windows = new ConcurrentHashMap<>();
    private final MonotonicClock clock;

    HookRates(MonotonicClock clock) {
        this.clock = clock;
    }

    void admit(Hook hook) {
        AgentSpec.RateLimit limit = requireNonNull(hook.spec().rateLimit());
        windows.compute(hook.name(), (name, window) -> {
            if (window == null || clock.hasPassed(limit.per(), window.start())) {
                return new Window(clock.nanos(), 1);
            }
            if (window.count() >= limit.count()) {
                throw new Problem(
                        HttpStatus.TOO_MANY_REQUESTS,
                        "rate_limited",
                        "This hook takes %d requests in %s".formatted(limit.count(), Durations.format(limit.per())));
            }
            return new Window(window.start(), window.count() + 1);
        });
    }

    void forget(String name) {
        windows.remove(name);
    }
}
