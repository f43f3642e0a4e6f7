package dev.rouse.usage;

import dev.rouse.agent.Agents;
import dev.rouse.agent.policy.Budget;
import dev.rouse.database.DatabaseClock;
import dev.rouse.json.Times;
import dev.rouse.maintenance.Retention;
import java.time.Instant;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;

/** Deletes usage once its delivery is gone and the agent's budget no longer counts it. */
@Component
class UsageRetention {

    private static final int CHUNK = 5_000;

    private final UsageStore store;
    private final Agents agents;
    private final DatabaseClock clock;

    UsageRetention(UsageStore store, Agents agents, DatabaseClock clock) {
        this.store = store;
        this.agents = agents;
        this.clock = clock;
    }

    @EventListener
    void onPass(Retention.Passed passed) {
        for (int agentId : store.agentIds()) {
            Budget budget = agents.get(agentId).spec().budget();
            Instant before = budget == null
                    ? passed.horizon()
                    : Times.earlier(passed.horizon(), clock.instant().minus(budget.per()));
            int deleted;
            do {
                deleted = store.delete(agentId, before, CHUNK);
            } while (deleted == CHUNK);
        }
    }
}
