package dev.rouse.bench;

import static java.util.stream.Collectors.joining;

import dev.rouse.bench.load.Api;
import dev.rouse.bench.load.ObligingRecipient;
import dev.rouse.bench.load.Time;
import dev.rouse.bench.measure.Options;
import dev.rouse.bench.rig.Database;
import dev.rouse.bench.rig.Service;
import java.io.IOException;
import java.time.Duration;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.io.support.ClassicRequestBuilder;

/** What the reads need on top of a {@link History}: a long run of successes, text to search, and some of each feature. */
record RecentWork(Options options, Service service) {
    static final String AGENT = "recent-0";
    static final String SOURCE_ID = "message-0";

    private static final int AGENTS = 20;
    private static final int BATCH = 500;
    private static final int MORE_THAN_A_PAGE = 60;
    private static final String SUCCEEDS = ObligingRecipient.payloadFor(200);
    private static final String TEXT = "Please review the change, and say what is missing. ".repeat(20);

    // Only a coding CLI reports usage, so these rows are made up: 5,000 attempts of each agent, over 30 days.
    private static final String USAGE = """
            insert into attempt_usage (delivery_id, serial, agent_id, at, input_tokens, output_tokens, cost_usd)
            select gen_random_uuid(), 1, id, now() - age * interval '30 days' / 5000, 12000, 800, 0.05
            from generate_series(5000, 1, -1) as age, agent
            where name like 'veteran-%'
            """;

    /** A kept cluster may have it already. */
    void addOnce() throws IOException {
        Database database = service.database();
        if (database.number("select count(*) from attempt_usage") > 0) {
            return;
        }
        try (var recipient = new ObligingRecipient()) {
            IntStream.range(0, AGENTS).forEach(i -> recipient.serve(service.admin(), "recent-" + i));
            addWorkflows();
            awaitOutcomes();
            addMessages();
            addQuestions();
            IntStream.range(0, MORE_THAN_A_PAGE).forEach(this::addScheduleAndHook);
            awaitOutcomes();
        }
        database.execute(USAGE);
        database.execute("vacuum analyze");
    }

    private void addMessages() {
        String everyone =
                IntStream.range(0, AGENTS).mapToObj(i -> "\"recent-" + i + "\"").collect(joining(","));
        send(options.scaled(12_500), i -> "{\"to\": [%s], \"payload\": %s}".formatted(everyone, SUCCEEDS));
        send(options.scaled(50_000), i -> """
                {"to": "recent-%d", "source_id": "message-%d", "subject": "PR %2$d", "content": "%s", "payload": %s}
                """.formatted(i % AGENTS, i, TEXT, SUCCEEDS));
    }

    private void addQuestions() {
        for (String person : new String[] {"approver-0", "approver-1", "approver-2"}) {
            service.admin().putAgent(person, "{\"transport\": {\"type\": \"manual\"}, \"ttl\": \"20d\"}");
            send(MORE_THAN_A_PAGE, i -> "{\"to\": \"%s\", \"content\": \"%s\"}".formatted(person, TEXT));
        }
    }

    /** The last is the largest. */
    private void addWorkflows() {
        for (int i = 1; i <= MORE_THAN_A_PAGE; i++) {
            String items = IntStream.range(0, i < MORE_THAN_A_PAGE ? 2 : 1_000)
                    .mapToObj(Integer::toString)
                    .collect(joining(","));
            service.sender().post("/workflows", """
                    {"tasks": [{"id": "each", "agent": "recent-1", "for_each": [%s], "payload": %s,
                                "execution": {"continue_on_error": true}}]}
                    """.formatted(items, ObligingRecipient.payloadFor(400)));
        }
    }

    private void addScheduleAndHook(int number) {
        Api admin = service.admin();
        String trigger = "{\"to\": \"%s\", \"payload\": %s}".formatted(AGENT, SUCCEEDS);
        admin.put("/schedules/report-" + number, "{\"cron\": \"0 9 29 2 *\", \"trigger\": " + trigger + "}");
        admin.post("/schedules/report-" + number + "/run", "{}");
        String secret = "the-secret-of-hook-" + number;
        admin.put(
                "/hooks/push-" + number,
                "{\"verify\": \"token\", \"secret\": \"%s\", \"trigger\": %s}".formatted(secret, trigger));
        for (int request = 0; request < 20; request++) {
            Api.send(ClassicRequestBuilder.post(admin.url("/hooks/push-" + number))
                    .addHeader("Authorization", "Bearer " + secret)
                    .setEntity("{}", ContentType.APPLICATION_JSON));
        }
    }

    private void send(int count, IntFunction<String> trigger) {
        for (int first = 0; first < count; first += BATCH) {
            String batch = IntStream.range(first, Math.min(count, first + BATCH))
                    .mapToObj(trigger)
                    .collect(joining(",", "{\"triggers\": [", "]}"));
            service.sender().post("/triggers/batch", batch);
        }
    }

    private void awaitOutcomes() {
        Time.await(
                "the recent work's outcomes",
                Duration.ofMinutes(3),
                () -> isDone("/workflows?state=running")
                        && IntStream.range(0, AGENTS)
                                .allMatch(i -> isDone("/deliveries?state=queued&to=recent-" + i)
                                        && isDone("/deliveries?state=running&to=recent-" + i)));
    }

    private boolean isDone(String listOfOpenWork) {
        return service.admin()
                .get(listOfOpenWork + "&limit=1")
                .required("items")
                .isEmpty();
    }
}
