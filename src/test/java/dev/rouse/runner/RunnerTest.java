package dev.rouse.runner;

import static dev.rouse.testing.Api.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

import dev.rouse.client.RouseClient;
import dev.rouse.command.CommandSpec;
import dev.rouse.faults.Proxy;
import dev.rouse.process.Isolation;
import dev.rouse.testing.Api;
import dev.rouse.testing.Eventually;
import dev.rouse.testing.Scratch;
import dev.rouse.testing.Typed;
import dev.rouse.testing.WithSender;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

class RunnerTest extends WithSender {

    /** Counts its runs, and ends when the test says so. */
    private static final String WAITS =
            "echo run >> runs; echo begun; until [ -e go ]; do sleep 0.02; done; echo done; touch finished";

    private final Path folder = Scratch.folder();
    private final Proxy network = new Proxy(admin);
    private final List<String> log = new CopyOnWriteArrayList<>();
    private final List<Runner> runners = new ArrayList<>();
    private String url = network.url();
    private String key;

    @AfterEach
    void stop() throws IOException {
        network.heal();
        runners.forEach(runner -> runner.stop(Duration.ZERO));
        network.close();
    }

    private String laptop(String... fields) {
        String agent = admin.newAgent(json(
                "{'transport': {'type': 'pull'}%s}",
                Stream.of(fields).map(field -> ", " + field.replace('\'', '"')).collect(Collectors.joining())));
        key = admin.as(agent).key();
        return agent;
    }

    private Runner serve(String agent, String script) {
        Isolation isolation = Isolation.obstacle().isEmpty() ? new Isolation(List.of()) : null;
        Map<String, String> environment = Map.of(
                "ROUSE_URL",
                url,
                "ROUSE_KEY",
                key,
                "COPY",
                "Bearer " + key,
                "PATH",
                System.getenv("PATH"),
                "MODE",
                "fast");
        var runner = new Runner(
                RouseClient.of(environment),
                agent,
                new CommandSpec(List.of("sh", "-c", script), null, null, false, folder, isolation),
                environment,
                log::add);
        runners.add(runner);
        var unused = runner.start(1);
        return runner;
    }

    private void awaitFile(String name) {
        Eventually.await().until(() -> Files.exists(folder.resolve(name)));
    }

    private void awaitLog(String text) {
        Eventually.await().untilAsserted(() -> assertThat(log).anyMatch(line -> line.contains(text)));
    }

    private String outputOf(String id) {
        return admin.items("deliveries/" + id + "/output").stream()
                .map(item -> item.path("text").asString())
                .collect(Collectors.joining());
    }

    /** Moves the clock, and waits until an ordinary worker's silence has been noticed. */
    private void pass(Duration time) {
        String other = admin.newAgent(json("{'transport': {'type': 'pull'}}"));
        String id = admin.send(trigger(other));
        admin.post("agents/" + other + "/claim?wait=30s").expect(200);
        rouse.advanceClock(time);
        admin.awaitState(id, "failed");
    }

    @Test
    void theCommandGetsTheCallAndAKeyOfItsOwnAndNeverTheRunners() throws IOException {
        String agent = laptop();
        Files.writeString(folder.resolve("stray"), key);
        serve(agent, "cat > call; env > env; echo $(cat stray) $MODE; " + WAITS);
        String id = api.post(
                        "triggers",
                        trigger(agent, "'thread_key': 'pr:32'", "'payload': {'b': 1.10e2, 'a': -0}"),
                        "traceparent",
                        "00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01")
                .expect(202)
                .at("/deliveries/0/id")
                .asString();
        Eventually.await().until(() -> outputOf(id).equals("*** fast\nbegun\n"));

        String environment = contentOf(folder.resolve("env").toFile());
        assertThat(environment)
                .doesNotContain(key)
                .contains(
                        "ROUSE_THREAD_KEY=pr:32",
                        "ROUSE_DELIVERY_ID=" + id,
                        "TRACEPARENT=00-4bf92f35",
                        "ROUSE_URL=" + network.url());
        assertThat(folder.resolve("call"))
                .content()
                .contains("{\"b\":1.10e2,\"a\":-0}")
                .doesNotContain("rouse_attempt_", "attempt_token");
        Api command = admin.withKey(environment.replaceFirst("(?s).*ROUSE_KEY=(\\S+).*", "$1"));
        assertThat(admin.delivery(command.send(trigger(sender))).path("from").asString())
                .isEqualTo(agent);
        command.post("agents/" + agent + "/claim").expect(403);
        command.post("deliveries/" + id + "/run/end", "{}").expect(403);

        Files.createFile(folder.resolve("go"));
        assertThat(admin.awaitState(id, "delivered").path("result").asString()).isEqualTo("*** fast\nbegun\ndone\n");
        command.get("agents").expect(401);
    }

