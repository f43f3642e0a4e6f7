package dev.rouse.agent;

import dev.rouse.agent.hold.AgentHold;
import dev.rouse.database.AdvisoryLocks;
import dev.rouse.database.Columns;
import dev.rouse.database.DatabaseClock;
import dev.rouse.database.Signals;
import dev.rouse.json.Json;
import jakarta.persistence.EntityManager;
import jakarta.persistence.LockModeType;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Changes agents, within the caller's transaction and under the agent's row lock. */
@Component
public class AgentStore {

    private final AgentRows rows;
    private final Subscriptions subscriptions;
    private final EntityManager entities;
    private final Signals signals;
    private final JdbcClient jdbc;
    private final AdvisoryLocks locks;
    private final DatabaseClock clock;

    AgentStore(
            AgentRows rows,
            Subscriptions subscriptions,
            EntityManager entities,
            Signals signals,
            JdbcClient jdbc,
            AdvisoryLocks locks,
            DatabaseClock clock) {
        this.rows = rows;
        this.subscriptions = subscriptions;
        this.entities = entities;
        this.signals = signals;
        this.jdbc = jdbc;
        this.locks = locks;
        this.clock = clock;
    }

    /** The agent of this name as it stands. Two that create the same name at once take turns. */
    public Optional<Agent> lock(String name) {
        locks.lock("agent " + name);
        return rows.idOf(name).map(this::lock);
    }

    public Agent lock(int id) {
        return lockRow(id).toAgent();
    }

    public Agent create(String name, AgentSpec spec, String signingSecret) {
        AgentRow row = rows.save(new AgentRow(name, Json.write(spec), signingSecret, clock.instant()));
        subscriptions.replace(row.id(), spec.subscribes());
        return row.toAgent();
    }

    public Agent replace(int id, AgentSpec spec) {
        Agent agent = change(id, row -> row.replace(spec));
        subscriptions.replace(id, spec.subscribes());
        return agent;
    }

    public Agent rotateSecret(int id, String secret) {
        return change(id, row -> row.rotateSecret(secret, clock.instant()));
    }

    public Agent delete(int id) {
        Agent agent = change(id, row -> row.delete(clock.instant()));
        subscriptions.replace(id, null);
        return agent;
    }

    /** Locks the holds that a batch of outcomes may change: all that exist, and those about to begin. */
    public Map<Integer, AgentHold> lockHolds(Collection<Integer> agentIds, Collection<Integer> beginning) {
        Map<Integer, AgentHold> holds = new HashMap<>();
        jdbc.sql("""
                select id, hold
                from agent
                where id = any(:agents) and (hold is not null or id = any(:beginning))
                order by id
                for no key update
                """)
                .param("agents", Columns.intArray(agentIds))
                .param("beginning", Columns.intArray(beginning))
                .query(row -> {
                    holds.put(row.getInt("id"), AgentHold.ofStored(row.getString("hold")));
                });
        return holds;
    }

    public Agent hold(int id, AgentHold hold) {
        return change(id, row -> row.hold(hold));
    }

    public List<Integer> withLapsedThrottle() {
        return rows.withLapsedThrottle(clock.instant());
    }

    // A row that this transaction read before the lock would be served from memory, and overwrite a newer one.
    private AgentRow lockRow(int id) {
        entities.flush();
        AgentRow row = entities.find(AgentRow.class, id);
        entities.refresh(row, LockModeType.PESSIMISTIC_WRITE);
        return row;
    }

    private Agent change(int id, Consumer<AgentRow> change) {
        AgentRow row = lockRow(id);
        long revision = row.revision();
        change.accept(row);
        if (row.revision() != revision) {
            signals.send(Signals.Kind.AGENT, List.of(id));
        }
        return row.toAgent();
    }
}
