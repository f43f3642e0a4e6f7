package dev.rouse.delivery.api;

import static dev.rouse.testing.Api.json;
import static dev.rouse.testing.Recipient.reply;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.testing.Eventually;
import dev.rouse.testing.Recipient;
import dev.rouse.testing.WithSender;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** A bulk action that is confined to what its dry run counted. */
class BulkAsOfTest extends WithSender {

    private static final String SLOW_RETRY = "'retry': {'backoff': ['1h']}, 'outage_after': 0";

    @ParameterizedTest
    @CsvSource({"queued, cancel", "running, cancel", "retrying, cancel", "failed, retry"})
    void whatReachesTheStateLaterIsLeftAlone(String state, String action) {
        String agent = agent(
                state.equals("running") ? Recipient.hang() : reply(state.equals("failed") ? 400 : 503, "no"),
                SLOW_RETRY,
                "'pause_after': 0");
        String delay = state.equals("queued") ? "'delay': '1h'" : "'delay': null";
        String latecomer = sendAndAwait(state, agent, delay);
        String counted = sendAndAwait(state, agent, delay);
        if (!state.equals("failed")) {
            api.post("deliveries/" + latecomer + "/cancel").expect(200);
        }
        // Ids go by the node's reading of the database's clock, which may be a little ahead.
        rouse.advanceClock(Duration.ofSeconds(1));
        JsonNode dryRun = bulk(action, state, "'dry_run': true");
        if (state.equals("queued")) {
            admin.post("agents/" + agent + "/pause").expect(200);
        }
        api.post("deliveries/" + latecomer + "/retry").expect(200);
        api.awaitState(latecomer, state);

        JsonNode done = bulk(action, state, "'as_of': " + dryRun.path("as_of"));

        assertThat(done.path("count").asInt()).isOne();
        assertThat(stateOf(latecomer)).isEqualTo(state);
        assertThat(admin.items("activity?order=newest&type=trigger_"
                                + (action.equals("retry") ? "reopened" : "canceled") + "&agent=" + sender)
                        .get(0)
                        .path("delivery_id")
                        .asString())
                .isEqualTo(counted);
        admin.post("agents/" + agent + "/resume").expect(200);
    }

    @Test
    void aPendingRetryThatHasFailedOnceMoreStillCounts() {
        String agent = agent(reply(503, "overloaded"), SLOW_RETRY);
        String id = sendAndAwait("retrying", agent);
        JsonNode dryRun = bulk("cancel", "retrying", "'dry_run': true");
        api.post("deliveries/" + id + "/retry").expect(200);
        Eventually.await().until(() -> api.delivery(id).at("/attempts/1/error").isObject());

        bulk("cancel", "retrying", "'as_of': " + dryRun.path("as_of"));

        assertThat(dryRun.path("agents").path(agent).asInt()).isOne();
        assertThat(stateOf(id)).isEqualTo("canceled");
    }

    @Test
    void atMostLimitsItToTheOldest() {
        String agent = agent(Recipient.ok());
        List<String> ids =
                Stream.generate(() -> send(agent, "'delay': '1h'")).limit(3).toList();

        assertThat(bulk("cancel", "queued", "'at_most': 2").path("count").asInt())
                .isEqualTo(2);
        assertThat(ids).extracting(this::stateOf).containsExactly("canceled", "canceled", "queued");
    }

    private JsonNode bulk(String action, String state, String field) {
        return admin.post(
                        "admin/deliveries/" + action,
                        json("{'filter': {'state': '%s', 'from': '%s'}, " + field + "}", state, sender))
                .expect(200);
    }

    @Test
    void aPendingRetryThatTookOnTheCategoryLaterIsLeftAlone() {
        String changing = agent(
                Recipient.inTurn(reply(503, "overloaded"), (call, exchange) -> exchange.close()),
                SLOW_RETRY,
                "'rerun': 'always'");
        String latecomer = sendAndAwait("retrying", changing);
        String counted =
                sendAndAwait("retrying", agent((call, exchange) -> exchange.close(), SLOW_RETRY, "'rerun': 'always'"));
        String filter = "'filter': {'state': 'retrying', 'from': '%s', 'category': %s}"
                .formatted(sender, api.delivery(counted).at("/last_error/category"));
        JsonNode dryRun = admin.post("admin/deliveries/cancel", json("{" + filter + ", 'dry_run': true}"))
                .expect(200);
        api.post("deliveries/" + latecomer + "/retry").expect(200);
        Eventually.await()
                .until(() -> api.delivery(latecomer)
                        .at("/last_error/category")
                        .equals(api.delivery(counted).at("/last_error/category")));

        admin.post("admin/deliveries/cancel", json("{" + filter + ", 'as_of': " + dryRun.path("as_of") + "}"))
                .expect(200);

        assertThat(dryRun.path("count").asInt()).isOne();
        assertThat(List.of(counted, latecomer)).extracting(this::stateOf).containsExactly("canceled", "retrying");
    }
}
