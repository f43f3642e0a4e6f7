package dev.rouse.faults;

import static dev.rouse.testing.Api.json;

import dev.rouse.delivery.Priority;
import dev.rouse.faults.Recipients.Agent;
import dev.rouse.json.Json;
import dev.rouse.testing.Eventually;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.dao.DataAccessException;

/** Senders that behave as the manual asks: each request has a source_id, and is repeated until it is accepted. */
final class Load implements AutoCloseable {

    /** Part of every id, so that a proxy can tell the statements that carry the load. */
    static final String MARK = "load-";

    /** Ends the id of a trigger with {@code reply}. */
    static final String ASKS_FOR_REPLY = "?";

    private static final int SENDERS = 12;
    private static final int THREADS_PER_SENDER = 4;
    private static final int MAX_FAN_OUT = 12;
    private static final int MAX_BATCH = 20;
    /** The senders pause while so much load is open, and pass over an agent that has three times its part of that. */
    private static final int BACKLOG_SECONDS = 4;
    /** How much lost time a sender makes up for. */
    private static final long CATCH_UP_NANOS = TimeUnit.SECONDS.toNanos(5);

    final String sender;
    final String starter;
    /** The key of each accepted delivery. */
    final Set<String> accepted = ConcurrentHashMap.newKeySet();
    /** The source_id of each accepted workflow. */
    final Set<String> acceptedWorkflows = ConcurrentHashMap.newKeySet();

    final Queue<String> oddAnswers;

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<CompletableFuture<Void>> senders = new ArrayList<>();
    private final NavigableMap<Double, Agent> bySharesBefore = new TreeMap<>();
    private final Fleet fleet;
    private final String senderKey;
    private final String starterKey;
    private final int deliveriesPerSecond;
    private double allShares;
    private volatile Map<String, Integer> open = Map.of();
    private volatile boolean stopped;

    Load(Fleet fleet, List<Agent> agents, int deliveriesPerSecond, Queue<String> oddAnswers, long seed) {
        this.fleet = fleet;
        this.deliveriesPerSecond = deliveriesPerSecond;
        this.oddAnswers = oddAnswers;
        this.sender = fleet.api().newAgent("{}");
        this.starter = fleet.api().newAgent("{}");
        this.senderKey = fleet.api().as(sender).key();
        this.starterKey = fleet.api().as(starter).key();
        for (Agent agent : agents) {
            bySharesBefore.put(allShares, agent);
            allShares += agent.share();
        }
        threads.execute(() -> Client.untilInterrupted(this::countOpen));
        for (int number = 0; number < SENDERS; number++) {
            var next = new Sender(number, new Random(seed * SENDERS + number));
            senders.add(CompletableFuture.runAsync(() -> Client.untilInterrupted(next::send), threads));
        }
    }

    void awaitAccepted(long deliveries) {
        while (accepted.size() < deliveries) {
            int before = accepted.size();
            Eventually.patiently().until(() -> accepted.size() > before);
        }
    }

    /** Returns once every request that was begun has been accepted. */
    void finish() {
        stopped = true;
        Eventually.patiently().until(() -> senders.stream().allMatch(CompletableFuture::isDone));
        senders.forEach(CompletableFuture::join);
    }

    @Override
    public void close() {
        stopped = true;
        threads.shutdownNow();
    }

    @Override
    public String toString() {
        return "%,d deliveries accepted, %,d open".formatted(accepted.size(), allOpen());
    }

    private int allOpen() {
        return open.values().stream().mapToInt(count -> count).sum();
    }

    private void countOpen() throws InterruptedException {
        while (!stopped) {
            try {
                open = fleet
                        .jdbc()
                        .sql(
                                "select name, count(*) from open_delivery join agent on agent.id = recipient_id group by 1")
                        .query((row, number) -> Map.entry(row.getString(1), row.getInt(2)))
                        .list()
                        .stream()
                        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
            } catch (DataAccessException away) {
                // The last count stands.
            }
            Thread.sleep(1_000);
        }
    }

    private boolean keepsUp(Agent agent) {
        return open.getOrDefault(agent.name(), 0) < 10 + 3 * BACKLOG_SECONDS * deliveriesPerSecond * agent.share();
    }

