package dev.rouse.faults;

import static dev.rouse.testing.Api.json;
import static dev.rouse.testing.Checked.text;
import static dev.rouse.testing.Checked.time;

import dev.rouse.json.Json;
import dev.rouse.testing.Api;
import dev.rouse.testing.Eventually;
import dev.rouse.testing.Recipient;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.awaitility.core.ConditionTimeoutException;
import tools.jackson.databind.JsonNode;

/** Schedules that tick each second, and a provider that sends each event to a hook until it has been answered twice. */
final class SourceLoad implements AutoCloseable {

    private static final Duration EVERY = Duration.ofSeconds(1);
    private static final String SECRET = "fault-suite-secret";

    /** Events with such a number lack what the hook refers to. */
    private static final int BROKEN_EVERY = 10;

    /** The subject and content of all that was sent, where a workflow has them as its name and input. */
    private static final String SENT = """
            with sender as (select id from agent where name = ?)
            select convert_from(subject, 'UTF8'), convert_from(content, 'UTF8'),
                   (select state from delivery where id between t.id and delivery_id(t.id, -1))
            from trigger as t where sender_id = (table sender) and workflow_id is null
            union all
            select name, input::json #>> '{}', state from workflow where starter_id = (table sender)
            """;

    private static final String NOTICES = """
            select payload::json #>> '{body,id}' from trigger where sender_id = 0 and starts_with(source_id, 'hook:' || ?)
            """;

    private static final String OPEN = """
            select exists(select from open_delivery where sender_id = agent.id)
                or exists(select from workflow where starter_id = agent.id and ended_at is null)
            from agent where name = ?
            """;

    private final Fleet fleet;
    private final String sender;
    private final Recipient recipient = new Recipient(Recipient.ok());
    private final Queue<String> oddAnswers = new ConcurrentLinkedQueue<>();
    private final Map<String, Instant> firstTicks = new HashMap<>();
    private final Map<String, Instant> endTicks = new HashMap<>();
    private final AtomicInteger events = new AtomicInteger();
    private final Thread provider = new Thread(() -> Client.untilInterrupted(this::sendEvents), "provider");
    private volatile boolean stopped;

    SourceLoad(Fleet fleet) {
        this.fleet = fleet;
        Api admin = fleet.api();
        sender = admin.newAgent("{}");
        String to = admin.newAgent(
                recipient.agent("'outage_after': 0, 'retry': {'max_attempts': 100, 'backoff': ['100ms']}"));
        String trigger = "'trigger': {'to': '" + to + "', 'subject': '%s', 'content': '%s'}";
        String workflow = "'workflow': {'name': '%s', 'input': '%s', 'tasks': [{'id': 'a', 'agent': '" + to + "'}]}";
        for (int i = 0; i < 4; i++) {
            String name = sender + "-" + i;
            String spec = json(
                    "{'every': '%s', 'from': '%s', 'overlap': '%s', " + (i < 2 ? trigger : workflow) + "}",
                    EVERY,
                    sender,
                    i % 2 == 0 ? "skip" : "allow",
                    name,
                    "${tick}");
            firstTicks.put(name, time(admin.put("schedules/" + name, spec).expect(201), "/next/0"));
        }
        for (int i = 0; i < 2; i++) {
            String spec = json(
                    "{'verify': 'token', 'secret': '%s', 'from': '%s', "
                            + (i == 0 ? trigger : workflow).replaceFirst("\\{", "{'source_id': '\\${body.id}', ") + "}",
                    SECRET,
                    sender,
                    "event",
                    "${body.content}");
            admin.put("hooks/" + sender + "-" + i, spec).expect(201);
        }
        // Another node may take a second to learn of a new hook.
        Eventually.await()
                .until(() -> fleet.members.stream()
                        .allMatch(member -> member.api()
                                        .post("/hooks/" + sender + "-1", "{}")
                                        .status()
                                == 401));
        provider.start();
    }

    /** Waits until each schedule has moved on by some ticks, and a hook has taken events of each kind. */
    void awaitSome() {
        Eventually.patiently()
                .until(() -> events.get() > BROKEN_EVERY
                        && firstTicks.entrySet().stream()
                                .allMatch(first -> nextTick(first.getKey())
                                        .isAfter(first.getValue().plus(EVERY.multipliedBy(3)))));
    }

