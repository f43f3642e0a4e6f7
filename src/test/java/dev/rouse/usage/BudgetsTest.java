package dev.rouse.usage;

import static dev.rouse.testing.Api.json;
import static dev.rouse.testing.Checked.assertProblem;
import static dev.rouse.testing.Checked.text;
import static dev.rouse.testing.Checked.time;
import static dev.rouse.testing.Eventually.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.rouse.testing.Recipient;
import dev.rouse.testing.Scratch;
import dev.rouse.testing.TestDatabase;
import dev.rouse.testing.TestRouse;
import dev.rouse.testing.WithSender;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** The CLI is a script that prints Claude Code's events, with as many input tokens as its message says and 10 of output. */
class BudgetsTest extends WithSender {

    private static final String CLI = """
            #!/bin/sh
            prompt=$(cat)
            tokens=$(echo "$prompt" | sed -n 's/.*Spend \\([0-9]*\\).*/\\1/p' | head -1)
            case "$ROUSE_ATTEMPT $prompt" in
              1*overloaded*) end='"is_error":true,"api_error_status":529,"result":"Overloaded"';;
              *) end='"is_error":false,"result":"Done"';;
            esac
            case "$* $prompt" in *--limited*limit*) end='"is_error":true,"api_error_status":429,"result":"Rate limit reached. Try again in 3h."';; esac
            echo '{"type":"system","subtype":"init","session_id":"'$ROUSE_DELIVERY_ID-$ROUSE_ATTEMPT'"}'
            echo '{"type":"result","subtype":"success",'"$end"',"total_cost_usd":0.25,'\\
            '"usage":{"input_tokens":'$tokens',"output_tokens":10},'\\
            '"modelUsage":{"model":{"inputTokens":'$tokens',"outputTokens":10,"costUSD":0.25}}}'
            """;

    private static final Path FOLDER = Scratch.folder();
    private static TestRouse own;

    BudgetsTest() {
        super(own);
    }

    @BeforeAll
    static void start() throws IOException {
        assertThat(Files.writeString(FOLDER.resolve("cli"), CLI).toFile().setExecutable(true))
                .isTrue();
        own = TestRouse.start(TestDatabase.create(), yaml("""
                counted: {transport: {CLI}, retry: {backoff: [10ms]}}
                tokens: {transport: {CLI}, budget: {tokens: 1000, per: 24h}}
                dollars: {transport: {CLI}, budget: {usd: 0.5, per: 60d}, ttl: 365d}
                both: {transport: {CLI, args: [--limited]}, fallback: {CLI}, budget: {tokens: 1000, per: 24h}}
                """));
    }

    @AfterAll
    static void stop() {
        own.close();
    }

    @Test
    void eachAttemptShowsItsOwnUsageAndTheAgentItsSum() {
        String retried = sendAndAwait("delivered", "counted", "'content': 'Spend 100, overloaded'");
        own.advanceClock(Duration.ofMinutes(1));
        Instant between = own.now().minusSeconds(30);
        sendAndAwait("delivered", "counted", "'content': 'Spend 7'");

        assertThat(api.delivery(retried).path("attempts").values())
                .hasSize(2)
                .allSatisfy(
                        attempt -> assertThat(figures(attempt.path("usage"))).isEqualTo("100 10 0.25"));
        assertThat(figures(admin.as("counted").get("agents/counted/usage").expect(200)))
                .isEqualTo("207 30 0.75");
        assertThat(figures(admin.get("agents/counted/usage?since=" + between).expect(200)))
                .isEqualTo("7 10 0.25");
        assertThat(api.get("agents/" + sender + "/usage").expect(200).toString())
                .isEqualTo(json("{'attempts':0,'input_tokens':0,'output_tokens':0,'cost_usd':null}"));
        assertProblem(api.get("agents/counted/usage"), 404, "not_found");
    }

    @Test
    void aSpentBudgetHoldsTheNextAttemptWithOneAlertUntilTheWindowAllowsIt() {
        String first = sendAndAwait("delivered", "tokens", "'content': 'Spend 590'");
        own.advanceClock(Duration.ofHours(1));
        List<String> ids = Stream.of(390, 1)
                .map(tokens -> send("tokens", "'content': 'Spend " + tokens + "'"))
                .toList();
        api.awaitState(ids.get(0), "delivered");

        JsonNode status = admin.post("agents/tokens/resume").expect(200).path("status");
        assertThat(text(status, "/state") + ": " + text(status, "/reason"))
                .isEqualTo("throttled: Its budget of 1000 tokens per 24h is spent");
        assertThat(time(status, "/until").minus(Duration.ofDays(1)))
                .isCloseTo(time(api.delivery(first), "/ended_at"), within(10, ChronoUnit.SECONDS));
        assertThat(text(api.delivery(ids.get(1)), "/held_by")).isEqualTo("throttled");

        own.advanceClock(Duration.ofHours(22));
        sendAndAwait("delivered", agent(Recipient.ok()));
        own.advanceClock(Duration.ofHours(1));

        JsonNode waited = api.awaitState(ids.get(1), "delivered");
        assertThat(time(waited, "/attempts/0/started_at")).isAfter(time(status, "/until"));
        assertThat(alertsAbout("tokens"))
                .singleElement()
                .satisfies(alert ->
                        assertThat(alert.at("/payload/budget/tokens").asInt()).isEqualTo(1000));
        assertThat(text(admin.get("agents/tokens").expect(200), "/status/state"))
                .isEqualTo("active");
    }

