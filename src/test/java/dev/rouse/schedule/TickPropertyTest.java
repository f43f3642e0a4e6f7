package dev.rouse.schedule;

import static dev.rouse.testing.Api.json;
import static dev.rouse.testing.Checked.text;
import static dev.rouse.testing.Checked.texts;
import static dev.rouse.testing.Checked.time;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.database.DatabaseClock;
import dev.rouse.database.Rows;
import dev.rouse.json.Json;
import dev.rouse.problem.DatabaseErrors;
import dev.rouse.testing.Api;
import dev.rouse.testing.ManualJobs;
import dev.rouse.testing.TestClock;
import dev.rouse.testing.TestDatabase;
import dev.rouse.testing.TestRouse;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.simple.JdbcClient;
import tools.jackson.databind.JsonNode;

/**
 * Three nodes race for the ticks of random schedules while the clock moves across clock changes, goes back, and jumps as
 * over downtime, and while connections are cut. {@code -Dticks.seed} and {@code -Dticks.changes} vary it.
 */
class TickPropertyTest {

    private static final long SEED = Long.getLong("ticks.seed", 14);
    private static final int CLOCK_CHANGES = Integer.getInteger("ticks.changes", 6);
    private static final int STEPS_AT_EACH = 30;

    /** @param ticks all that fall after the first time, up to the second */
    private record Model(String name, Instant first, BiFunction<Instant, Instant, List<Instant>> ticks) {}

    private final Random random = new Random(SEED);
    private final TestDatabase database = TestDatabase.create();
    private final List<ManualJobs> jobs =
            Stream.generate(() -> new ManualJobs("schedules")).limit(3).toList();
    private final List<TestRouse> nodes = jobs.stream()
            .map(each -> TestRouse.start(database, new TestClock(true), each, "", "--rouse.retention=3650d"))
            .toList();
    private final Api admin = nodes.get(0).admin();
    private final Map<String, List<Instant>> fired = new HashMap<>();
    private final Map<String, List<JsonNode>> skipped = new HashMap<>();

    @AfterEach
    void stop() {
        nodes.forEach(TestRouse::close);
    }

    @Test
    void everyTickIsEitherFiredOnceOrRecordedAsSkipped() {
        admin.put("agents/reader", "{}").expect(201);
        admin.put("agents/busy", json("{'transport': {'type': 'pull'}}")).expect(201);
        Set<String> reasons = new HashSet<>();
        int ticksFired = 0;
        for (int round = 0; round < CLOCK_CHANGES; round++) {
            ZoneId zone = Crontab.ZONES.get(1 + (round + (int) (SEED % 6)) % 6);
            Instant change = zone.getRules()
                    .nextTransition(now().plus(Duration.ofDays(2 + random.nextInt(200))))
                    .getInstant();
            move(Duration.between(now(), change.minus(Duration.ofHours(4))));
            List<Model> models = new ArrayList<>();
            for (int i = 0; i < 32; i++) {
                models.add(create(round + "-" + i, i < 24 ? zone : Crontab.ZONES.get(random.nextInt(8))));
            }
            for (int step = 0; step < STEPS_AT_EACH; step++) {
                step(models);
            }
            Map<String, Instant> ends = finish(models);
            readRecords();
            models.forEach(model -> check(model, ends.get(model.name())));
            ticksFired = fired.values().stream().mapToInt(List::size).sum();
            skipped.values().forEach(events -> reasons.addAll(texts(events, "/reason")));
        }
        assertThat(ticksFired).isGreaterThan(25 * CLOCK_CHANGES);
        assertThat(reasons).containsExactlyInAnyOrder("missed", "overlap", "paused");
    }

    private Model create(String name, ZoneId zone) {
        Crontab crontab = Crontab.random(random, zone);
        Duration every = random.nextInt(4) == 0 ? Duration.ofSeconds(1 + random.nextInt(5_000)) : null;
        String spec = json(
                "{%s, 'zone': '%s', 'catch_up': '%dm', 'overlap': '%s', 'trigger': {'to': '%s', 'subject': '%s', 'content': '${tick}'}}",
                every == null ? json("'cron': '%s'", crontab.line()) : json("'every': '%s'", every),
                zone,
                random.nextBoolean() ? 1_440 : random.nextInt(30),
                random.nextBoolean() ? "skip" : "allow",
                random.nextInt(3) == 0 ? "busy" : "reader",
                name);
        Instant first = time(admin.put("schedules/" + name, spec).expect(201), "/next/0");
        return new Model(
                name,
                first,
                every == null
                        ? (from, until) -> crontab.ticks(from.minusSeconds(1), until)
                        : (from, until) -> Stream.iterate(from, tick -> !tick.isAfter(until), tick -> tick.plus(every))
                                .toList());
    }

