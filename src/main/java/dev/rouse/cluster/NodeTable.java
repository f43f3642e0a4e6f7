package dev.rouse.cluster;

import dev.rouse.agent.Agent;
import dev.rouse.database.Connections;
import dev.rouse.database.DatabaseClock;
import dev.rouse.database.OwnConnection;
import dev.rouse.database.Rows;
import dev.rouse.settings.Settings;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.springframework.stereotype.Repository;

/** The node table, over a connection of its own: a busy pool must not cost a node its lease. */
@Repository
class NodeTable implements AutoCloseable {

    enum Renewal {
        IN_TIME,
        /** By the database's clock, which also runs while this machine sleeps, over half the lease had gone. */
        LATE,
        TAKEN_OVER
    }

    private final OwnConnection connection;
    private final DatabaseClock clock;
    private final long leaseMillis;

    NodeTable(Connections connections, DatabaseClock clock, Settings settings) {
        this.connection = connections.own("rouse-lease");
        this.clock = clock;
        this.leaseMillis = settings.lease().toMillis();
    }

    void join(UUID id, UUID identity, String name, List<Agent> declared) {
        connection.use(jdbc -> jdbc.sql("""
                insert into node (id, seat, name, declares, commands, draining, lease_until)
                values (?, ?, ?, ?, ?, false, now() + ? * interval '1 ms')
                on conflict do nothing
                """)
                .params(
                        id,
                        identity,
                        name,
                        ids(declared.stream()),
                        ids(declared.stream().filter(Agent::runsCommand)),
                        leaseMillis)
                .update());
    }

    void declare(UUID id, List<Agent> declared) {
        connection.use(jdbc -> jdbc.sql("update node set declares = ?, commands = ? where id = ?")
                .params(ids(declared.stream()), ids(declared.stream().filter(Agent::runsCommand)), id)
                .update());
    }

    Renewal renew(UUID id, boolean draining) {
        return connection.use(jdbc -> {
            clock.synchronize(jdbc);
            return jdbc.sql("""
                    update node
                    set lease_until = now() + :lease * interval '1 ms', draining = :draining
                    from (select lease_until - now() as remaining from node where id = :id) as before
                    where id = :id
                    returning remaining > :lease * interval '0.5 ms'
                    """)
                    .param("lease", leaseMillis)
                    .param("draining", draining)
                    .param("id", id)
                    .query((row, number) -> row.getBoolean(1) ? Renewal.IN_TIME : Renewal.LATE)
                    .optional()
                    .orElse(Renewal.TAKEN_OVER);
        });
    }

    List<Node> all() {
        return connection.use(jdbc -> jdbc.sql("select *, lease_until < now() as lapsed from node order by id")
                .query((row, number) -> new Node(
                        Rows.id(row, "id"),
                        row.getString("name"),
                        Set.copyOf(Rows.list(row, "declares", Integer.class)),
                        Set.copyOf(Rows.list(row, "commands", Integer.class)),
                        row.getBoolean("draining"),
                        row.getBoolean("lapsed"),
                        Rows.time(row, "started_at")))
                .list());
    }

    /**
     * Deleting its row takes away a node's agents and its right to start attempts. If this node's own renewal is overdue,
     * it may have been frozen itself, and deletes nothing.
     */
    List<String> evictLapsed(UUID me) {
        return connection.use(jdbc -> jdbc.sql("""
                delete from node
                where id = any(array(select id from node where lease_until < now() for update skip locked))
                  and (select lease_until - now() > ? * interval '0.5 ms' from node where id = ?)
                returning name
                """)
                .params(leaseMillis, me)
                .query((row, number) -> row.getString("name"))
                .list());
    }

    /** Removes the row that this node left behind before a crash. */
    void removeOldRow(UUID identity) {
        connection.use(jdbc ->
                jdbc.sql("delete from node where seat = ?").param(identity).update());
    }

    void leave(UUID id) {
        connection.use(
                jdbc -> jdbc.sql("delete from node where id = ?").param(id).update());
    }

    @Override
    public void close() {
        connection.close();
    }

    private static Integer[] ids(Stream<Agent> agents) {
        return agents.map(Agent::id).toArray(Integer[]::new);
    }
}
