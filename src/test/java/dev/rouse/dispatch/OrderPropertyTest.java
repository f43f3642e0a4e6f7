package dev.rouse.dispatch;

import static dev.rouse.testing.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.testing.Api;
import dev.rouse.testing.Eventually;
import dev.rouse.testing.Recipient;
import dev.rouse.testing.TestRouse;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.constraints.IntRange;
import tools.jackson.databind.JsonNode;

class OrderPropertyTest {

    private static final int STEPS = 60;
    private static final List<String> PRIORITIES = List.of("low", "normal", "high", "urgent");

    /** A call as the recipient saw it, from one tick of a counter to another. */
    private record Visit(String id, String thread, long in, long out) {

        boolean spans(long tick) {
            return in <= tick && tick <= out;
        }
    }

    private final Api admin = TestRouse.shared().admin();

    @Property(tries = 5, seed = "11", shrinking = ShrinkingMode.OFF)
    void threadsKeepTheirOrderAndAgentsTheirCapThroughFailuresCancelsAndPauses(
            @ForAll long seed, @ForAll @IntRange(min = 1, max = 4) int concurrency) {
        List<Visit> visits = new CopyOnWriteArrayList<>();
        try (var recipient = new Recipient(asThePayloadSays(visits))) {
            String agent = admin.newAgent(recipient.agent(
                    "'concurrency': " + concurrency, "'outage_after': 0", "'retry': {'backoff': ['10ms']}"));

            List<String> sent = stir(agent, new Random(seed));

            // A canceled call is abandoned, and the recipient may see it end late.
            List<String> kept =
                    sent.stream().filter(id -> !awaitEnd(id).equals("canceled")).toList();
            List<Visit> seen = visits.stream()
                    .filter(visit -> kept.contains(visit.id()))
                    .sorted(Comparator.comparingLong(Visit::in))
                    .toList();
            assertThat(seen).map(Visit::id).hasSameElementsAs(kept);
            assertThat(mostAtOnce(seen)).isLessThanOrEqualTo(concurrency);
            seen.stream()
                    .filter(visit -> visit.thread() != null)
                    .collect(Collectors.groupingBy(Visit::thread))
                    .forEach((thread, inThread) -> {
                        assertThat(inThread)
                                .map(visit -> sent.indexOf(visit.id()))
                                .isSorted();
                        assertThat(mostAtOnce(inThread)).isOne();
                    });
        }
    }

    /** Sends, cancels, pauses and resumes at random, and returns the deliveries in the order accepted. */
    private List<String> stir(String agent, Random random) {
        String sender = admin.newAgent("{}");
        List<String> sent = new ArrayList<>();
        for (int step = 0; step < STEPS; step++) {
            int die = sent.isEmpty() ? 9 : random.nextInt(10);
            if (die == 0) {
                String recent = sent.get(Math.max(0, sent.size() - 1 - random.nextInt(5)));
                assertThat(admin.post("deliveries/" + recent + "/cancel").status())
                        .isIn(200, 409);
            } else if (die <= 2) {
                admin.post("agents/" + agent + (die == 1 ? "/pause" : "/resume"))
                        .expect(200);
            } else {
                int thread = random.nextInt(4);
                sent.add(admin.send(json(
                        "{'from': '%s', 'to': '%s', 'thread_key': %s, 'priority': '%s', 'payload': {'failures': %d, 'work': %d}}",
                        sender,
                        agent,
                        thread == 0 ? null : "\"thread-" + thread + "\"",
                        PRIORITIES.get(random.nextInt(4)),
                        Math.max(0, random.nextInt(7) - 3),
                        random.nextInt(15))));
            }
        }
        admin.post("agents/" + agent + "/resume").expect(200);
        return sent;
    }

    private static Recipient.Behaviour asThePayloadSays(List<Visit> visits) {
        var ticks = new AtomicLong();
        return (received, exchange) -> {
            long in = ticks.incrementAndGet();
            JsonNode call = received.json();
            Thread.sleep(call.at("/payload/work").asInt());
            visits.add(new Visit(
                    call.path("delivery_id").asString(),
                    call.path("thread_key").stringValue(),
                    in,
                    ticks.incrementAndGet()));
            boolean fails =
                    call.path("attempt").asInt() <= call.at("/payload/failures").asInt();
            Recipient.reply(fails ? 503 : 200, "").answer(received, exchange);
        };
    }

    private String awaitEnd(String id) {
        return Eventually.await()
                .until(
                        () -> admin.delivery(id).path("state").asString(),
                        Set.of("delivered", "failed", "canceled")::contains);
    }

    private static long mostAtOnce(List<Visit> visits) {
        return visits.stream()
                .mapToLong(visit ->
                        visits.stream().filter(other -> other.spans(visit.in())).count())
                .max()
                .orElse(0);
    }
}