    @Test
    void theFallbackSpendsTheSameBudgetAndIsStoppedByIt() {
        String moved = sendAndAwait("delivered", "both", "'content': 'Spend 490, limit'");
        String next = send("both", "'content': 'Spend 1'");

        assertThat(text(api.delivery(moved), "/attempts/1/via")).isEqualTo("fallback");
        assertThat(text(api.delivery(next), "/held_by")).isEqualTo("throttled");
        assertThat(alertsAbout("both")).hasSize(1);
    }

    @Test
    void retentionKeepsWhatABudgetStillCounts() {
        String old = sendAndAwait("delivered", "dollars", "'content': 'Spend 1'");
        own.advanceClock(Duration.ofDays(40));
        await().until(() -> admin.get("deliveries/" + old).status() == 404);

        sendAndAwait("delivered", "dollars", "'content': 'Spend 2'");
        assertThat(text(admin.get("agents/dollars").expect(200), "/status/state"))
                .isEqualTo("throttled");

        own.advanceClock(Duration.ofDays(21));
        await().until(() ->
                figures(admin.get("agents/dollars/usage").expect(200)).equals("2 10 0.25"));
    }

    @Test
    void aChangedBudgetAppliesToWhatWasSpentBefore() {
        TestDatabase database = TestDatabase.create();
        String waiting;
        try (TestRouse before = TestRouse.start(database, yaml("""
                raised: {transport: {CLI}, budget: {tokens: 100, per: 24h}}
                lowered: {transport: {CLI}}
                """))) {
            for (String agent : List.of("raised", "lowered")) {
                before.admin().awaitState(before.admin().send(trigger(agent, "'content': 'Spend 500'")), "delivered");
            }
            waiting = before.admin().send(trigger("raised", "'content': 'Spend 1'"));
            assertThat(text(before.admin().delivery(waiting), "/held_by")).isEqualTo("throttled");
        }

        try (TestRouse after = TestRouse.start(database, yaml("""
                raised: {transport: {CLI}, budget: {tokens: 1000, per: 24h}}
                lowered: {transport: {CLI}, budget: {usd: 0.25, per: 1h}}
                """))) {
            after.admin().awaitState(waiting, "delivered");
            assertThat(text(after.admin().get("agents/lowered").expect(200), "/status/reason"))
                    .contains("0.25 USD per 1h");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'usd': 5, 'per': '1d'}              | 'cli': 'codex'      | 'cli': 'claude' | budget.usd: cannot be enforced, since codex reports no cost
            {'usd': 5, 'per': '1d'}              | 'cli': 'claude'     | 'cli': 'gemini' | since gemini reports no cost
            {'tokens': 5, 'per': '1d'}           | 'argv': ['claude']  | 'cli': 'claude' | transport is not one
            {'tokens': 5, 'per': '1d'}           | 'cli': 'codex'      | 'argv': ['x']   | fallback is not one
            {'per': '1d'}                        | 'cli': 'claude'     | 'cli': 'claude' | budget: needs exactly one of usd and tokens
            {'usd': 1, 'tokens': 1, 'per': '1d'} | 'cli': 'claude'     | 'cli': 'claude' | budget: needs exactly one of usd and tokens
            {'tokens': 0, 'per': '1d'}           | 'cli': 'claude'     | 'cli': 'claude' | budget.tokens: must be more than zero
            {'usd': -1, 'per': '1d'}             | 'cli': 'claude'     | 'cli': 'claude' | budget.usd: must be from
            {'tokens': 5}                        | 'cli': 'claude'     | 'cli': 'claude' | budget.per: is required
            """)
    void aBudgetThatCannotBeEnforcedIsRefused(String budget, String transport, String fallback, String reason) {
        String spec = "{'budget': %s, 'transport': {'type': 'command', %s}, 'fallback': {'type': 'command', %s}}"
                .formatted(budget, transport, fallback);

        assertProblem(admin.put("agents/refused", json(spec)), 400, "invalid_request", reason);
    }

    private static String yaml(String agents) {
        return "rouse:\n  agents:\n"
                + agents.replace(
                                "CLI", "type: command, cli: claude, program: %s/cli, directory: %1$s".formatted(FOLDER))
                        .indent(4);
    }

    private List<JsonNode> alertsAbout(String agent) {
        return admin.items("agents/admin/inbox?type=budget_spent").stream()
                .filter(alert -> text(alert, "/payload/agent").equals(agent))
                .toList();
    }

    private static String figures(JsonNode usage) {
        return "%s %s %s".formatted(usage.path("input_tokens"), usage.path("output_tokens"), usage.path("cost_usd"));
    }
}