    @Test
    void aFailureIsJudgedAsOnANodeWithTheAgentsRules() {
        String agent = admin.newAgent(json("""
                {'transport': {'type': 'pull', 'fail_when': {'ref': '${result.ok}', 'equals': false}}, %s,
                 'rules': [{'match': 'sold out', 'category': 'capacity'}]}""", QUICK.replace('\'', '"')));
        key = admin.as(agent).key();
        serve(agent, """
                case $ROUSE_ATTEMPT in
                  1) echo 'Error: socket hang up' >&2; exit 1;;
                  2) echo '{"ok": false, "why": "sold out"}';;
                  3) echo '{"ok": true}';;
                esac""");

        JsonNode delivery = admin.awaitState(send(agent), "delivered");

        assertThat(delivery.path("attempts").findValuesAsString("category")).containsExactly("network", "capacity");
        assertThat(delivery.at("/attempts/0/error/exit_code").asInt()).isEqualTo(1);
        assertThat(delivery.at("/result/ok").asBoolean()).isTrue();
    }

    @Test
    void theLargestOutputGetsThrough() {
        String agent = laptop();
        serve(agent, "head -c 3000000 /dev/zero | tr '\\0' '\\1'; echo last");

        String id = sendAndAwait("delivered", agent);

        assertThat(admin.delivery(id).path("result_truncated").asBoolean()).isTrue();
        assertThat(admin.delivery(id).path("result").asString()).endsWith("last\n");
        assertThat(outputOf(id)).endsWith("last\n").hasSize(256 * 1024);
    }

    @Test
    void aTimeoutIsKeptByTheRunnerAndRetriedAsOnANode() {
        String agent = laptop("'timeout': '1s'", QUICK);
        serve(agent, "[ $ROUSE_ATTEMPT != 1 ] || { echo thinking; sleep 600; }");

        JsonNode timedOut = admin.awaitState(send(agent), "delivered").at("/attempts/0/error");

        assertThat(timedOut.path("category").asString()).isEqualTo("timeout");
        assertThat(timedOut.path("detail").asString()).contains("thinking");
    }

    @Test
    void aCancelStopsTheCommand() {
        String agent = laptop();
        serve(agent, "trap 'touch stopped; exit 0' TERM; " + WAITS);
        String id = send(agent);
        awaitFile("runs");

        api.post("deliveries/" + id + "/cancel").expect(200);

        awaitFile("stopped");
        awaitLog(id + " failed");
        assertThat(stateOf(id)).isEqualTo("canceled");
    }

    @Test
    void workThatEndsDuringAFiveMinuteCutIsDeliveredAndNotRepeated() throws IOException {
        String agent = laptop();
        serve(agent, WAITS);
        String id = send(agent);
        awaitFile("runs");

        network.refuse();
        Files.createFile(folder.resolve("go"));
        awaitFile("finished");
        awaitLog("Trying until it answers");
        pass(Duration.ofMinutes(5));
        network.heal();

        JsonNode delivery = admin.awaitState(id, "delivered");
        assertThat(delivery.path("attempts")).hasSize(1);
        assertThat(outputOf(id)).isEqualTo("begun\ndone\n");
        assertThat(folder.resolve("runs")).hasContent("run");
        assertThat(notices()).isEmpty();
    }

    @Test
    void afterALongerCutTheFailureStandsAndARetryGetsTheResultWithoutARun() throws IOException {
        String agent = laptop();
        serve(agent, WAITS);
        String id = send(agent);
        awaitFile("runs");

        network.refuse();
        Files.createFile(folder.resolve("go"));
        awaitFile("finished");
        pass(Duration.ofMinutes(11));
        assertThat(admin.awaitState(id, "failed").at("/last_error/may_have_run").asBoolean())
                .isTrue();
        network.heal();
        awaitLog("succeeded after Rouse had stopped waiting");
        assertThat(stateOf(id)).isEqualTo("failed");

        api.post("deliveries/" + id + "/retry").expect(200);

        assertThat(admin.awaitState(id, "delivered").path("result").asString()).isEqualTo("begun\ndone\n");
        assertThat(folder.resolve("runs")).hasContent("run");
        assertThat(notices()).hasSize(1);
    }

