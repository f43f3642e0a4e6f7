package dev.rouse.delivery;

import dev.rouse.agent.Agent;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Works out {@code held_by} for the deliveries of one reply, asking about each agent at most once. */
final class WaitReasons {

    private final JdbcClient jdbc;
    private final Instant now;
    private final Map<Integer, Optional<HeldBy>> limits = new HashMap<>();

    WaitReasons(JdbcClient jdbc, Instant now) {
        this.jdbc = jdbc;
        this.now = now;
    }

    @Nullable
    HeldBy of(Agent agent, Instant dueAt, boolean followsInThread) {
        HeldBy hold = HeldBy.holdOf(agent, now);
        if (hold != null || dueAt.isAfter(now)) {
            return hold;
        }
        return followsInThread
                ? HeldBy.THREAD
                : limits.computeIfAbsent(agent.id(), id -> limitOf(agent)).orElse(null);
    }

    private Optional<HeldBy> limitOf(Agent agent) {
        return jdbc.sql("""
                select (select count(*) from open_delivery where recipient_id = :agent and state = 'running') as running,
                       exists(select from node where :agent = any(commands) and lease_until > now()) as declared
                """)
                .param("agent", agent.id())
                .query((row, number) -> {
                    if (agent.runsCommand() && !row.getBoolean("declared")) {
                        return Optional.of(HeldBy.NO_NODE);
                    }
                    if (row.getInt("running") >= agent.concurrency()) {
                        return Optional.of(HeldBy.CONCURRENCY);
                    }
                    return Optional.ofNullable(agent.spec().rateLimit()).map(limit -> HeldBy.RATE_LIMIT);
                })
                .single();
    }
}
