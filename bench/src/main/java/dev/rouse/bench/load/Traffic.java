package dev.rouse.bench.load;

import dev.rouse.bench.wire.EventLoop;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** A load under way, on agents of its own. One thread plays all the senders and the recipient. */
public final class Traffic implements AutoCloseable {
    private static final Duration SHORTEST_RAMP = Duration.ofSeconds(2);
    private static final Duration LONGEST_STALL = Duration.ofSeconds(45);
    private static final Duration WATCH_FOR_REPEATS = Duration.ofMillis(300);
    private static final AtomicInteger STARTED = new AtomicInteger();
    private static final int MOST_THROUGH_API = 5_000;
    private static final String COPY_AGENT = """
            insert into agent (name, spec, revision, signing_secret, created_at)
            select '%1$s' || n, replace(spec, '%2$s0', '%2$s' || n), revision, signing_secret, created_at
            from agent, generate_series(1, %3$d) as n where name = '%1$s0';
            analyze agent
            """;

    private final EventLoop loop = new EventLoop();
    private final Load load;
    private final Ledger ledger;
    private final Recipient recipient;
    private final Senders senders;

    /** Creates the agents and starts sending, with the connections spread over {@code nodes}. */
    public Traffic(Load load, List<Api> nodes, String senderKey, Consumer<String> sql) throws IOException {
        this.load = load;
        ledger = new Ledger(load);
        recipient = new Recipient(load, ledger);
        String prefix = "load" + STARTED.incrementAndGet() + "-";
        String url = loop.listen(recipient) + Recipient.PATH;
        boolean copied = load.agents > MOST_THROUGH_API;
        Crowd.forEach(
                copied ? 1 : load.agents, i -> nodes.get(0).putHttpAgent(prefix + i, url + i, load.manner.agentFields));
        if (copied) {
            sql.accept(COPY_AGENT.formatted(prefix, Recipient.PATH, load.agents - 1));
        }
        if (load.throughHook) {
            new GitHubHook(prefix).open(nodes.get(0));
        }
        List<Integer> ports = nodes.stream().map(Api::port).toList();
        senders = new Senders(load, new Requests(load, prefix, senderKey), ledger, loop, ports);
        loop.start(() -> Math.min(senders.sendDue(), recipient.answerDue()));
    }

    /** Waits for a steady state: at full speed, until a whole backlog has gone through. Timing starts after it. */
    public void rampUp(Duration limit) {
        long shortestEnd = Time.now() + SHORTEST_RAMP.toNanos();
        Time.within(limit, () -> Time.now() > shortestEnd && (load.paced() || delivered() >= load.backlog));
        recipient.startTiming();
    }

    /** Waits until a load with a fixed number of triggers has sent them all. */
    public void awaitSent() {
        while (!senders.done()) {
            awaitProgress();
        }
    }

    public void stopSending() {
        senders.stop();
    }

    /** Lets everything that was accepted arrive, and throws if anything was lost or repeated. */
    public void finish() {
        stopSending();
        recipient.stopHanging();
        while (!drained()) {
            awaitProgress();
        }
        Time.sleep(WATCH_FOR_REPEATS);
        ledger.verify();
    }

    private boolean drained() {
        return senders.done() && ledger.outstanding() == 0 && recipient.holding() == 0;
    }

    private void awaitProgress() {
        List<Object> before = progress();
        if (!Time.within(LONGEST_STALL, () -> drained() || !progress().equals(before))) {
            ledger.verify();
            throw new IllegalStateException("The service stopped answering after " + answers());
        }
    }

    private List<Object> progress() {
        return List.of(delivered(), answers(), holding(), senders.done());
    }

    /** The deliveries whose last attempt has reached the recipient. */
    public int delivered() {
        loop.check();
        return ledger.delivered();
    }

    /** The attempts that the recipient has not answered yet. */
    public int holding() {
        return recipient.holding();
    }

    public Answers answers() {
        return senders.answers();
    }

    /** For a paced load, the time from POST to arrival; where the recipient stated a wait, from that wait's end. */
    public Samples delays() {
        return recipient.delays();
    }

    /** For a paced load, the time from POST to its answer. */
    public Samples answerTimes() {
        return senders.answerTimes();
    }

    @Override
    public void close() throws IOException {
        loop.close();
    }
}
