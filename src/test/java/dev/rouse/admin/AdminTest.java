package dev.rouse.admin;

import static dev.rouse.testing.Api.json;
import static dev.rouse.testing.Checked.assertProblem;
import static dev.rouse.testing.Checked.text;
import static dev.rouse.testing.Checked.texts;
import static dev.rouse.testing.Eventually.await;
import static dev.rouse.testing.Recipient.inTurn;
import static dev.rouse.testing.Recipient.ok;
import static dev.rouse.testing.Recipient.reply;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.testing.WithSender;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class AdminTest extends WithSender {

    @Test
    void pendingRetriesAreListedSoonestFirst() {
        String late = sendAndAwait("retrying", agent(reply(503, ""), "'retry': {'backoff': ['5h']}"));
        String name = agent(reply(504, ""), "'retry': {'backoff': ['1h']}");
        String soon = sendAndAwait("retrying", name);
        String path = "admin/retries?limit=1&from=" + sender;

        assertThat(texts(allPages(admin, path), "/id")).containsExactly(soon, late);
        assertThat(texts(allPages(admin, path + "&to=" + name), "/id")).containsExactly(soon);
        assertThat(texts(allPages(admin, path + "&category=capacity"), "/id")).containsExactly(late);
    }

    @Test
    void theSummaryCountsOpenDeliveriesFailuresAndNodes() {
        String name = agent(reply(503, ""));
        sendAndAwait("retrying", name);
        send(name, "'delay': '300d'");
        admin.post("agents/" + name + "/pause").expect(200);

        await().untilAsserted(() -> {
            JsonNode summary = admin.get("admin/summary").expect(200);
            assertThat(summary.path("agents").values())
                    .filteredOn(agent -> text(agent, "/name").equals(name))
                    .extracting(agent ->
                            List.of(text(agent, "/queued"), text(agent, "/retrying"), agent.hasNonNull("oldest_wait")))
                    .containsExactly(List.of("1", "1", true));
            assertThat(summary.at("/recent_failures/capacity").asInt(0)).isPositive();
            assertThat(summary.path("nodes")).hasSize(1);
            assertThat(texts(summary.path("held").values(), "/name"))
                    .contains(name)
                    .doesNotContain(sender);
        });
        admin.post("agents/" + name + "/resume").expect(200);
    }

    @Test
    void aBulkFilterMustNameAStateThatTheActionAppliesTo() {
        assertProblem(
                admin.post("admin/deliveries/cancel", json("{'filter': {}}")), 400, "invalid_request", "filter.state");
        assertProblem(
                admin.post("admin/deliveries/retry", json("{'filter': {'state': 'delivered'}}")),
                400,
                "invalid_request",
                "filter.state");
    }

    @Test
    void bulkCancelTakesEveryMatchAndADryRunOnlyCounts() {
        String name = agent(ok());
        api.post("triggers/batch", "{\"triggers\": " + Collections.nCopies(600, trigger(name, "'delay': '300d'")) + "}")
                .expect(202);

        assertThat(bulk("cancel", "queued", "'dry_run': true")).isEqualTo(600);
        assertThat(bulk("cancel", "queued", "'dry_run': false")).isEqualTo(600);
        assertThat(api.items("deliveries?state=queued")).isEmpty();
    }

    @Test
    void bulkRetrySkipsWhatWasReadAndWithoutForceWhatMayHaveRun() {
        String refusing = agent(inTurn(reply(401, ""), reply(401, ""), ok()));
        String plain = sendAndAwait("failed", refusing);
        String read = sendAndAwait("failed", refusing);
        admin.post("agents/" + refusing + "/inbox/read", json("{'ids': ['%s']}", read))
                .expect(200);
        String risky =
                sendAndAwait("failed", agent(inTurn((call, exchange) -> exchange.close(), ok()), "'rerun': 'never'"));

        assertThat(bulk("retry", "failed", "'dry_run': true")).isEqualTo(1);
        assertThat(bulk("retry", "failed", "'dry_run': true, 'force': true")).isEqualTo(2);
        assertThat(bulk("retry", "failed", "'force': false")).isEqualTo(1);
        api.awaitState(plain, "delivered");
        assertThat(bulk("retry", "failed", "'force': true")).isEqualTo(1);
        api.awaitState(risky, "delivered");
        assertThat(stateOf(read)).isEqualTo("failed");
    }

    @Test
    void bulkRetryRunsPendingRetriesNow() {
        String id = sendAndAwait("retrying", agent(inTurn(reply(503, ""), ok())));

        assertThat(bulk("retry", "retrying", "'force': false")).isEqualTo(1);

        api.awaitState(id, "delivered");
    }

    @Test
    void classifyAnswersForAnAgentByItsRerunAndRules() {
        String name = agent(ok(), "'rules': [{'match': 'workspace is locked', 'category': 'capacity'}]");

        assertThat(classify("{'text': 'the moon is wrong'}")).containsExactly("unknown", "false", "null");
        assertThat(classify("{'text': 'the moon is wrong', 'agent': '" + name + "'}"))
                .containsExactly("unknown", "true", "null");
        assertThat(classify("{'text': 'workspace is locked', 'agent': '" + name + "'}"))
                .containsExactly("capacity", "true", "null");
        assertThat(classify("{'http_status': 429, 'text': 'try again in 20s'}"))
                .containsExactly("rate_limit", "true", "20");
    }

    private List<String> classify(String sample) {
        JsonNode answer = admin.post("classify", json(sample)).expect(200);
        return List.of(
                text(answer, "/category"),
                text(answer, "/retryable"),
                answer.path("retry_after").toString());
    }

    private int bulk(String action, String state, String option) {
        return admin.post(
                        "admin/deliveries/" + action,
                        json("{'filter': {'state': '%s', 'from': '%s'}, " + option + "}", state, sender))
                .expect(200)
                .path("count")
                .asInt();
    }
}
