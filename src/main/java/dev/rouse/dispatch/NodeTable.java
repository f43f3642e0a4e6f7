package dev.rouse.dispatch;

import com.zaxxer.hikari.HikariDataSource;
import dev.rouse.agent.Agent;
import dev.rouse.database.Connections;
import dev.rouse.database.DatabaseClock;
import dev.rouse.database.Rows;
import dev.rouse.settings.Settings;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** The node table, over a connection of its own: a busy pool must not cost a node its lease. */
@Repository
class NodeTable implements AutoCloseable {

    private final HikariDataSource connection;
    private final JdbcClient jdbc;
    private final DatabaseClock clock;
    private final long leaseMillis;

    NodeTable(Connections connections, DatabaseClock clock, Settings settings) {
        this.connection = connections.pool("rouse-lease", 1);
        this.jdbc = JdbcClient.create(connection);
        this.clock = clock;
        this.leaseMillis = settings.lease().toMillis();
    }

    void join(UUID id, UUID seat, String name, List<Agent> declared) {
        jdbc.sql("""
                insert into node (id, seat, name, declares, commands, draining, lease_until)
                values (?, ?, ?, ?, ?, false, now() + ? * interval '1 ms')
                on conflict do nothing
                """)
                .params(
                        id,
                        seat,
                        name,
                        ids(declared.stream()),
                        ids(declared.stream().filter(Agent::runsCommand)),
                        leaseMillis)
                .update();
    }

    /** False if the node has been taken over. */
    boolean renew(UUID id, boolean draining) {
        clock.synchronize(jdbc);
        return jdbc.sql("update node set lease_until = now() + ? * interval '1 ms', draining = ? where id = ?")
                        .params(leaseMillis, draining, id)
                        .update()
                > 0;
    }

    List<Node> all() {
        return jdbc.sql("select *, lease_until < now() as lapsed from node order by id")
                .query((row, number) -> new Node(
                        Rows.id(row, "id"),
                        row.getString("name"),
                        Set.copyOf(Rows.list(row, "declares", Integer.class)),
                        Set.copyOf(Rows.list(row, "commands", Integer.class)),
                        row.getBoolean("draining"),
                        row.getBoolean("lapsed"),
                        Rows.time(row, "started_at")))
                .list();
    }

    /** The takeover: with its row, a node loses its agents and the right to start anything. */
    List<String> evictLapsed() {
        return jdbc.sql("""
                delete from node
                where id = any(array(select id from node where lease_until < now() for update skip locked))
                returning name
                """).query((row, number) -> row.getString("name")).list();
    }

    /** Removes the row of this seat's holder: a dead forerunner's at the start, and this node's own at the end. */
    void vacate(UUID seat) {
        jdbc.sql("delete from node where seat = ?").param(seat).update();
    }

    @Override
    public void close() {
        connection.close();
    }

    private static Integer[] ids(Stream<Agent> agents) {
        return agents.map(Agent::id).toArray(Integer[]::new);
    }
}
