package dev.rouse.bench.load;

import dev.rouse.bench.wire.Connection;
import dev.rouse.bench.wire.EventLoop;
import dev.rouse.bench.wire.HttpMessage;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Posts a load's triggers over kept-alive connections, one request at a time on each. */
final class Senders implements Connection.Listener {
    private record Pending(int firstTrigger, long sentAt) {}

    private final Load load;
    private final Requests requests;
    private final Ledger ledger;
    private final EventLoop loop;
    private final List<Integer> ports;
    private final Deque<Connection> idle = new ArrayDeque<>();
    private final Map<Connection, Pending> pending = new HashMap<>();
    private final Samples answerTimes = new Samples();
    private long nextAt = Time.now();
    private boolean stopped;
    private int opened;
    private int accepted;
    private int refused;
    private int dropped;
    private int unsent;

    Senders(Load load, Requests requests, Ledger ledger, EventLoop loop, List<Integer> ports) {
        this.load = load;
        this.requests = requests;
        this.ledger = ledger;
        this.loop = loop;
        this.ports = ports;
    }

    /** Sends what may be sent now, and answers the nanoseconds until more is due. */
    synchronized long sendDue() {
        if (!load.paced()) {
            while (hasMore() && pending.size() < load.connections && ledger.outstanding() < load.backlog) {
                send();
            }
            return EventLoop.NO_HURRY;
        }
        long now = Time.now();
        for (; hasMore() && nextAt <= now; nextAt += Time.SECOND / load.perSecond) {
            if (pending.size() < load.connections) {
                send();
            } else {
                unsent++;
            }
        }
        return hasMore() ? nextAt - now : EventLoop.NO_HURRY;
    }

    private boolean hasMore() {
        return !stopped && ledger.triggers() < load.triggers;
    }

    private void send() {
        Connection connection = idle.isEmpty() ? loop.connect(ports.get(opened++ % ports.size()), this) : idle.pop();
        int firstTrigger = ledger.enterRequest();
        pending.put(connection, new Pending(firstTrigger, Time.now()));
        connection.send(requests.startingAt(firstTrigger));
    }

    @Override
    public synchronized void received(Connection connection, HttpMessage answer) {
        Pending request = pending.remove(connection);
        if (request == null || (answer.status() != 202 && answer.status() != 503)) {
            throw new IllegalStateException("A sender was answered:\n" + answer.text());
        }
        if (answer.status() == 202) {
            accepted++;
        } else {
            refused++;
            ledger.doubtRequest(request.firstTrigger());
        }
        if (load.paced()) {
            answerTimes.addSince(request.sentAt());
        }
        if (answer.closesConnection()) {
            connection.close();
        } else {
            idle.push(connection);
        }
    }

    @Override
    public synchronized void lost(Connection connection) {
        idle.remove(connection);
        Pending request = pending.remove(connection);
        if (request != null) {
            dropped++;
            ledger.doubtRequest(request.firstTrigger());
        }
    }

    synchronized void stop() {
        stopped = true;
    }

    synchronized boolean done() {
        return !hasMore() && pending.isEmpty();
    }

    synchronized Answers answers() {
        return new Answers(accepted, refused, dropped, unsent);
    }

    Samples answerTimes() {
        return answerTimes;
    }
}
