package dev.rouse.agent;

import dev.rouse.concurrent.BackgroundJobs;
import dev.rouse.concurrent.BackgroundLoop;
import dev.rouse.concurrent.MonotonicClock;
import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.stereotype.Component;

/**
 * Fills the cache of agents when triggers come for many that it lacks, as after a start. Read in bulk, an agent costs a
 * fifth as much, and its first trigger need not wait.
 */
@Component
class AgentPreloader {

    static final int MISSES_A_SECOND = 200;

    private static final Duration SECOND = Duration.ofSeconds(1);
    private static final int PAGE = 500;

    private final AtomicInteger misses = new AtomicInteger();
    private final Agents agents;
    private final AgentLookups lookups;
    private final MonotonicClock clock;
    // How far the agents have been loaded, and since when.
    private int lastId;
    private long begunAt;

    AgentPreloader(Agents agents, AgentLookups lookups, MonotonicClock clock, BackgroundJobs jobs) {
        this.agents = agents;
        this.lookups = lookups;
        this.clock = clock;

        BackgroundLoop loop = jobs.loop("agent-preloader", this::step);
        agents.onMiss(() -> {
            if (misses.incrementAndGet() == MISSES_A_SECOND) {
                loop.wake();
            }
        });
    }

    private Duration step() {
        if (misses.getAndSet(0) >= MISSES_A_SECOND) {
            loadTheRest();
        }
        return SECOND;
    }

    private void loadTheRest() {
        if (lastId == 0 || clock.hasPassed(Agents.EXPIRY, begunAt)) {
            lastId = 0;
            begunAt = clock.nanos();
        }
        while (agents.hasRoom()) {
            Map<String, Integer> page = lookups.smallOnesAfter(lastId, PAGE);
            if (page.isEmpty()) {
                return;
            }
            agents.load(page);
            lastId = Collections.max(page.values());
        }
    }
}
