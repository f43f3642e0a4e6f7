package dev.rouse.metrics;

import static dev.rouse.testing.Api.json;
import static dev.rouse.testing.Recipient.inTurn;
import static dev.rouse.testing.Recipient.ok;
import static dev.rouse.testing.Recipient.reply;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.testing.Api;
import dev.rouse.testing.Eventually;
import dev.rouse.testing.Recipient;
import dev.rouse.testing.TestDatabase;
import dev.rouse.testing.TestRouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.simple.JdbcClient;

/** On a Rouse of its own, since metrics count everybody's work. */
class MetricsTest {
    private static final String ACCEPTED = "rouse_deliveries_accepted_total";
    private static final TestRouse rouse = TestRouse.start(TestDatabase.create(), "");

    private final Api admin = rouse.admin();

    @AfterAll
    static void stop() {
        rouse.close();
    }

    @Test
    void outcomesAreCountedByStateAndCategory() {
        Map<String, Double> before = scrape();
        try (var flaky = new Recipient(inTurn(reply(429, ""), ok()));
                var locked = new Recipient(reply(401, ""))) {
            admin.awaitState(sendTo(admin.newAgent(flaky.agent("'retry': {'backoff': ['1ms']}"))), "delivered");
            admin.awaitState(sendTo(admin.newAgent(locked.agent())), "failed");
            admin.post("deliveries/" + sendTo(admin.newAgent(json("{'transport': {'type': 'pull'}}"))) + "/cancel")
                    .expect(200);
        }

        Eventually.await()
                .untilAsserted(() -> assertThat(growthSince(before))
                        .containsEntry(ACCEPTED, 4.0) // The notice is the fourth.
                        .containsEntry("rouse_outcomes_total{category=\"none\",state=\"delivered\"}", 1.0)
                        .containsEntry("rouse_outcomes_total{category=\"none\",state=\"canceled\"}", 1.0)
                        .containsEntry("rouse_outcomes_total{category=\"rate_limit\",state=\"retrying\"}", 1.0)
                        .containsEntry("rouse_outcomes_total{category=\"auth\",state=\"failed\"}", 1.0)
                        .containsEntry("rouse_dispatch_lag_seconds_count", 3.0));
    }

    @Test
    void neitherARepeatNorABatchThatRolledBackCountsAsAccepted() {
        String first = json("{'to': '%s', 'source_id': 'counted-once', 'content': 'a'}", admin.newAgent("{}"));
        Map<String, Double> before = scrape();

        admin.post("triggers", first).expect(202);
        admin.post("triggers", first).expect(200);
        admin.post(
                        "triggers/batch",
                        json("{'triggers': [{'to': 'admin'}, {'to': 'admin', 'source_id': 'counted-once'}]}"))
                .expect(422);

        assertThat(growthSince(before)).containsEntry(ACCEPTED, 1.0);
    }

    @Test
    void gaugesShowWhatWaitsAndWhatIsHeldWithoutASeriesForAnyAgent() {
        Set<String> series = scrape().keySet();
        try (var busy = new Recipient(reply(503, ""))) {
            String agent = admin.newAgent(busy.agent());
            admin.awaitState(sendTo(agent), "retrying");
            admin.post("agents/" + agent + "/pause").expect(200);
            admin.send(json("{'to': '%s', 'thread_key': 'pr:32'}", agent));
        }
        rouse.advanceClock(Duration.ofHours(1));

        Eventually.await().untilAsserted(() -> {
            Map<String, Double> values = scrape();
            assertThat(values)
                    .containsOnlyKeys(series)
                    .containsEntry("rouse_retries_pending", 1.0)
                    .containsEntry("rouse_deliveries_queued", 1.0)
                    .containsEntry("rouse_deliveries_running", 0.0)
                    .containsEntry("rouse_agents_held{state=\"paused\"}", 1.0)
                    .containsEntry("rouse_agents_held{state=\"outage\"}", 0.0);
            assertThat(values.get("rouse_oldest_wait_seconds")).isBetween(3600.0, 3900.0);
        });
    }

    @Test
    void aScrapeIsAnsweredWithTheLastValuesWhileTheDatabaseIsAway() {
        JdbcClient server = TestDatabase.create().jdbc();
        String name = rouse.database()
                .jdbc()
                .sql("select current_database()")
                .query(String.class)
                .single();
        double pending = awaitDatabaseUp(1).get("rouse_retries_pending");

        server.sql("alter database " + name + " allow_connections false").update();
        try {
            server.sql("select pg_terminate_backend(pid) from pg_stat_activity where datname = ?")
                    .param(name)
                    .query()
                    .listOfRows();
            assertThat(awaitDatabaseUp(0)).containsEntry("rouse_retries_pending", pending);
        } finally {
            server.sql("alter database " + name + " allow_connections true").update();
        }
        awaitDatabaseUp(1);
    }

    @Test
    void aScrapeIsAnsweredWhileTheDatabaseHangs() throws SQLException {
        TestDatabase database = rouse.database();
        try (Connection blocker =
                DriverManager.getConnection(database.url(), database.username(), database.password())) {
            blocker.setAutoCommit(false);
            blocker.createStatement().execute("lock table event");
            awaitDatabaseUp(0);
        }
        awaitDatabaseUp(1);
    }

    @Test
    void theAlertRulesAndTheManualNameOnlyRealMetrics() throws IOException {
        List<String> real = namesIn(String.join("\n", scrape().keySet()));

        assertThat(namesIn(Files.readString(Path.of("examples/alerts.yaml"))))
                .isNotEmpty()
                .isSubsetOf(real);
        assertThat(namesIn(Files.readString(Path.of("docs/observability.md")))).hasSameElementsAs(real);
    }

    @Test
    void aScrapeNeedsAKey() {
        admin.withKey(null).get("/actuator/prometheus").expect(401);
    }

    private String sendTo(String agent) {
        return admin.send(json("{'to': '%s'}", agent));
    }

    private Map<String, Double> awaitDatabaseUp(double up) {
        return Eventually.await().until(this::scrape, values -> values.get("rouse_database_up") == up);
    }

    private Map<String, Double> growthSince(Map<String, Double> before) {
        Map<String, Double> growth = scrape();
        growth.replaceAll((series, value) -> value - before.get(series));
        return growth;
    }

    private Map<String, Double> scrape() {
        Api.Reply reply = admin.get("/actuator/prometheus");
        assertThat(reply.status()).isEqualTo(200);
        return reply.body()
                .lines()
                .filter(line -> line.startsWith("rouse_"))
                .map(line -> line.split(" ", 2))
                .collect(Collectors.toMap(sample -> sample[0], sample -> Double.valueOf(sample[1])));
    }

    private static List<String> namesIn(String text) {
        return Pattern.compile("\\brouse_[a-z_]+")
                .matcher(text)
                .results()
                .map(MatchResult::group)
                .map(name -> name.replaceFirst("_(bucket|count|sum|max)$", ""))
                .toList();
    }
}
