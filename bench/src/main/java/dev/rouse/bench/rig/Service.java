package dev.rouse.bench.rig;

import dev.rouse.bench.load.Api;
import dev.rouse.bench.load.Load;
import dev.rouse.bench.load.Traffic;
import java.io.IOException;
import java.util.List;

/** Rouse or a peer, running: its nodes, their database, and the key that triggers are sent with. */
public record Service(List<Node> nodes, Database database, String senderKey, Kind kind) implements AutoCloseable {
    /** The agent that {@code senderKey} belongs to. */
    public static final String SENDER = "sender";

    public Node node() {
        return nodes.get(0);
    }

    public Api admin() {
        return node().admin();
    }

    public Api sender() {
        return admin().as(senderKey);
    }

    /** The same service, on other nodes. */
    public Service on(Node... others) {
        return new Service(List.of(others), database, senderKey, kind);
    }

    public Traffic start(Load load) throws IOException {
        return new Traffic(load, nodes.stream().map(Node::admin).toList(), senderKey, database::execute);
    }

    /** Does the upkeep that a load left behind, so that it falls on no later measurement of any side. */
    public void settle() {
        kind.upkeepSql.forEach(database::execute);
        database.execute("checkpoint");
    }

    /** Stops a peer's polling until it is woken. Rouse idles instead, since a stopped node would lose its lease. */
    public void rest() {
        node().setPaused(kind.isPeer());
    }

    public void wake() {
        node().setPaused(false);
    }

    /** Without that of its database. */
    public long cpuMicros() {
        boolean withDatabase = kind == Kind.EMBEDDED && node().isAncestorOf(database.server());
        return nodes.stream().mapToLong(Node::cpuMicros).sum() - (withDatabase ? database.cpuMicros() : 0);
    }

    @Override
    public void close() {
        nodes.forEach(Node::close);
    }
}
