package dev.rouse.delivery.queue;

import static dev.rouse.testing.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.agent.Agents;
import dev.rouse.concurrent.MonotonicClock;
import dev.rouse.testing.WithSender;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.simple.JdbcClient;

class QueueBookmarksTest extends WithSender {
    private static final int RETRIES = 600;

    private final String agent = admin.newAgent(json("{'transport': {'type': 'pull'}}"));
    private final int agentId = rouse.bean(Agents.class).require(agent).id();
    private final JdbcClient jdbc = rouse.bean(JdbcClient.class);
    private final Instant now = rouse.now();
    private Duration readTakes = Duration.ZERO;
    private final QueueBookmarks bookmarks = new QueueBookmarks(rouse.bean(DueDeliveries.class), new MonotonicClock() {
        private long nanos;

        @Override
        public long nanos() {
            nanos += readTakes.toNanos();
            return nanos;
        }
    });

    @BeforeEach
    void queueRetries() {
        api.post("triggers/batch", "{\"triggers\": " + Collections.nCopies(RETRIES, trigger(agent)) + "}")
                .expect(202);
        jdbc.sql(
                        "update open_delivery set state = 'retrying', last_error = '{}', due_at = rouse_now() - interval '1 min' where recipient_id = ?")
                .param(agentId)
                .update();
    }

    @AfterEach
    void removeThem() {
        jdbc.sql("delete from open_delivery where recipient_id = ?")
                .param(agentId)
                .update();
    }

    @Test
    void whileReadsAreQuickEachBeginsAtTheVeryFront() {
        read(now);
        moveOneToTheFront();

        assertThat(read(now)).isEqualTo(RETRIES);
        assertThat(bookmarks.nextFullRead(agentId)).isEqualTo(Instant.MAX);
    }

    @Test
    void afterASlowReadARetryPutInFrontWaitsForTheNextFullOne() {
        readTakes = Duration.ofMillis(10);
        read(now);
        moveOneToTheFront();
        send(agent);
        jdbc.sql("update open_delivery set due_at = 'epoch' where recipient_id = ? and state = 'queued'")
                .param(agentId)
                .update();

        assertThat(read(now)).as("the other retries, and the queued one").isEqualTo(RETRIES);
        Instant fullRead = bookmarks.nextFullRead(agentId);
        assertThat(fullRead).isEqualTo(now.plusMillis(300));
        assertThat(read(fullRead)).isEqualTo(RETRIES + 1);
        assertThat(bookmarks.nextFullRead(agentId)).isEqualTo(Instant.MAX);
    }

    @Test
    void oneVeryLongReadHidesNothingForLong() {
        readTakes = Duration.ofSeconds(4);
        read(now);
        read(now);

        assertThat(bookmarks.nextFullRead(agentId)).isEqualTo(now.plusSeconds(2));
    }

    private int read(Instant at) {
        return bookmarks.read(Map.of(agentId, 2 * RETRIES), at).get(agentId).size();
    }

    private void moveOneToTheFront() {
        jdbc.sql("""
                update open_delivery set due_at = due_at - interval '1 min'
                where id = (select id from open_delivery where recipient_id = ? limit 1)
                """).param(agentId).update();
    }
}