    /** Returns once every event that was begun has been answered, no schedule ticks any more, and their work has ended. */
    void finish() {
        stopped = true;
        Eventually.patiently().until(() -> !provider.isAlive());
        fleet.awaitHealthy();
        for (String name : firstTicks.keySet()) {
            fleet.api().post("schedules/" + name + "/pause").expect(200);
            endTicks.put(name, nextTick(name));
        }
        try {
            Eventually.patiently()
                    .until(() -> !fleet.jdbc()
                            .sql(OPEN)
                            .param(sender)
                            .query(Boolean.class)
                            .single());
        } catch (ConditionTimeoutException stuck) {
            // The check names what is left as lost.
        }
    }

    /** Returns a summary. Call it after {@link #finish}. */
    String check(Breaches breaches) {
        Map<String, Integer> counts = new HashMap<>();
        fleet.jdbc().sql(SENT).param(sender).query(row -> {
            String what = row.getString(1) + " " + row.getString(2);
            counts.merge(what, 1, Integer::sum);
            if (!Set.of("delivered", "completed").contains(String.valueOf(row.getString(3)))) {
                breaches.note(Breach.LOST, what, row.getString(3));
            }
        });
        int sent = counts.size();
        fleet.jdbc().sql(NOTICES).param(sender).query(row -> {
            counts.merge("notice " + row.getString(1), 1, Integer::sum);
        });
        countSkips(counts);
        Set<String> expected = new HashSet<>();
        firstTicks.forEach((name, first) ->
                ticks(first, endTicks.get(name).minus(EVERY)).forEach(tick -> expected.add(name + " " + tick)));
        int ticks = expected.size();
        IntStream.range(0, events.get())
                .forEach(number -> expected.add((isBroken(number) ? "notice " : "event ") + Load.MARK + number));
        expected.stream().filter(what -> !counts.containsKey(what)).forEach(what -> breaches.note(Breach.LOST, what));
        counts.forEach((what, count) -> {
            if (count > 1 || !expected.contains(what)) {
                breaches.note(Breach.INVENTED, what, count);
            }
        });
        oddAnswers.forEach(answer -> breaches.note(Breach.ODD_ANSWER, answer));
        return "%,d ticks and %,d hook events, of which %,d were sent".formatted(ticks, events.get(), sent);
    }

    @Override
    public void close() {
        provider.interrupt();
        recipient.close();
    }

    private void countSkips(Map<String, Integer> counts) {
        fleet.jdbc()
                .sql(
                        "select detail from event where type = 'schedule_skipped' and agent_id = (select id from agent where name = ?)")
                .param(sender)
                .query(row -> {
                    JsonNode skip = Json.MAPPER.readTree(row.getString(1));
                    if (text(skip, "/reason").equals("failed")) {
                        oddAnswers.add(skip.toString());
                    }
                    ticks(time(skip, "/first"), time(skip, "/last"))
                            .forEach(tick -> counts.merge(text(skip, "/schedule") + " " + tick, 1, Integer::sum));
                });
    }

    private void sendEvents() throws InterruptedException {
        var first = new Client(fleet, Duration.ZERO, oddAnswers);
        var again = new Client(fleet, Duration.ZERO, oddAnswers);
        while (!stopped) {
            int number = events.get();
            String id = Load.MARK + number;
            String body = json("{'id': '%s', '%s': '%s'}", id, isBroken(number) ? "other" : "content", id);
            String path = "/hooks/" + sender + "-" + (number % 7 == 0 ? 1 : 0);
            first.post(SECRET, path, body, 200, 202);
            again.post(SECRET, path, body, 200, 202);
            events.incrementAndGet();
            Thread.sleep(100);
        }
    }

    private Instant nextTick(String schedule) {
        return fleet.jdbc()
                .sql("select next_at from schedule where name = ?")
                .param(schedule)
                .query(OffsetDateTime.class)
                .single()
                .toInstant();
    }

    private static boolean isBroken(int event) {
        return event % BROKEN_EVERY == 0;
    }

    private static Stream<Instant> ticks(Instant first, Instant last) {
        return Stream.iterate(first, tick -> !tick.isAfter(last), tick -> tick.plus(EVERY));
    }
}
