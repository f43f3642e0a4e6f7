package dev.rouse.bench.load;

import java.util.Arrays;
import java.util.BitSet;

/** Counts the attempts that arrive for each delivery, to show that none was lost or repeated. */
final class Ledger {
    private final Load load;
    /** Deliveries of requests that got a 503 or no answer: they may have been stored or not. */
    private final BitSet inDoubt = new BitSet();

    private byte[] attempts = new byte[1 << 20];
    private int sent;
    private int outstanding;
    private int delivered;
    private int repeated;

    Ledger(Load load) {
        this.load = load;
    }

    /** Enters one request, and answers the number of its first trigger. */
    synchronized int enterRequest() {
        int firstTrigger = triggers();
        sent += deliveriesPerRequest();
        outstanding += deliveriesPerRequest();
        if (sent > attempts.length) {
            attempts = Arrays.copyOf(attempts, 2 * sent);
        }
        return firstTrigger;
    }

    synchronized void doubtRequest(int firstTrigger) {
        int first = firstTrigger * load.recipients;
        for (int delivery = first; delivery < first + deliveriesPerRequest(); delivery++) {
            inDoubt.set(delivery);
            if (attempts[delivery] < load.attemptsOf(delivery)) {
                outstanding--;
            }
        }
    }

    /** Enters an attempt, and answers whether it is the one that is meant to succeed. */
    synchronized boolean enterAttempt(int trigger, int agent) {
        int delivery = trigger * load.recipients + agent % load.recipients;
        if (delivery >= sent || load.agentOf(delivery) != agent) {
            throw new IllegalStateException("Agent " + agent + " got trigger " + trigger + ", which was not for it");
        }
        if (attempts[delivery] == load.attemptsOf(delivery)) {
            repeated++;
            return true;
        }
        attempts[delivery]++;
        if (attempts[delivery] < load.attemptsOf(delivery)) {
            return false;
        }
        delivered++;
        if (!inDoubt.get(delivery)) {
            outstanding--;
        }
        return true;
    }

    synchronized int triggers() {
        return sent / load.recipients;
    }

    synchronized int outstanding() {
        return outstanding;
    }

    synchronized int delivered() {
        return delivered;
    }

    synchronized void verify() {
        if (outstanding > 0 || repeated > 0) {
            throw new IllegalStateException("Of %,d deliveries, %,d never arrived and %,d were repeated"
                    .formatted(sent, outstanding, repeated));
        }
    }

    private int deliveriesPerRequest() {
        return load.batch * load.recipients;
    }
}