    private void step(List<Model> models) {
        int kind = random.nextInt(20);
        move(Duration.ofSeconds(kind == 0 ? -random.nextInt(3_600) : random.nextInt(kind == 1 ? 100_000 : 2_400)));
        List<Runnable> racers = new ArrayList<>();
        jobs.stream().filter(node -> random.nextInt(4) > 0).forEach(node -> racers.add(() -> node.step("schedules")));
        String change = "schedules/%s/%s"
                .formatted(
                        models.get(random.nextInt(models.size())).name(), random.nextInt(4) == 0 ? "pause" : "resume");
        Api through = nodes.get(random.nextInt(3)).admin();
        racers.add(() -> through.post(change).expect(200));
        if (kind >= 16) {
            long delay = random.nextInt(20);
            racers.add(() -> cutTransactions(delay));
        }
        racers.stream()
                .map(racer -> CompletableFuture.runAsync(() -> asFarAsItGets(racer), task -> new Thread(task).start()))
                .toList()
                .forEach(CompletableFuture::join);
    }

    private void cutTransactions(long delayMillis) {
        database.jdbc()
                .sql("select pg_sleep(? / 1000.0)")
                .param(delayMillis)
                .query()
                .listOfRows();
        database.jdbc().sql("""
                select pg_terminate_backend(pid) from pg_locks
                where relation = 'schedule'::regclass and database = (select oid from pg_database where datname = current_database())
                """).query().listOfRows();
    }

    /** A step whose connection is cut fails as that of a node that dies. */
    private static void asFarAsItGets(Runnable step) {
        try {
            step.run();
        } catch (RuntimeException e) {
            assertThat(DatabaseErrors.isTransient(e)).as(e.toString()).isTrue();
        }
    }

    /** Returns each schedule's first tick that has not been dealt with, which lies in the future. */
    private Map<String, Instant> finish(List<Model> models) {
        Instant end = now();
        Map<String, Instant> ends = new HashMap<>();
        models.forEach(
                model -> admin.post("schedules/" + model.name() + "/resume").expect(200));
        jobs.get(0).step("schedules");
        for (Model model : models) {
            ends.put(model.name(), time(admin.get("schedules/" + model.name()).expect(200), "/next/0"));
            admin.delete("schedules/" + model.name()).expect(204);
        }
        assertThat(ends.values()).allMatch(end::isBefore);
        return ends;
    }

    private void readRecords() {
        fired.clear();
        skipped.clear();
        database.jdbc()
                .sql("select subject, content from trigger where sender_id = 1")
                .query(row -> {
                    fired.computeIfAbsent(Rows.utf8(row, "subject"), name -> new ArrayList<>())
                            .add(Instant.parse(Rows.utf8(row, "content")));
                });
        database.jdbc()
                .sql("select detail from event where type = 'schedule_skipped'")
                .query(row -> {
                    JsonNode detail = Json.MAPPER.readTree(row.getString("detail"));
                    skipped.computeIfAbsent(text(detail, "/schedule"), name -> new ArrayList<>())
                            .add(detail);
                });
    }

    private void check(Model model, Instant end) {
        List<Instant> accounted = new ArrayList<>(fired.getOrDefault(model.name(), List.of()));
        for (JsonNode skip : skipped.getOrDefault(model.name(), List.of())) {
            List<Instant> ticks = model.ticks().apply(time(skip, "/first"), time(skip, "/last"));
            assertThat(ticks)
                    .as("seed %d: %s", SEED, skip)
                    .hasSize(skip.path("count").asInt());
            accounted.addAll(ticks);
        }
        Collections.sort(accounted);
        assertThat(accounted)
                .as("seed %d, schedule %s", SEED, model.name())
                .isEqualTo(model.ticks().apply(model.first(), end.minusSeconds(1)));
    }

    private Instant now() {
        return nodes.get(0).now();
    }

    private void move(Duration by) {
        database.advanceClock(by);
        nodes.forEach(node -> node.bean(DatabaseClock.class).synchronize(node.bean(JdbcClient.class)));
    }
}
