package dev.rouse.bench;

import dev.rouse.bench.load.Crowd;
import dev.rouse.bench.load.Samples;
import dev.rouse.bench.load.Time;
import dev.rouse.bench.load.TimingRecipient;
import dev.rouse.bench.measure.Findings;
import dev.rouse.bench.measure.Options;
import dev.rouse.bench.rig.Service;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;

/** Sends with rouse_send: how soon one arrives, and how many go through. */
record SqlSends(Options options, Service service, Findings findings) {

    private static final int AGENTS = 20;
    private static final int CONNECTIONS = 8;
    private static final Duration GENTLE_GAP = Duration.ofMillis(10);

    void run() throws IOException {
        try (var recipient = new TimingRecipient()) {
            Crowd.forEach(AGENTS, i -> service.admin().putHttpAgent("sql-" + i, recipient.url(), ""));
            rate(recipient, 1, options.warmup().dividedBy(2));

            Samples delays = recipient.take(send(1, GENTLE_GAP, options.measuringTime()));
            findings.add("rouse_send at 100/s, call to arrival, p50", delays.millis(50), "ms");
            findings.add("the same, p99", delays.millis(99), "ms");
            for (int perCommit : new int[] {1, 100}) {
                findings.add(
                        "rouse_send, %d for each commit".formatted(perCommit),
                        rate(recipient, perCommit, options.measuringTime()),
                        "deliveries/s");
            }
        }
    }

    private double rate(TimingRecipient recipient, int perCommit, Duration time) {
        var sent = new AtomicInteger();
        long start = Time.now();
        Crowd.of(CONNECTIONS, connection -> sent.addAndGet(send(perCommit, Duration.ZERO, time)));
        double rate = recipient.take(sent.get()).count() / Time.secondsSince(start);
        service.settle();
        return rate;
    }

    /** Answers how many it has sent. Their time is taken before the call, so the call and its commit count too. */
    private int send(int perCommit, Duration gap, Duration time) {
        int sent = 0;
        try (Connection connection = service.database().dataSource().getConnection();
                var call = connection.prepareStatement("""
                        select count(rouse_send(('{"from":"%s","to":"sql-' || n %% %d || '","payload":' || ? || '}')::json))
                        from generate_series(?, ?) as n
                        """.formatted(Service.SENDER, AGENTS))) {
            for (long start = Time.now(); Time.now() - start < time.toNanos(); sent += perCommit) {
                Time.sleep(Duration.ofNanos(Math.max(0, start + sent * gap.toNanos() - Time.now())));
                call.setString(1, TimingRecipient.payload());
                call.setInt(2, sent + 1);
                call.setInt(3, sent + perCommit);
                call.execute();
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
        return sent;
    }
}
