package dev.rouse.database;

import com.zaxxer.hikari.HikariDataSource;
import dev.rouse.concurrent.BackgroundJobs;
import dev.rouse.concurrent.BackgroundLoop;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;
import org.postgresql.PGConnection;
import org.postgresql.PGNotification;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Notifications within a node and, by LISTEN/NOTIFY, between nodes. A signal may be lost: it only saves latency, since
 * every listener also polls or checks again.
 */
@Component
public class Signals implements AutoCloseable {

    public enum Kind {
        /** Deliveries wait for this agent. */
        WORK,
        /** One of this agent's running attempts was ended from outside. */
        ENDED,
        /** This agent's inbox has a new message. */
        INBOX,
        /** This agent's settings or hold changed. */
        AGENT,
        /** A hook was saved or deleted. */
        HOOKS,
        /** A key was revoked. */
        KEYS,
        /** A transaction that called {@code rouse_send} has committed. That function sends it. */
        SQL_SEND,
        /** A node joined, is draining or left. */
        NODES
    }

    private record Signal(Kind kind, int agentId) {}

    private static final int PER_NOTIFICATION = 400;
    // NOTIFY takes a cluster-wide lock at commit, so signals are batched.
    private static final Duration BETWEEN_SENDS = Duration.ofMillis(4);
    private static final Duration BETWEEN_SENDS_IN_A_STREAM = Duration.ofMillis(16);
    private static final int STREAM = 8;
    private static final Duration LISTEN_CHECK = Duration.ofSeconds(10);

    private final Map<Kind, List<IntConsumer>> listeners = new ConcurrentHashMap<>();
    private final Set<Signal> unsent = ConcurrentHashMap.newKeySet();
    private final String origin = UUID.randomUUID().toString();
    private final String channel;
    private final JdbcClient jdbc;
    private final HikariDataSource listening;
    private final BackgroundLoop sender;
    private final BackgroundLoop receiver;
    private volatile boolean alone = true;

    Signals(JdbcClient jdbc, Connections connections, Schema schema, BackgroundJobs jobs) {
        this.channel = schema.prefix();
        this.jdbc = jdbc;
        this.listening = connections.pool("rouse-listen", 1, "");
        this.sender = jobs.unmanaged("notify", this::notifyPeers);
        this.receiver = jobs.unmanaged("listen", this::listen);
        sender.start();
        receiver.start();
    }

    public void on(Kind kind, IntConsumer listener) {
        listeners.computeIfAbsent(kind, key -> new CopyOnWriteArrayList<>()).add(listener);
    }

    /** Tells this node and the others, after the current transaction if there is one. */
    public void send(Kind kind, Collection<Integer> agentIds) {
        if (!agentIds.isEmpty()) {
            AfterCommit.run(() -> {
                agentIds.forEach(agentId -> deliver(kind, agentId));
                sendToPeers(kind, agentIds);
            });
        }
    }

    public void send(Kind kind) {
        send(kind, List.of(0));
    }

    public void sendToPeers(Kind kind, Collection<Integer> agentIds) {
        if (!alone && !agentIds.isEmpty()) {
            agentIds.forEach(agentId -> unsent.add(new Signal(kind, agentId)));
            sender.wake();
        }
    }

    public void setAlone(boolean alone) {
        this.alone = alone;
    }

    private void deliver(Kind kind, int agentId) {
        listeners.getOrDefault(kind, List.of()).forEach(listener -> listener.accept(agentId));
    }

    private Duration notifyPeers() throws InterruptedException {
        for (int sent = 0; !unsent.isEmpty(); sent++) {
            List<Signal> batch = unsent.stream().limit(PER_NOTIFICATION).toList();
            batch.forEach(unsent::remove);
            String words = batch.stream()
                    .map(signal -> signal.kind() + " " + signal.agentId())
                    .collect(Collectors.joining(" "));
            jdbc.sql("select pg_notify(?, ?)")
                    .params(channel, origin + " " + words)
                    .query()
                    .listOfRows();
            if (batch.size() < PER_NOTIFICATION) {
                Thread.sleep((sent < STREAM ? BETWEEN_SENDS : BETWEEN_SENDS_IN_A_STREAM).toMillis());
            }
        }
        return LISTEN_CHECK;
    }

    private Duration listen() throws SQLException {
        try (Connection connection = listening.getConnection();
                Statement statement = connection.createStatement()) {
            // Repeating it also detects a broken connection.
            statement.execute("listen " + channel);
            for (PGNotification notification :
                    connection.unwrap(PGConnection.class).getNotifications((int) LISTEN_CHECK.toMillis())) {
                receive(notification.getParameter().split(" ", -1));
            }
        }
        return Duration.ZERO;
    }

    private void receive(String[] words) {
        for (int i = 1; i + 1 < words.length && !words[0].equals(origin); i += 2) {
            // A newer node may send kinds that this one does not know.
            for (Kind kind : Kind.values()) {
                if (kind.name().equals(words[i])) {
                    deliver(kind, Integer.parseInt(words[i + 1]));
                }
            }
        }
    }

    @Override
    public void close() {
        sender.close();
        receiver.stop();
        listening.close();
    }
}
