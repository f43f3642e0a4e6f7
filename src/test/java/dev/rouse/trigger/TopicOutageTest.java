package dev.rouse.trigger;

import static dev.rouse.testing.Api.json;
import static dev.rouse.testing.Checked.text;
import static dev.rouse.testing.Recipient.ok;
import static dev.rouse.testing.Recipient.reply;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.testing.Eventually;
import dev.rouse.testing.Recipient;
import dev.rouse.testing.Scratch;
import dev.rouse.testing.WithSender;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A subscriber with default settings, whose events all have one thread. */
class TopicOutageTest extends WithSender {

    /** Longer than any default backoff, and than the time between two probes. */
    private static final Duration STEP = Duration.ofMinutes(12);

    @ParameterizedTest
    @CsvSource({"refuses connections, 1", "answers 503, 3"})
    void oneThatWasDownForTwoDaysGetsEverythingInOrder(String trouble, int eventsAtFirst) {
        String topic = Scratch.name("invoice");
        String subscribes = "'subscribes': ['" + topic + "']";
        Recipient healthy = recipient(ok());
        Recipient down = recipient(reply(503, "Service Unavailable"));
        Recipient back = recipient(ok());
        admin.newAgent(healthy.agent(subscribes));
        String subscriber = admin.newAgent(down.agent(subscribes));
        if (trouble.equals("refuses connections")) {
            down.close();
        }

        List<String> published = new ArrayList<>();
        IntStream.range(0, eventsAtFirst).forEach(i -> published.add(publish(topic)));
        Eventually.await().until(() -> failures(subscriber) > 0);
        IntStream.range(0, 4).forEach(i -> letOneMoreFail(subscriber, STEP));
        for (int hours = 0; hours < 48; hours += 12) {
            published.add(publish(topic));
            healthy.awaitCalls(published.size());
            letOneMoreFail(subscriber, Duration.ofHours(12));
        }
        // A patch ends no hold, so Rouse must find out by itself.
        admin.call("PATCH", "agents/" + subscriber, json("{'transport': {'url': '%s'}}", back.url()))
                .expect(200);
        rouse.advanceClock(STEP);

        assertThat(notices()).isEmpty();
        assertThat(back.awaitCalls(published.size()))
                .map(call -> text(call.json(), "/trigger_id"))
                .containsExactlyElementsOf(published);
    }

    private String publish(String topic) {
        return text(
                api.post("triggers", json("{'topic': '%s', 'thread_key': 'account'}", topic))
                        .expect(202),
                "/id");
    }

    private void letOneMoreFail(String agent, Duration after) {
        int before = failures(agent);
        rouse.advanceClock(after);
        Eventually.await().until(() -> failures(agent) > before);
        assertThat(notices()).isEmpty();
    }

    private int failures(String agent) {
        return (int) admin.items("activity?order=newest&limit=500&agent=" + agent).stream()
                .filter(event -> event.path("error").isObject())
                .count();
    }
}
