package dev.rouse.bench.load;

import dev.rouse.bench.load.Load.Manner;
import dev.rouse.bench.wire.Connection;
import dev.rouse.bench.wire.EventLoop;
import dev.rouse.bench.wire.HttpMessage;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;

/** The endpoint of all of a load's agents, each at a path of its own. */
final class Recipient implements Connection.Listener {
    static final String PATH = "/agents/";

    private static final String OK = HttpMessage.response("200 OK");
    private static final String UNAVAILABLE = HttpMessage.response("503 Service Unavailable");
    private static final String BACK_IN_A_SECOND = HttpMessage.response("503 Service Unavailable", "Retry-After: 1");

    private record Held(Connection connection, long until) {}

    private final Load load;
    private final Ledger ledger;
    private final Queue<Held> held = new ArrayDeque<>();
    private final Map<Integer, Long> retriesDue = new HashMap<>();
    private final Samples delays = new Samples();
    private long timedFrom = Long.MAX_VALUE;
    private boolean hanging;

    Recipient(Load load, Ledger ledger) {
        this.load = load;
        this.ledger = ledger;
        hanging = load.manner == Manner.HANGS;
    }

    @Override
    public synchronized void received(Connection connection, HttpMessage attempt) {
        int trigger = (int) attempt.numberAfter(Requests.NUMBER);
        if (ledger.enterAttempt(trigger, (int) attempt.numberAfter(PATH))) {
            time(trigger, attempt);
            succeed(connection);
        } else if (load.manner == Manner.STATES_WAIT) {
            retriesDue.put(trigger, Time.now() + Time.SECOND);
            connection.send(BACK_IN_A_SECOND);
        } else {
            connection.send(UNAVAILABLE);
        }
    }

    private void time(int trigger, HttpMessage attempt) {
        if (load.paced()) {
            long sentAt = attempt.numberAfter(Requests.SENT_AT);
            if (sentAt >= timedFrom) {
                delays.addSince(retriesDue.getOrDefault(trigger, sentAt));
            }
        }
    }

    private void succeed(Connection connection) {
        if (hanging) {
            held.add(new Held(connection, 0));
        } else if (load.manner == Manner.TAKES_A_SECOND) {
            held.add(new Held(connection, Time.now() + Time.SECOND));
        } else {
            connection.send(OK);
        }
    }

    /** Answers the held attempts whose time has come, and gives the nanoseconds until the next one's. */
    synchronized long answerDue() {
        while (!hanging && !held.isEmpty()) {
            long left = held.element().until() - Time.now();
            if (left > 0) {
                return left;
            }
            held.remove().connection().send(OK);
        }
        return EventLoop.NO_HURRY;
    }

    synchronized void stopHanging() {
        hanging = false;
    }

    synchronized int holding() {
        return held.size();
    }

    synchronized void startTiming() {
        timedFrom = Time.now();
    }

    Samples delays() {
        return delays;
    }
}
