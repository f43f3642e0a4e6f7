package dev.rouse.usage;

import static java.util.Objects.requireNonNullElse;

import dev.rouse.access.Caller;
import dev.rouse.agent.Agents;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Sums an agent's usage, for that agent or the admin. */
@Service
public class UsageSums {

    private final Agents agents;
    private final UsageStore store;

    UsageSums(Agents agents, UsageStore store) {
        this.agents = agents;
        this.store = store;
    }

    /** @param since null for all that is kept */
    public AgentUsage of(Caller caller, String name, @Nullable Instant since) {
        return store.sum(agents.requireOwn(caller, name).id(), requireNonNullElse(since, Instant.EPOCH));
    }
}
