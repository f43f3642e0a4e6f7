package dev.rouse.cluster;

import dev.rouse.agent.Agent;
import dev.rouse.agent.Agents;
import dev.rouse.agent.DeclaredAgents;
import dev.rouse.concurrent.BackgroundJobs;
import dev.rouse.concurrent.BackgroundLoop;
import dev.rouse.database.Connections;
import dev.rouse.database.DatabaseStatus;
import dev.rouse.database.Signals;
import dev.rouse.delivery.StartingNode;
import dev.rouse.delivery.queue.OpenDeliveries;
import dev.rouse.problem.DatabaseErrors;
import dev.rouse.problem.Problem;
import dev.rouse.settings.Settings;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.stereotype.Component;

/** This node's lease, and its view of the others. */
@Component
public class Membership implements AutoCloseable {

    private static final Logger log = LoggerFactory.getLogger(Membership.class);
    private static final Duration LONGEST_PERIOD = Duration.ofSeconds(1);

    private final BackgroundLoop renewals;
    private final List<Runnable> watchers = new CopyOnWriteArrayList<>();
    private final NodeTable table;
    private final NodeIdentity identity;
    private final DeclaredAgents declaredAgents;
    private final Agents agents;
    private final OpenDeliveries open;
    private final Signals signals;
    private final DatabaseStatus database;
    private final Duration lease;
    private final String name;

    private UUID id = UUID.randomUUID();
    private long connectedSince;
    private volatile ClusterView view = new ClusterView(id, List.of());
    // Monotonic, and from before the renewal was sent: the database's lease cannot end earlier than this one.
    private volatile long renewedAt = System.nanoTime();
    // By the time of day, which unlike the monotonic clock also runs while the machine sleeps.
    private volatile Instant renewedOn = Instant.now();
    private volatile boolean connected;
    private volatile boolean databaseAway;
    private volatile boolean draining;
    /** What the node's row does not say yet. */
    private final AtomicReference<@Nullable List<Agent>> redeclared = new AtomicReference<>();

    Membership(
            NodeTable table,
            NodeIdentity identity,
            DeclaredAgents declaredAgents,
            Agents agents,
            OpenDeliveries open,
            Signals signals,
            Connections connections,
            BackgroundJobs jobs,
            Settings settings) {
        this.renewals = jobs.unmanaged("lease", this::renew);
        this.database = connections.status();
        this.table = table;
        this.identity = identity;
        this.declaredAgents = declaredAgents;
        this.agents = agents;
        this.open = open;
        this.signals = signals;
        this.lease = settings.lease();
        this.name =
                settings.nodeName().orElse("node-" + identity.id().toString().substring(0, 8));
        signals.on(Signals.Kind.NODES, unused -> renewals.wake());
    }

    public ClusterView view() {
        return view;
    }

    public StartingNode startingNode() {
        return new StartingNode(view.me(), name);
    }

    public void onChange(Runnable watcher) {
        watchers.add(watcher);
    }

    /** Whether no other node can have taken over yet. */
    public boolean holdsLease() {
        return System.nanoTime() - renewedAt < lease.toNanos();
    }

    /** Whether the database has been answering up to now. */
    public boolean isConnected() {
        return connected && asleep().plusNanos(System.nanoTime() - renewedAt).compareTo(lease.dividedBy(2)) < 0;
    }

    /** Whether the database has been unreachable for so long that senders should be refused at once. */
    public boolean isCutOff() {
        return databaseAway && System.nanoTime() - renewedAt > 2 * LONGEST_PERIOD.toNanos();
    }

    /** The 503 for a write that the database does not take. */
    public Problem databaseProblem() {
        return database.cause().problem();
    }

    public boolean isDraining() {
        return draining;
    }

    public void join() {
        table.removeOldRow(identity.id());
        register();
        renew();
        renewals.start();
    }

    /** Tells all nodes what this one declares now. */
    public void redeclare() {
        redeclared.set(declared());
        try {
            renew();
        } catch (DataAccessException e) {
            // The next renewal makes up for it.
            renewals.wake();
        }
    }

    /** Takes no more work, but keeps the lease while attempts still run. */
    public void drain() {
        draining = true;
        renewals.wake();
    }

    /** For when there is a sign that the lease is gone. */
    public void renewNow() {
        renewals.wake();
    }

    @Override
    public void close() {
        renewals.close();
        if (isConnected()) {
            table.leave(view.me());
            signals.sendToPeers(Signals.Kind.NODES, List.of(0));
        }
    }

    private synchronized Duration renew() {
        boolean unbroken = isConnected();
        long start = System.nanoTime();
        Instant startedOn = Instant.now();
        try {
            NodeTable.Renewal renewal = table.renew(id, draining);
            while (renewal == NodeTable.Renewal.TAKEN_OVER) {
                log.warn("This node was silent past its lease and was taken over; it joins again");
                unbroken = false;
                id = UUID.randomUUID();
                register();
                renewal = table.renew(id, draining);
            }
            List<Agent> declared = redeclared.get();
            if (declared != null) {
                table.declare(id, declared);
                redeclared.compareAndSet(declared, null);
            }
            if (!unbroken || !isConnected() || renewal == NodeTable.Renewal.LATE) {
                connectedSince = System.nanoTime();
                // Where other nodes carried on, so did the recipients.
                open.renewHeartbeats(view.nodes().size() == 1 ? asleep() : Duration.ZERO);
            }
            publish(new ClusterView(id, evictLapsed(table.all())));
        } catch (RuntimeException e) {
            connected = false;
            databaseAway = DatabaseErrors.isTransient(e);
            throw e;
        }
        renewedAt = start;
        renewedOn = startedOn;
        connected = true;
        databaseAway = false;
        return Collections.min(List.of(LONGEST_PERIOD, lease.dividedBy(5)));
    }

    /** For how long since the last renewal the machine was suspended. */
    private Duration asleep() {
        Duration gained = Duration.between(renewedOn, Instant.now()).minusNanos(System.nanoTime() - renewedAt);
        return gained.isNegative() ? Duration.ZERO : gained;
    }

    // After a database outage every lease looks expired, so the other nodes get one lease to renew theirs.
    private List<Node> evictLapsed(List<Node> nodes) {
        if (System.nanoTime() - connectedSince < lease.toNanos()
                || nodes.stream().noneMatch(Node::lapsed)) {
            return nodes;
        }
        table.evictLapsed(id)
                .forEach(lapsed -> log.warn("Node {} was silent past its lease; its work is taken over", lapsed));
        return table.all();
    }

    private void register() {
        table.join(id, identity.id(), name, declared());
    }

    private List<Agent> declared() {
        return declaredAgents.names().stream()
                .map(agents::find)
                .flatMap(Optional::stream)
                .toList();
    }

    private void publish(ClusterView seen) {
        if (!seen.equals(view)) {
            view = seen;
            signals.setAlone(seen.nodes().size() <= 1);
            signals.sendToPeers(Signals.Kind.NODES, List.of(0));
            watchers.forEach(Runnable::run);
        }
    }
}
