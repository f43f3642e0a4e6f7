package dev.rouse.schedule;

import static dev.rouse.testing.Api.json;
import static dev.rouse.testing.Checked.assertProblem;
import static dev.rouse.testing.Checked.text;
import static dev.rouse.testing.Checked.texts;
import static dev.rouse.testing.Checked.time;
import static dev.rouse.testing.Eventually.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.testing.Api;
import dev.rouse.testing.Eventually;
import dev.rouse.testing.ManualJobs;
import dev.rouse.testing.Recipient;
import dev.rouse.testing.Scratch;
import dev.rouse.testing.TestClock;
import dev.rouse.testing.TestDatabase;
import dev.rouse.testing.TestRouse;
import dev.rouse.testing.WithSender;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** On a clock of its own, with the job that fires ticks run step by step. */
class SchedulesTest extends WithSender {

    private static final ManualJobs JOBS = new ManualJobs("schedules");
    private static final TestRouse ROUSE = TestRouse.start(TestDatabase.create(), new TestClock(true), JOBS, "");

    private final String reader = admin.newAgent("{}");
    private final String name = Scratch.name("schedule");
    private final String path = "schedules/" + name;

    SchedulesTest() {
        super(ROUSE);
    }

    @AfterEach
    void deleteSchedules() {
        admin.items("schedules")
                .forEach(schedule ->
                        admin.delete("schedules/" + text(schedule, "/name")).expect(204));
    }

    @AfterAll
    static void stop() {
        ROUSE.close();
    }

    @Test
    void aTickIsSentOnceWithItsTimeFilledIn() {
        JsonNode saved = put(
                        "'cron': '0 0 * * MON-FRI', 'zone': 'Asia/Tokyo', 'trigger': {'to': '%s', 'content': '${tick} ${tick.local} ${tick.date}'}",
                        reader)
                .expect(201);
        Instant tick = time(saved, "/next/0");
        String date = tick.plus(Duration.ofHours(9)).toString().substring(0, 10);
        assertThat(saved.path("next")).hasSize(5);
        assertThat(saved.path("last").isNull()).isTrue();

        pass(Duration.between(rouse.now(), tick).plusSeconds(1));
        pass(Duration.ofSeconds(1));

        assertThat(texts(unread(reader), "/content"))
                .containsExactly("%s %sT00:00:00+09:00 %s".formatted(tick, date, date));
        JsonNode after = admin.get(path).expect(200);
        assertThat(time(after, "/last/tick")).isEqualTo(tick);
        assertThat(after.at("/next/0")).isEqualTo(saved.at("/next/1"));
        assertThat(text(admin.get("triggers/" + text(after, "/last/trigger_id")).expect(200), "/from"))
                .isEqualTo(sender);
        assertThat(skips()).isEmpty();
    }

    @Test
    void afterDowntimeOnlyTheLatestTickRunsAndOnlyIfItIsYoungEnough() {
        Instant first = time(hourly(", 'catch_up': '20m'").expect(201), "/next/0");

        pass(Duration.ofMinutes(3 * 60 + 10));
        assertThat(texts(unread(reader), "/content"))
                .containsExactly(first.plus(Duration.ofHours(2)).toString());
        pass(Duration.ofMinutes(4 * 60 + 20));

        assertThat(unread(reader)).hasSize(1);
        assertThat(skips()).containsExactly("missed 2", "missed 4");
    }

    @Test
    void aSubscriberThatIsDownDoesNotKeepAScheduledTopicFromTheOthers() {
        String subscribes = "'subscribes': ['" + name + "']";
        admin.newAgent(json("{'transport': {'type': 'pull'}, " + subscribes + "}"));
        String working = agent(Recipient.ok(), subscribes);
        put("'every': '1h', 'trigger': {'topic': '%s'}", name).expect(201);
        for (int hour = 1; hour <= 2; hour++) {
            passHours(1);
            int expected = hour;
            Eventually.await()
                    .until(() -> admin.items("deliveries?state=delivered&to=" + working)
                                    .size()
                            == expected);
        }
        assertThat(skips()).isEmpty();
    }

    @Test
    void aWorkflowThatReplacesItselfIsRefusedWhereItsTicksWouldBeSkipped() {
        assertThat(
                        put("'every': '1h', 'workflow': {'overlap': 'replace', 'thread_key': 'one', 'tasks': [{'id': 'a', 'wait': '1s'}]}")
                                .expect(400)
                                .path("detail")
                                .asString())
                .contains("must be allow");
    }