    /** Has threads of its own and sends one request at a time, so the order of acceptance is known. */
    private final class Sender {
        private final Client client = new Client(fleet, Duration.ZERO, oddAnswers);
        private final List<String> keys = new ArrayList<>();
        private final int number;
        private final Random random;
        private long dueAt = System.nanoTime();
        private int count;

        Sender(int number, Random random) {
            this.number = number;
            this.random = random;
        }

        void send() throws InterruptedException {
            while (!stopped) {
                if (allOpen() > BACKLOG_SECONDS * deliveriesPerSecond) {
                    Thread.sleep(100);
                    continue;
                }
                keys.clear();
                int kind = random.nextInt(80);
                if (kind == 0) {
                    String id = nextId();
                    post(
                            starterKey,
                            "workflows",
                            Diamond.plan(id, () -> anyAgent().name()));
                    acceptedWorkflows.add(id);
                } else if (kind < 16) {
                    post(
                            senderKey,
                            "triggers/batch",
                            triggers(2 + random.nextInt(MAX_BATCH - 1)),
                            "{\"triggers\": [%s]}");
                } else if (kind < 24) {
                    sendInSql(kind > 17);
                } else {
                    post(senderKey, "triggers", triggers(1), "%s");
                }
                accepted.addAll(keys);
                dueAt = Math.max(dueAt, System.nanoTime() - CATCH_UP_NANOS);
                TimeUnit.NANOSECONDS.sleep(dueAt - System.nanoTime());
            }
        }

        /** In threads of their own, since a request that follows a commit may overtake it. */
        private void sendInSql(boolean commit) throws InterruptedException {
            List<String> triggers = Stream.generate(this::anyRecipients)
                    .limit(1 + random.nextInt(3))
                    .filter(to -> !to.isEmpty())
                    .map(to -> trigger(to, "sql-"))
                    .toList();
            SqlClient.send(fleet, triggers, commit, oddAnswers);
            if (!commit) {
                keys.clear();
            }
        }

        private void post(String key, String path, String triggers, String frame) throws InterruptedException {
            if (!triggers.isEmpty()) {
                post(key, path, frame.formatted(triggers));
            }
        }

        private void post(String key, String path, String body) throws InterruptedException {
            String reply = client.post(key, path, body, 200, 202).body();
            if (!reply.contains(MARK)) {
                oddAnswers.add(path + ": " + reply);
            }
        }

        private String nextId() {
            return MARK + number + "-" + ++count;
        }

        /** Up to so many, with commas between. */
        private String triggers(int most) {
            return Stream.generate(this::anyRecipients)
                    .limit(most)
                    .filter(to -> !to.isEmpty())
                    .map(to -> trigger(to, ""))
                    .collect(Collectors.joining(","));
        }

        private List<String> anyRecipients() {
            List<Agent> drawn = Stream.generate(this::anyAgent)
                    .limit(1 + random.nextInt(MAX_FAN_OUT))
                    .distinct()
                    .toList();
            dueAt += drawn.size() * TimeUnit.SECONDS.toNanos(SENDERS) / deliveriesPerSecond;
            return drawn.stream().filter(Load.this::keepsUp).map(Agent::name).toList();
        }

        private String trigger(List<String> to, String threadPrefix) {
            boolean reply = random.nextInt(10) == 0;
            String id = nextId() + (reply ? ASKS_FOR_REPLY : "");
            to.forEach(agent -> keys.add(id + "::" + agent));
            String thread =
                    random.nextInt(4) == 0 ? threadPrefix + number + "/" + random.nextInt(THREADS_PER_SENDER) : null;
            return json(
                    "{'from': '%s', 'source_id': '%s', 'reply': %b, 'to': %s, 'thread_key': %s, 'priority': '%s', 'payload': {'id': '%s', 'place': %d}}",
                    sender,
                    id,
                    reply,
                    Json.write(to),
                    thread == null ? "null" : Json.write(thread),
                    List.of(Priority.values()).get(random.nextInt(Priority.values().length)),
                    id,
                    count);
        }

        private Agent anyAgent() {
            return bySharesBefore.floorEntry(random.nextDouble(allShares)).getValue();
        }
    }
}
