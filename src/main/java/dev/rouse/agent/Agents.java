package dev.rouse.agent;

import static java.util.Objects.requireNonNullElse;

import dev.rouse.access.Caller;
import dev.rouse.agent.policy.SendPermission;
import dev.rouse.concurrent.SharedCalls;
import dev.rouse.database.ConnectionPools;
import dev.rouse.database.RowCache;
import dev.rouse.database.Signals;
import dev.rouse.json.Json;
import dev.rouse.paging.Page;
import dev.rouse.paging.Paging;
import dev.rouse.problem.Problem;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** Finds agents, from a cache that every change empties on all nodes. */
@Component
public class Agents {

    // Starts check the revision themselves. The expiry only limits how long a lost signal leaves API replies stale.
    static final Duration EXPIRY = Duration.ofMinutes(10);
    private static final long CACHE_SIZE = Runtime.getRuntime().maxMemory() / 8_000;
    // A spec counts as one more agent for each of so many characters.
    private static final int SPEC_CHARS = 500;
    private static final int READ_AT_ONCE = 200;
    private static final int PAGE_BYTES = 256 * 1024;

    private final SharedCalls<String, Optional<Integer>> sharedLookUps =
            new SharedCalls<>(READ_AT_ONCE, this::lookUpAll);
    private final AgentRows rows;
    private final AgentLookups lookups;
    private final RowCache<Integer, Agent> byId;
    private final RowCache<String, Integer> idByName;

    private volatile Runnable onMiss = () -> {};

    Agents(AgentRows rows, AgentLookups lookups, Signals signals) {
        this.rows = rows;
        this.lookups = lookups;
        this.byId = new RowCache<>(
                CACHE_SIZE,
                agent -> 1 + Json.write(agent.spec()).length() / SPEC_CHARS,
                EXPIRY,
                id -> Optional.ofNullable(lookups.byId(Set.of(id)).get(id)));
        this.idByName = new RowCache<>(CACHE_SIZE, EXPIRY, this::lookUp);
        signals.on(Signals.Kind.AGENT, byId::forget);
    }

    /** Deleted agents are found too. */
    public Agent get(int id) {
        return byId.get(id).orElseThrow();
    }

    /** Reads those that the cache lacks in a few queries, and not one by one. */
    List<Agent> getAll(List<Integer> ids) {
        List<Agent> found = new ArrayList<>(ids.size());
        for (int from = 0; from < ids.size(); from += READ_AT_ONCE) {
            List<Integer> some = ids.subList(from, Math.min(ids.size(), from + READ_AT_ONCE));
            byId.load(some, lookups::byId);
            some.forEach(id -> found.add(get(id)));
        }
        return found;
    }

    private Optional<Integer> lookUp(String name) {
        return ConnectionPools.mayShareReads()
                ? sharedLookUps.submit(name, 1)
                : lookUpAll(List.of(name)).get(0);
    }

    /** Also loads the agents, which whoever asks for an id needs next. */
    private List<Optional<Integer>> lookUpAll(List<String> names) {
        Map<String, Integer> ids = lookups.idsOf(names);
        byId.load(ids.values(), lookups::byId);
        ids.forEach((name, id) -> onMiss.run());
        return names.stream().map(name -> Optional.ofNullable(ids.get(name))).toList();
    }

    /** For each agent that was asked for by name, and had to be read. */
    void onMiss(Runnable listener) {
        onMiss = listener;
    }

    void load(Map<String, Integer> idsByName) {
        byId.load(idsByName.values(), lookups::byId);
        idByName.load(idsByName.keySet(), missing -> idsByName);
    }

    boolean hasRoom() {
        return byId.weight() < CACHE_SIZE * 3 / 4;
    }

    public String nameOf(int id) {
        return get(id).name();
    }

    /** The agent that has this name now. The sender of notices is not one that users can name. */
    public Optional<Agent> find(String typedName) {
        String name = Agent.normalize(typedName);
        if (!Agent.isName(name) || name.equals(Agent.SYSTEM)) {
            return Optional.empty();
        }
        Optional<Agent> agent = idByName.get(name).flatMap(byId::get);
        if (agent.filter(Agent::deleted).isEmpty()) {
            return agent;
        }
        idByName.forget(name);
        return idByName.get(name).flatMap(byId::get).filter(found -> !found.deleted());
    }

    public Agent require(String name) {
        return find(name).orElseThrow(() -> Problem.notFound("agent", name));
    }

    /** The agent whose inbox or queue the caller asks for. The admin also reaches one that was deleted. */
    public Agent requireOwn(Caller caller, String name) {
        return find(name)
                .or(() -> everNamed(name).stream().findFirst().map(this::get))
                .filter(agent -> caller.actsFor(agent.id()))
                .orElseThrow(() -> Problem.notFound("agent", name));
    }

    /** Every agent that has had this name, the latest first: what a filter on history means by it. */
    public List<Integer> everNamed(String typedName) {
        String name = Agent.normalize(typedName);
        if (!Agent.isName(name)) {
            return List.of();
        }
        return Stream.concat(rows.idOf(name).stream(), rows.formerIdsOf(name).stream())
                .toList();
    }

    public Page<Agent> list(SendPermission within, Paging paging) {
        String after = requireNonNullElse(paging.after(0, Agent::newName), "");
        List<AgentRow> stored = rows.after(after, within.asLikePatterns(), paging.limit() + 1, PAGE_BYTES);
        List<Agent> found = stored.stream().map(AgentRow::toAgent).toList();
        boolean endedEarly = found.size() <= paging.limit()
                && stored.stream().mapToLong(AgentRow::specBytes).sum() >= PAGE_BYTES;
        return endedEarly
                ? new Page<>(found, Paging.cursorAt(found.get(found.size() - 1).name()))
                : paging.page(found, Agent::name);
    }

    public void forgetUnless(int id, long revision) {
        byId.forgetIf(id, agent -> agent.revision() != revision);
    }

    public void forget(int id) {
        byId.forget(id);
    }

    /** Also for one that a transaction created and then rolled back. */
    public void forget(Agent agent) {
        idByName.forget(agent.name());
        byId.forget(agent.id());
    }
}
