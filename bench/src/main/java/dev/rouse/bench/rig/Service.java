package dev.rouse.bench.rig;

import dev.rouse.bench.load.Api;
import dev.rouse.bench.load.Load;
import dev.rouse.bench.load.Traffic;
import java.io.IOException;
import java.util.List;

/** Rouse or the peer, running: its nodes, their database, and the key that triggers are sent with. */
public record Service(List<Node> nodes, Database database, String senderKey, String upkeepSql)
        implements AutoCloseable {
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
        return new Service(List.of(others), database, senderKey, upkeepSql);
    }

    public Traffic start(Load load) throws IOException {
        return new Traffic(load, nodes.stream().map(Node::admin).toList(), senderKey);
    }

    /** Does the upkeep that a load left behind, so that it falls on no later measurement of either side. */
    public void settle() {
        database.execute(upkeepSql);
        database.execute("checkpoint");
    }

    public long cpuMicros() {
        return nodes.stream().mapToLong(Node::cpuMicros).sum();
    }

    @Override
    public void close() {
        nodes.forEach(Node::close);
    }
}