    @Test
    void aTickIsSkippedWhileTheLastRunIsOpenUnlessOverlapIsAllowed() {
        String worker = admin.newAgent(json("{'transport': {'type': 'pull'}}"));
        put("'every': '1h', 'trigger': {'to': '%s'}", worker).expect(201);
        passHours(2);
        assertThat(skips()).containsExactly("overlap 1");

        admin.post("deliveries/" + text(unread(worker).get(0), "/id") + "/cancel")
                .expect(200);
        passHours(1);
        put("'every': '1h', 'overlap': 'allow', 'trigger': {'to': '%s'}", worker)
                .expect(200);
        passHours(1);

        assertThat(admin.items("deliveries?state=queued&to=" + worker)).hasSize(2);
        assertThat(skips()).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"'workflow': {", "'overlap': 'allow', 'workflow': {'overlap': 'skip', 'thread_key': 'one', "})
    void aWorkflowKeepsItsOwnReferencesAndCountsAsOpenWhileItRuns(String opening) {
        Recipient worker = recipient(Recipient.ok());
        Instant tick = time(
                put(
                                "'every': '1h', " + opening
                                        + "'input': {'n': 7}, 'tasks': [{'id': 'a', 'agent': '%s', 'content': '${input.n} at ${tick}'}, {'id': 'b', 'wait': '1d'}]}",
                                admin.newAgent(worker.agent()))
                        .expect(201),
                "/next/0");

        passHours(1);
        assertThat(text(worker.awaitCalls(1).get(0).json(), "/content")).isEqualTo("7 at " + tick);
        passHours(1);

        assertThat(skips()).containsExactly("overlap 1");
        admin.post("workflows/" + text(admin.get(path).json(), "/last/workflow_id") + "/cancel")
                .expect(200);
        passHours(1);
        assertThat(api.items("workflows")).hasSize(2);
    }

    @Test
    void aPauseSkipsTicksButNotARunByHandAndOutlastsAChange() {
        hourly("").expect(201);
        assertThat(admin.post(path + "/pause").expect(200).path("next")).isEmpty();
        assertThat(hourly(", 'catch_up': '1h'").expect(200).path("paused").asBoolean())
                .isTrue();
        passHours(3);
        assertThat(unread(reader)).isEmpty();

        JsonNode ran = admin.post(path + "/run").expect(202);
        assertThat(time(admin.post(path + "/resume").expect(200), "/next/0")).isAfter(rouse.now());
        pass(Duration.ofSeconds(1));

        assertThat(texts(unread(reader), "/trigger_id")).containsExactly(text(ran, "/last/trigger_id"));
        assertThat(skips()).containsExactly("paused 3");
        passHours(1);
        assertThat(unread(reader)).hasSize(2);
    }

    @Test
    void newTimesTakeOverAndWhatWasDueByTheOldIsRecorded() {
        hourly("").expect(201);
        rouse.advanceClock(Duration.ofMinutes(130));

        JsonNode changed = put("'every': '1d', 'trigger': {'to': '%s'}", reader).expect(200);

        assertThat(time(changed, "/next/0")).isAfter(rouse.now().plus(Duration.ofHours(23)));
        assertThat(skips()).containsExactly("changed 2");
    }

    @Test
    void ticksThatCannotBeSentBringOneNoticeAndTheScheduleRecovers() {
        hourly("").expect(201);
        admin.delete("agents/" + reader).expect(204);

        passHours(2);

        assertThat(skips()).containsExactly("failed 1", "failed 1");
        assertThat(texts(notices(), "/type")).containsExactly("schedule_failed");
        assertThat(text(notices().get(0), "/content")).contains(name, reader);
        assertThat(text(admin.get(path).json(), "/last_error/error_code")).isEqualTo("unknown_recipient");
        assertProblem(admin.post(path + "/run"), 422, "unknown_recipient", reader);

        admin.put("agents/" + reader, "{}").expect(201);
        passHours(1);
        assertThat(unread(reader)).hasSize(1);
        assertThat(admin.get(path).json().path("last_error").isNull()).isTrue();
    }

    @Test
    void aFaultInOneScheduleLeavesTheOthersOfThatMomentAlone() {
        Instant tick = time(hourly("").expect(201), "/next/0");
        api.send(trigger(reader, "'source_id': 'schedule:%s:%s'".formatted(name, tick), "'content': 'in the way'"));
        String other = admin.newAgent("{}");
        for (String each : List.of("good", "unreadable")) {
            admin.put("schedules/" + each, json("{'every': '1h', 'trigger': {'to': '%s'}}", other))
                    .expect(201);
        }
        String edit = "update schedule set spec = replace(spec, ?, ?) where name = 'unreadable'";
        rouse.database().jdbc().sql(edit).params("skip", "newer").update();

        passHours(1);

        assertThat(unread(other)).hasSize(1);
        assertThat(skips()).containsExactly("failed 1");
        assertThat(text(notices().get(0), "/payload/error_code")).isEqualTo("source_id_reused");
    }

    @Test
    void moreTicksThanOneCommitHoldsAreEachSentOnce() {
        hourly("").expect(201);
        rouse.database().jdbc().sql("""
        insert into schedule (name, spec, declared_by, next_at)
        select name || '-' || copy, spec, declared_by, next_at from schedule, generate_series(1, 1199) as copy
        """).update();

        passHours(1);
        await().until(() -> {
            JOBS.step("schedules");
            return rouse.database()
                    .jdbc()
                    .sql("select every(last_run is not null) from schedule")
                    .query(Boolean.class)
                    .single();
        });

        rouse.database().jdbc().sql("delete from schedule").update();
        assertThat(allPages(admin, "agents/" + reader + "/inbox?limit=500")).hasSize(1_200);
    }

    @Test
    void theAdminHearsOfAScheduleWhoseSenderIsGone() {
        String gone = admin.newAgent("{}");
        admin.put(path, json("{'every': '1h', 'from': '%s', 'trigger': {'to': '%s'}}", gone, reader))
                .expect(201);
        admin.delete("agents/" + gone).expect(204);

        passHours(1);

        assertThat(texts(admin.items("agents/admin/inbox?type=schedule_failed"), "/payload/schedule"))
                .contains(name);
    }

    @Test
    void aPreviewShowsTimesAndSavesNothing() {
        JsonNode cron = admin.post(
                        "schedules/preview",
                        json(
                                "{'cron': '30 2 * * *', 'zone': 'Europe/Berlin', 'after': '2027-03-27T00:00:00Z', 'count': 2}"))
                .expect(200);
        JsonNode every = admin.post("schedules/preview", json("{'every': '90m', 'after': '2027-03-28T00:00:00Z'}"))
                .expect(200);

        assertThat(texts(cron.path("times").values(), ""))
                .containsExactly("2027-03-27T01:30:00Z", "2027-03-28T01:00:00Z");
        assertThat(texts(every.path("times").values(), ""))
                .hasSize(5)
                .startsWith("2027-03-28T01:30:00Z", "2027-03-28T03:00:00Z");
        assertProblem(
                admin.post("schedules/preview", json("{'every': '1h', 'count': 1001}")),
                400,
                "limit_exceeded",
                "count");
        assertThat(admin.items("schedules")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'trigger': {'to': 'admin'}                                        | one of cron and every
            'cron': '@daily', 'every': '1h', 'trigger': {'to': 'admin'}       | one of cron and every
            'every': '999ms', 'trigger': {'to': 'admin'}                      | every: must be at least 1s
            'cron': '0 0 31 4 *', 'trigger': {'to': 'admin'}                  | never comes
            'cron': '@daily', 'zone': 'Berlin', 'trigger': {'to': 'admin'}    | zone: "Berlin"
            'every': '1h'                                                     | one of trigger and workflow
            'every': '1h', 'trigger': 'admin'                                 | trigger: must be an object
            'every': '1h', 'trigger': {'to': 'nobody'}                        | trigger.to: there is no agent
            'every': '1h', 'trigger': {'to': 'admin', 'contnet': '${tick}'}   | trigger.contnet: is not a known field
            'every': '1h', 'trigger': {'to': 'admin', 'content': '${body}'}   | trigger.content: "${body}" is not a reference
            'every': '1h', 'trigger': {'to': 'admin', 'ttl': '${tick}'}       | trigger.ttl
            'every': '1h', 'trigger': {'to': 'admin', 'source_id': 'x'}       | trigger.source_id
            'every': '1h', 'trigger': {'to': 'admin', 'from': 'admin'}        | trigger.from: belongs beside
            'every': '1h', 'workflow': {'tasks': [{'id': 'a', 'agent': 'x'}]} | workflow.tasks.a.agent: there is no agent
            """)
    void aMistakeIsRefusedWhenItIsSaved(String fields, String words) {
        Api.Reply reply = put(fields);

        assertThat(reply.status()).isIn(400, 422);
        assertThat(text(reply.json(), "/detail")).contains(words);
        admin.get(path).expect(404);
    }

    @Test
    void schedulesAreListedByNameForTheAdminAlone() {
        for (String each : List.of("c", "A", "preview")) {
            admin.put("schedules/" + each, json("{'every': '1h', 'trigger': {'to': 'admin'}}"))
                    .expect(201);
        }

        assertThat(texts(allPages(admin, "schedules?limit=2"), "/name")).containsExactly("a", "c", "preview");
        assertProblem(api.get("schedules"), 403, "forbidden");
        assertProblem(
                put("'every': '1h', 'trigger': {'to': 'admin', 'content': '%s'}", "x".repeat(70_000)),
                400,
                "limit_exceeded");
    }

    private Api.Reply hourly(String more) {
        return put("'every': '1h', 'trigger': {'to': '%s', 'content': '${tick}'}" + more, reader);
    }

    private Api.Reply put(String fields, Object... values) {
        return admin.put(path, json("{'from': '" + sender + "', " + fields + "}", values));
    }

    private void passHours(int hours) {
        for (int i = 0; i < hours; i++) {
            pass(Duration.ofHours(1));
        }
    }

    private void pass(Duration time) {
        rouse.advanceClock(time);
        JOBS.step("schedules");
    }

    private List<String> skips() {
        List<String> skips = new ArrayList<>();
        admin.items("activity?order=newest&type=schedule_skipped&agent=" + sender)
                .forEach(event -> skips.add(0, text(event, "/detail/reason") + " " + text(event, "/detail/count")));
        return skips;
    }
}
