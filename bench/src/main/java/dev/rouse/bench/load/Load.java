package dev.rouse.bench.load;

/** What is sent, how fast, and how the recipient takes it. It starts as plain triggers at full speed. */
public final class Load {
    /** How the recipient answers. */
    public enum Manner {
        AT_ONCE(0, ""),
        /** 503 to the first attempt. Without {@code outage_after: 0} that would rightly count as an outage. */
        FAILS_FIRST(1, ",\"outage_after\":0,\"retry\":{\"backoff\":[\"1s\"]}"),
        /** The same with {@code Retry-After: 1}, which gets no jitter, so that the retry's time is known. */
        STATES_WAIT(1, ",\"outage_after\":0"),
        /** 503 to an agent's every fifth first attempt, which is no outage. */
        FAILS_SOME(5, ",\"retry\":{\"backoff\":[\"1s\"]}"),
        TAKES_A_SECOND(0, ""),
        /** No answer until the traffic is finished. */
        HANGS(0, ",\"timeout\":\"1h\"");

        private final int failsOneIn;
        final String agentFields;

        Manner(int failsOneIn, String agentFields) {
            this.failsOneIn = failsOneIn;
            this.agentFields = agentFields;
        }
    }

    int agents = 20;
    int recipients = 1;
    int connections = 64;
    int backlog = 5_000;
    int perSecond;
    int triggers = Integer.MAX_VALUE;
    int batch = 1;
    int payloadBytes = 300;
    int threads;
    boolean sourceIds;
    boolean throughHook;
    Manner manner = Manner.AT_ONCE;

    /** The agents that take turns as recipients. */
    public Load agents(int count) {
        agents = count;
        return this;
    }

    /** The recipients of each trigger: a divisor of the number of agents. */
    public Load recipients(int count) {
        recipients = count;
        return this;
    }

    public Load connections(int count) {
        connections = count;
        return this;
    }

    /** Senders pause while this many deliveries are outstanding. */
    public Load backlog(int deliveries) {
        backlog = deliveries;
        return this;
    }

    /** Sends by the clock, whatever the backlog, and times each delivery. */
    public Load perSecond(int requests) {
        perSecond = requests;
        return this;
    }

    /** Stops after this many triggers. */
    public Load triggers(int count) {
        triggers = count;
        return this;
    }

    public Load batch(int triggersPerRequest) {
        batch = triggersPerRequest;
        return this;
    }

    public Load payloadBytes(int size) {
        payloadBytes = size;
        return this;
    }

    /** Spreads the triggers over this many thread keys. */
    public Load threads(int count) {
        threads = count;
        return this;
    }

    public Load withSourceIds() {
        sourceIds = true;
        return this;
    }

    /** Posts each trigger's fields to a hook, signed as GitHub signs. */
    public Load throughHook() {
        throughHook = true;
        return this;
    }

    public Load recipient(Manner how) {
        manner = how;
        return this;
    }

    boolean paced() {
        return perSecond > 0;
    }

    int attemptsOf(int delivery) {
        return manner.failsOneIn > 0 && delivery / agents % manner.failsOneIn == 0 ? 2 : 1;
    }

    /** Deliveries are numbered in the order sent, and go to the agents in turn. */
    int agentOf(int delivery) {
        return delivery % agents;
    }
}
