package dev.rouse.bench;

import dev.rouse.bench.load.Crowd;
import dev.rouse.bench.load.Samples;
import dev.rouse.bench.load.Time;
import dev.rouse.bench.load.TimingRecipient;
import dev.rouse.bench.measure.Findings;
import dev.rouse.bench.measure.Options;
import dev.rouse.bench.rig.Service;
import java.io.IOException;
import java.time.Duration;

/** Publishing to a small topic beside few and many other agents, and to large topics. */
record Topics(Options options, Service service, Findings findings) {

    private static final int FEW = 10;
    private static final int PUBLISHERS = 16;
    private static final int ROUNDS = 5;

    /** Copies of an agent that subscribes to a topic of its own. Through the API they would take minutes. */
    private static final String BYSTANDERS = """
            with copies as (
                insert into agent (name, spec, revision, signing_secret, created_at)
                select 'bystander-' || n, replace(spec, 'other.0.', 'other.' || n || '.'), 0, signing_secret, created_at
                from agent, generate_series(1, %d) as n where name = 'bystander'
                returning id, replace(name, 'bystander-', 'other.') || '.' as prefix
            )
            insert into subscription (agent_id, pattern, prefix) select id, prefix || '%%', prefix from copies
            """;

    void run() throws IOException {
        try (var recipient = new TimingRecipient()) {
            subscribe(recipient, "few", FEW);
            rate(recipient, options.warmup().dividedBy(2));
            double alone = rate(recipient, options.measuringTime());
            findings.add("a topic of 10 subscribers", alone, "deliveries/s");

            int others = options.scaled(100_000);
            service.admin().putAgent("bystander", "{\"subscribes\":[\"other.0.*\"]}");
            service.database().execute(BYSTANDERS.formatted(others));
            service.settle();
            double crowded = rate(recipient, options.measuringTime());
            findings.add(
                    "the same beside %,d agents on other topics".formatted(others),
                    crowded,
                    "deliveries/s",
                    crowded / alone,
                    "without them");

            for (int subscribers : new int[] {options.scaled(500), options.scaled(5_000)}) {
                String topic = "many" + subscribers;
                subscribe(recipient, topic, subscribers);
                var answered = new Samples();
                var arrived = new Samples();
                for (int round = 0; round < ROUNDS; round++) {
                    long start = Time.now();
                    publish(topic);
                    answered.addSince(start);
                    recipient.take(subscribers);
                    arrived.addSince(start);
                }
                findings.add(
                        "a topic of %,d subscribers, POST to 202".formatted(subscribers), answered.millis(50), "ms");
                findings.add("the same, to the last arrival", arrived.millis(50), "ms");
            }
        }
    }

    private void subscribe(TimingRecipient recipient, String topic, int count) {
        Crowd.forEach(
                count,
                i -> service.admin()
                        .putHttpAgent(topic + "-" + i, recipient.url(), ",\"subscribes\":[\"" + topic + ".*\"]"));
    }

    private double rate(TimingRecipient recipient, Duration time) {
        long start = Time.now();
        int published = Crowd.repeat(PUBLISHERS, time, () -> publish("few"));
        double rate = recipient.take(published * FEW).count() / Time.secondsSince(start);
        service.settle();
        return rate;
    }

    private void publish(String topic) {
        service.sender()
                .post(
                        "/triggers",
                        "{\"topic\":\"" + topic + ".happened\",\"payload\":" + TimingRecipient.payload() + "}");
    }
}
