package dev.rouse.realclis;

import static dev.rouse.codingcli.Cli.CLAUDE;
import static dev.rouse.codingcli.Cli.CODEX;
import static dev.rouse.realclis.Workstation.sessionOf;
import static dev.rouse.testing.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.codingcli.Cli;
import dev.rouse.testing.Api;
import dev.rouse.testing.Eventually;
import dev.rouse.testing.Scratch;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** The real Claude Code and Codex at work together. */
class TeamIT {

    private static Workstation station;
    private static ModelServer model;
    private static Api admin;

    private final String thread = Scratch.name("thread");

    @BeforeAll
    static void start() throws IOException {
        station = new Workstation(Files.readString(Path.of("examples/rouse.yaml")) + """
                    # The tests' own.
                    author: {transport: {type: command, cli: claude, directory: ~/src/project}}
                    reviewer: {transport: {type: command, cli: codex, directory: ~/src/project}}
                    limited: {transport: {type: command, cli: claude, directory: ~/src/project}}
                    stopped: {transport: {type: command, cli: claude, directory: ~/src/project}}
                    thrifty:
                      transport: {type: command, cli: claude, directory: ~/src/project}
                      budget: {tokens: 200, per: 1h}
                """);
        model = station.model;
        admin = station.admin();
    }

    @AfterEach
    void cancel() {
        station.cancelOpenWork();
    }

    @AfterAll
    static void stop() throws IOException {
        station.close();
    }

    @Test
    void claudeAsksCodexForAReviewAndIsWokenByTheAnswerInTheSameSession() {
        model.will(
                CLAUDE,
                Step.rouse(
                        CLAUDE, "send_to_inbox", json("{'to': 'reviewer', 'content': 'Review my fix', 'reply': true}")),
                new Step.Say("Asked for a review"),
                new Step.Say("Renamed it"));
        model.will(CODEX, new Step.Say("Rename the variable"));

        JsonNode asked = station.ask("author", thread, "Fix the bug");
        List<JsonNode> messages = Workstation.await()
                .until(() -> admin.items("threads/messages?thread_key=" + thread), items -> items.size() == 3);
        JsonNode woken =
                station.awaitDelivered(messages.get(2).at("/deliveries/0/id").asString());

        assertThat(sessionOf(woken)).isEqualTo(sessionOf(asked));
        assertThat(model.lastRequest(CODEX))
                .contains("Message from author", "Review my fix")
                .doesNotContain("Fix the bug");
        assertThat(model.lastRequest(CLAUDE))
                .containsSubsequence("Fix the bug", "Asked for a review", "Reply to your message from reviewer")
                .containsOnlyOnce("Rename the variable")
                .doesNotContain("Earlier, from");
        assertThat(admin.items("threads/messages?thread_key=" + thread))
                .map(message -> Stream.of("/from", "/content", "/deliveries/0/result")
                        .map(field -> message.at(field).asString())
                        .collect(Collectors.joining(" | ")))
                .containsExactly(
                        "admin | Fix the bug | Asked for a review",
                        "author | Review my fix | Rename the variable",
                        "reviewer | Rename the variable | Renamed it");
        assertThat(station.outputOf(asked))
                .contains("> mcp__rouse__send_to_inbox", "Asked for a review")
                .doesNotContain("stream_event");
    }

    @ParameterizedTest
    @CsvSource({"author, CLAUDE", "reviewer, CODEX"})
    void aRetryResumesTheSessionThatWasCutInMidTurn(String agent, Cli cli) {
        int before = model.answers(cli);
        model.will(
                cli,
                Step.rouse(cli, "send_to_inbox", json("{'to': 'admin', 'content': 'Half way'}")),
                new Step.Until("An earlier attempt", new Step.Cut()));

        JsonNode delivered = station.ask(agent, null, "Do it");

        assertThat(delivered.path("attempts")).hasSize(2);
        assertThat(delivered.at("/attempts/0/session_id").asString()).isEqualTo(sessionOf(delivered));
        assertThat(model.lastRequest(cli)).containsSubsequence("Do it", "Half way", "An earlier attempt");
        Workstation.assertUsage(model.answers(cli) - before, delivered);
    }

