package dev.rouse;

import static dev.rouse.testing.Api.json;
import static dev.rouse.testing.Recipient.inTurn;
import static dev.rouse.testing.Recipient.ok;
import static dev.rouse.testing.Recipient.reply;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.testing.Api;
import dev.rouse.testing.Eventually;
import dev.rouse.testing.Recipient;
import dev.rouse.testing.TestRouse;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class MainJobTest {

    private final TestRouse rouse = TestRouse.shared();
    private final Api admin = rouse.admin();

    @Test
    void eachRecipientIsRetriedOnItsOwnAndTheSenderHearsOnlyOfTheOneGivenUp() {
        var dropped = reply(502, "stream disconnected before completion");
        try (var healthy = new Recipient(ok());
                var flaky = new Recipient(inTurn(dropped, dropped, ok()));
                var broken = new Recipient(dropped)) {
            String sender = admin.newAgent("{}");
            Api wren = admin.as(sender);
            String brokenName = admin.newAgent(broken.agent());
            JsonNode trigger = wren.post(
                            "triggers",
                            json(
                                    "{'to': ['%s', '%s', '%s'], 'content': 'Review'}",
                                    admin.newAgent(healthy.agent()), admin.newAgent(flaky.agent()), brokenName))
                    .expect(202);
            List<String> ids = trigger.path("deliveries").findValuesAsString("id");

            wren.awaitState(ids.get(0), "delivered");
            awaitRetries(sender, 1);
            rouse.advanceClock(Duration.ofSeconds(133));
            awaitRetries(sender, 2);
            assertThat(wren.items("agents/" + sender + "/inbox")).isEmpty();
            rouse.advanceClock(Duration.ofSeconds(661));

            wren.awaitState(ids.get(1), "delivered");
            wren.awaitState(ids.get(2), "failed");
            assertThat(healthy.calls()).hasSize(1);
            assertThat(flaky.calls()).hasSize(3);
            assertThat(broken.calls()).hasSize(3);
            assertThat(wren.items("agents/" + sender + "/inbox"))
                    .extracting(notice -> notice.path("content").asString())
                    .containsExactly("Trigger to " + brokenName
                            + " failed after 3 attempts: stream disconnected before completion");
        }
    }

    private void awaitRetries(String sender, int attempt) {
        Eventually.await()
                .untilAsserted(() -> assertThat(admin.items("admin/retries?from=" + sender))
                        .extracting(retry -> retry.path("attempt").asInt())
                        .containsExactly(attempt, attempt));
    }
}
