package dev.rouse.dispatch;

import static dev.rouse.testing.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.testing.Recipient;
import dev.rouse.testing.WithSender;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Enough work at once that outcomes gather before they are written. */
class BurstTest extends WithSender {

    private static final int CONCURRENCY = 8;
    private static final int TRIGGERS = 200;

    private final Map<String, Semaphore> slots = new ConcurrentHashMap<>();
    private final AtomicInteger overTheCap = new AtomicInteger();

    @Test
    void everyDeliveryArrivesOnceAndNoAgentSeesMoreThanItsConcurrency() {
        Recipient recipient = recipient((call, exchange) -> {
            Semaphore own = slots.get(call.json().path("to").asString());
            if (own.tryAcquire()) {
                Thread.yield();
                own.release();
            } else {
                overTheCap.incrementAndGet();
            }
            Recipient.ok().answer(call, exchange);
        });
        Stream.generate(() -> admin.newAgent(recipient.agent("'concurrency': " + CONCURRENCY)))
                .limit(20)
                .forEach(agent -> slots.put(agent, new Semaphore(CONCURRENCY)));
        String trigger = json("{'to': ['" + String.join("', '", slots.keySet()) + "']}");

        Stream.generate(() -> api.callAsync("POST", "triggers", trigger))
                .limit(TRIGGERS)
                .toList()
                .forEach(answer -> api.get(
                        "triggers/" + answer.join().expect(202).path("id").asString() + "?wait=60s"));

        assertThat(recipient.calls())
                .hasSize(TRIGGERS * slots.size())
                .extracting(call -> call.headers().getFirst("webhook-id"))
                .doesNotHaveDuplicates();
        assertThat(overTheCap).hasValue(0);
    }
}