    @Test
    void aLateResultOfAMergedCallAnswersTheRetryOfEachOfItsDeliveries() throws IOException {
        String agent = laptop("'merge': {}");
        List<String> ids = Stream.of("one", "two")
                .map(text -> send(agent, "'thread_key': 'a'", "'content': '" + text + "'"))
                .toList();
        serve(agent, WAITS);
        awaitFile("runs");

        network.refuse();
        Files.createFile(folder.resolve("go"));
        awaitFile("finished");
        pass(Duration.ofMinutes(11));
        ids.forEach(id -> admin.awaitState(id, "failed"));
        network.heal();
        awaitLog("succeeded after Rouse had stopped waiting");

        for (String id : ids) {
            api.post("deliveries/" + id + "/retry").expect(200);
            assertThat(admin.awaitState(id, "delivered").path("result").asString())
                    .isEqualTo("begun\ndone\n");
        }
        assertThat(folder.resolve("runs")).hasContent("run");
    }

    @Test
    void theAgentShowsTheHeartbeatTimeoutThatARunnerIsGiven() {
        Map.of(laptop(), "10m", laptop("'heartbeat_timeout': '45s'"), "45s").forEach((agent, expected) -> {
            String id = send(agent);

            assertThat(begin(claimFor(agent, "runner=command"), id, "null")
                            .path("heartbeat_timeout")
                            .asString())
                    .isEqualTo(admin.get("agents/" + agent)
                            .json()
                            .at("/effective/runner_heartbeat_timeout")
                            .asString())
                    .isEqualTo(expected);
        });
    }

    @ParameterizedTest
    @EnumSource
    void whatIsTooLargeForAProxyIsCutAndTheRunnerGoesOn(SizeLimitingProxy.Manner manner) throws IOException {
        try (var proxy = new SizeLimitingProxy(admin.url(), 10_000, manner)) {
            url = proxy.url();
            String agent = laptop();
            serve(agent, "[ -e ran ] || seq 40000; touch ran; echo last");

            JsonNode large = admin.awaitState(send(agent), "delivered");
            String small = sendAndAwait("delivered", agent);

            assertThat(large.path("result_truncated").asBoolean()).isTrue();
            assertThat(large.path("result").asString())
                    .endsWith("40000\nlast\n")
                    .hasSizeBetween(4_000, 10_000);
            assertThat(outputOf(small)).isEqualTo("last\n");
            assertThat(log)
                    .anyMatch(line -> line.endsWith("its result is cut"))
                    .anyMatch(line -> line.endsWith("live output is dropped"));
        }
    }

    @Test
    void aCommandThatHasReportedItsSuccessKeepsItsKeyUntilItEndsOrTimesOut() {
        for (String report : List.of("end", "none", "failure")) {
            String agent = laptop("'timeout': '1m'");
            String id = send(agent);
            Api runner = claimFor(agent, "runner=command");
            Api command = admin.withKey(begin(runner, id, "null").path("key").asString());

            if (report.equals("failure")) {
                command.post("deliveries/" + id + "/fail", "{}").expect(200);
            } else {
                command.post("deliveries/" + id + "/complete", "{}").expect(200);
                command.get("agents").expect(200);
                if (report.equals("end")) {
                    runner.post("deliveries/" + id + "/run/end", "{}").expect(200);
                } else {
                    rouse.advanceClock(Duration.ofSeconds(61));
                }
            }

            command.get("agents").expect(401);
        }
    }

    @Test
    void aBudgetHoldsARunnerAndRefusesTheClaimsThatWouldSpendItUnseen() {
        String agent = laptop("'budget': {'usd': 1, 'per': '1d'}");
        String first = send(agent);
        for (String query : List.of("", "runner=command", "runner=cli")) {
            assertThat(admin.post("agents/" + agent + "/claim?" + query)
                            .expect(403)
                            .path("detail")
                            .asString())
                    .contains("budget of 1 USD", "reports its cost");
        }

        Api runner = claimFor(agent, "runner=cli_with_cost");
        begin(runner, first, "\"claude\"");
        runner.post(
                        "deliveries/" + first + "/run/end",
                        json("{'usage': {'input_tokens': 1, 'output_tokens': 1, 'cost_usd': 1.5}}"))
                .expect(200);

        assertThat(admin.delivery(send(agent)).path("held_by").asString()).isEqualTo("throttled");
        admin.post("agents/" + agent + "/claim?runner=cli_with_cost").expect(204);
    }

    @Test
    void aRunnerOfAPlainCommandStopsAtABudget() {
        String agent = laptop("'budget': {'tokens': 5, 'per': '1d'}");
        Map<String, String> environment = Map.of("ROUSE_URL", admin.url(), "ROUSE_KEY", key);

        assertThat(Typed.inThisJvm(environment, "", "run", agent, "--no-isolate", "--", "/bin/true")
                        .refusal(1))
                .contains("budget of 5 tokens", "--cli");
    }

