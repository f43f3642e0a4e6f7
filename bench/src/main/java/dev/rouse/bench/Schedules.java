package dev.rouse.bench;

import dev.rouse.bench.load.Crowd;
import dev.rouse.bench.load.ObligingRecipient;
import dev.rouse.bench.load.Time;
import dev.rouse.bench.measure.Findings;
import dev.rouse.bench.measure.Options;
import dev.rouse.bench.rig.Service;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** What schedules cost while none is due, and how late their ticks are. */
record Schedules(Options options, Service service, Findings findings) {

    private static final int AGENTS = 20;
    private static final int WARMING_ROUNDS = 2;

    /** From each tick until the time in a column, in milliseconds. */
    private static final String LATENESS = """
            select percentile_disc(?) within group (
                order by extract(epoch from %s - convert_from(t.content, 'UTF8')::timestamptz) * 1000)
            from trigger as t join event as e on e.delivery_id between t.id and delivery_id(t.id, -1)
            where t.sender_id = 1 and t.source_id >= 'schedule:' and t.source_id < 'schedule;'
              and t.created_at > to_timestamp(? / 1000.0)
            """;

    void run() throws IOException {
        int count = options.scaled(10_000);
        try (var recipient = new ObligingRecipient()) {
            Crowd.forEach(AGENTS, i -> recipient.serve(service.admin(), "ticked" + i));
            Crowd.forEach(count, i -> put("daily" + i, "24h", i));
            for (int round = 0; round < WARMING_ROUNDS; round++) {
                fireAtOnce(recipient, count);
            }
            for (int size : List.of(Math.max(1, count / 10), count)) {
                report("%,d ticks at one moment".formatted(size), fireAtOnce(recipient, size));
            }
            long since = System.currentTimeMillis();
            put("often", "1s", 0);
            Time.sleep(options.measuringTime());
            service.admin().post("/schedules/often/pause", "{}");
            report("a tick each second, beside %,d schedules".formatted(count), since);
            idle("%,d schedules, idle".formatted(count));
            service.database().execute("delete from schedule");
            idle("no schedules, idle");
        }
    }

    private void put(String name, String every, int number) {
        service.admin()
                .put("/schedules/" + name, """
                {"every": "%s", "trigger": {"to": "ticked%d", "content": "${tick}", "payload": %s}}
                """.formatted(every, number % AGENTS, ObligingRecipient.payloadFor(200)));
    }

    /** Moves their next tick in the table, which spares waiting for a time that a crontab line could name. */
    private long fireAtOnce(ObligingRecipient recipient, int count) {
        service.settle();
        long since = System.currentTimeMillis();
        int expected = recipient.attempts() + count;
        service.database().execute("""
                update schedule set next_at = date_trunc('second', now()) + interval '2 s'
                where name in (select name from schedule limit %d)
                """.formatted(count));
        Time.await("the ticks", Duration.ofMinutes(1), () -> recipient.attempts() == expected);
        Time.await(
                "their outcomes",
                Duration.ofMinutes(1),
                () -> service.database().number("select count(*) from open_delivery") == 0);
        return since;
    }

    private void report(String name, long since) {
        findings.add(name, lateness("t.created_at", 1, since), "ms to the last trigger");
        findings.add(name, lateness("e.started_at", 0.5, since), "ms to the median call");
        findings.add(name, lateness("e.started_at", 1, since), "ms to the last call");
    }

    private double lateness(String column, double fraction, long since) {
        return service.database()
                .jdbc()
                .sql(LATENESS.formatted(column))
                .params(fraction, since)
                .query(Double.class)
                .single();
    }

    private void idle(String name) {
        // Or autovacuum would tidy up after the ticks meanwhile.
        service.database().execute("vacuum analyze");
        service.settle();
        long start = Time.now();
        long own = service.cpuMicros();
        long postgres = service.database().cpuMicros();
        Time.sleep(options.measuringTime());
        double microsOfOnePercent = Time.secondsSince(start) * 1e4;
        findings.add(name, (service.cpuMicros() - own) / microsOfOnePercent, "% of a core, Rouse");
        findings.add(name, (service.database().cpuMicros() - postgres) / microsOfOnePercent, "% of a core, PostgreSQL");
    }
}