    @Test
    void workThatMeetsAUsageLimitRunsAtTheReset() {
        Instant reset = station.now().plus(Duration.ofHours(3));
        model.will(CLAUDE, Step.limitUntil(reset));
        String id = station.send("limited", thread, "Tonight");

        JsonNode held = admin.awaitState(id, "retrying");
        assertThat(held.at("/last_error/category").asString()).isEqualTo("quota");
        assertThat(Instant.parse(held.path("next_attempt_at").asString()))
                .isBetween(reset.minusSeconds(2), reset.plusSeconds(1_800));
        station.advanceClock(Duration.ofHours(4));

        assertThat(sessionOf(station.awaitDelivered(id)))
                .isEqualTo(held.at("/attempts/0/session_id").asString());
    }

    @Test
    void aUsageLimitMovesAThreadToTheFallbackAndTheResetMovesItBack() {
        model.will(
                CLAUDE,
                new Step.Say("Claude did one"),
                Step.limitUntil(station.now().plus(Duration.ofHours(3))));
        model.will(CODEX, new Step.Say("Codex did two"), new Step.Say("Codex did three"));
        JsonNode first = station.ask("lumen", thread, "Task one");

        String second = station.send("lumen", thread, "Task two");
        model.awaitLastStep(CLAUDE);
        JsonNode third = station.ask("lumen", thread, "Task three");

        assertThat(admin.delivery(second).path("result").asString()).isEqualTo("Codex did two");
        assertThat(third.at("/attempts/0/via").asString()).isEqualTo("fallback");
        assertThat(model.lastRequest(CODEX))
                .containsSubsequence("Task one", "Claude did one", "Task two", "Codex did two", "Task three")
                .containsOnlyOnce("Task one");

        station.advanceClock(Duration.ofHours(4));
        Eventually.await().until(() -> !admin.get("agents/lumen").body().contains("throttled"));
        JsonNode fourth = station.ask("lumen", thread, "Task four");

        assertThat(sessionOf(fourth)).isEqualTo(sessionOf(first));
        assertThat(model.lastRequest(CLAUDE))
                .containsSubsequence("Claude did one", "Codex did two", "Task three", "Codex did three", "Task four")
                .containsOnlyOnce("Task one");
    }

    @Test
    void aRunThatIsStoppedCountsItsTokensAndTheNextOneItsCost() {
        int before = model.answers(CLAUDE);
        JsonNode first = station.ask("stopped", thread, "One");
        model.will(CLAUDE, Step.rouse(CLAUDE, "list_agents", "{}"), new Step.Hang());
        String id = station.send("stopped", thread, "Two");
        model.awaitLastStep(CLAUDE);

        admin.post("deliveries/" + id + "/cancel").expect(200);
        JsonNode third = station.ask("stopped", thread, "Three");

        Workstation.assertUsage(1, admin.delivery(id));
        Workstation.assertUsage(model.answers(CLAUDE) - before, first, admin.delivery(id), third);
        assertThat(admin.get("agents/stopped/usage").json().path("cost_usd").decimalValue())
                .isEqualByComparingTo(
                        first.at("/attempts/0/usage/cost_usd").decimalValue().multiply(BigDecimal.valueOf(3)));
    }

    @Test
    void aSpentBudgetHoldsTheAgentUntilItHasRoomAgain() {
        station.ask("thrifty", thread, "One");
        station.ask("thrifty", thread, "Two");

        String held = station.send("thrifty", thread, "Three");

        assertThat(admin.delivery(held).path("held_by").asString()).isEqualTo("throttled");
        station.advanceClock(Duration.ofHours(2));
        station.awaitDelivered(held);
    }

    @ParameterizedTest
    @ValueSource(strings = {"claude", "codex", "gemini", "opencode", "lumen", "triage"})
    void eachAgentOfTheExampleAnswers(String agent) {
        assertThat(station.ask(agent, null, "Hello").path("result").asString()).isEqualTo("Done");
    }

    @Test
    void theAnswerToAQuestionReachesItsSessionWithoutAThreadToo() {
        model.will(
                CLAUDE,
                Step.rouse(CLAUDE, "send_to_inbox", json("{'to': 'reviewer', 'content': 'Sure?', 'reply': true}")));
        model.will(CODEX, new Step.Say("Quite sure"));

        JsonNode asked = station.ask("author", null, "Find out");
        String path = "threads/messages?thread_key=delivery:" + asked.path("id").asString();
        JsonNode reply = Workstation.await()
                .until(() -> admin.items(path), items -> items.size() == 2)
                .get(1);

        assertThat(sessionOf(station.awaitDelivered(reply.at("/deliveries/0/id").asString())))
                .isEqualTo(sessionOf(asked));
        assertThat(model.lastRequest(CLAUDE))
                .containsSubsequence("Find out", "Quite sure")
                .doesNotContain("Earlier, from");
    }
}