    private Api claimFor(String agent, String query) {
        return admin.withKey(admin.post("agents/" + agent + "/claim?wait=30s&" + query)
                .expect(200)
                .path("attempt_token")
                .asString());
    }

    private static JsonNode begin(Api runner, String id, String cli) {
        return runner.post(
                        "deliveries/" + id + "/run/begin", json("{'cli': %s, 'host': 'laptop', 'directory': '/'}", cli))
                .expect(200);
    }

    @Test
    void aClaimWhoseAnswerIsLostIsGivenBackEvenUnderRerunNever() {
        String agent = laptop("'rerun': 'never'");
        network.loseReplyTo("attempt_token");
        serve(agent, "echo run >> runs");
        String id = send(agent);
        awaitLog("Trying until it answers");
        assertThat(stateOf(id)).isEqualTo("running");

        rouse.advanceClock(Duration.ofSeconds(31));

        assertThat(admin.awaitState(id, "delivered").path("attempt").asInt()).isEqualTo(1);
        assertThat(folder.resolve("runs")).hasContent("run");
    }

    @Test
    void aReportWhoseAnswerIsLostIsRepeated() {
        String agent = laptop();
        network.loseReplyTo("{\"attempt\":\"succeeded\"}");
        serve(agent, "echo run >> runs");

        String id = sendAndAwait("delivered", agent);

        awaitLog(id + " delivered");
        assertThat(log).anyMatch(line -> line.contains("Trying until it answers"));
        assertThat(folder.resolve("runs")).hasContent("run");
    }

    @Test
    void aStopReportsWhatItCutsShort() {
        String agent = laptop();
        Runner runner = serve(agent, WAITS);
        String id = send(agent);
        awaitFile("runs");

        runner.stop(Duration.ZERO);

        assertThat(admin.delivery(id).at("/last_error/category").asString()).isEqualTo("interrupted");
    }

    @Test
    void onlyARunnerOfACliHasMessagesMergedByDefault() {
        String agent = laptop();
        for (String thread : List.of("a", "a", "b", "b")) {
            send(agent, "'thread_key': '" + thread + "'", "'content': 'text'");
        }

        assertThat(admin.post("agents/" + agent + "/claim?runner=cli")
                        .expect(200)
                        .path("earlier"))
                .hasSize(1);
        assertThat(admin.post("agents/" + agent + "/claim?runner=command")
                        .expect(200)
                        .has("earlier"))
                .isFalse();
    }

    @Test
    void onlyACliSendsInItsAttemptsThreadByDefault() {
        String agent = laptop();
        List<String> threads = new ArrayList<>();
        for (String cli : List.of("\"claude\"", "null")) {
            String id = send(agent, "'thread_key': 'pr:32'");
            Api runner = admin.withKey(admin.post("agents/" + agent + "/claim?runner=cli&wait=30s")
                    .expect(200)
                    .path("attempt_token")
                    .asString());
            JsonNode setup = runner.post(
                            "deliveries/" + id + "/run/begin",
                            json("{'cli': %s, 'host': 'laptop', 'directory': '/'}", cli))
                    .expect(200);
            String sent = admin.withKey(setup.path("key").asString()).send(trigger(sender));
            threads.add(admin.delivery(sent).path("thread_key").stringValue(null));
            runner.post("deliveries/" + id + "/run/end", "{}").expect(200);
        }

        assertThat(threads).containsExactly("pr:32", null);
    }

    @Test
    void aDamagedReportIsRefusedAndEndsNothing() {
        String agent = laptop();
        String id = send(agent);
        Api runner = admin.withKey(admin.post("agents/" + agent + "/claim?runner=cli&wait=30s")
                .expect(200)
                .path("attempt_token")
                .asString());

        for (String end : List.of(
                "{'failure': {}}",
                "{'failure': {'progress': 'failed', 'failure': {'retryable': true, 'may_have_run': false}}}",
                "{'result_json': '{'}",
                "{'usage': {'input_tokens': -1}}",
                "{'usage': {'cost_usd': 1e999999}}",
                "{'turn': {}}")) {
            runner.post("deliveries/" + id + "/run/end", json(end)).expect(400);
        }
        runner.post("deliveries/" + id + "/run/progress", json("{'output': [{'text': 'x'}]}"))
                .expect(400);
        runner.post("deliveries/" + id + "/run/begin", "{}").expect(400);

        assertThat(stateOf(id)).isEqualTo("running");
    }
}
