package dev.rouse.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rouse.bench.load.Crowd;
import dev.rouse.bench.load.ObligingRecipient;
import dev.rouse.bench.load.Time;
import dev.rouse.bench.measure.Table;
import dev.rouse.bench.rig.Database;
import dev.rouse.bench.rig.Kind;
import dev.rouse.bench.rig.Node;
import dev.rouse.bench.rig.Rig;
import dev.rouse.bench.rig.Service;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.core.JdbcTemplate;

/** Fills a new Rouse's tables: a sample goes through the API, and SQL then multiplies the rows that it left. */
record History(Rig rig, int finished, int pendingRetries) {
    static final String AGENT = "veteran-0";
    static final String THREAD = "thread-0";

    private static final int AGENTS = 20;
    private static final int SAMPLED_RETRIES = 1_000;
    private static final List<String> TABLES =
            List.of("trigger", "thread_member", "open_delivery", "ended_delivery", "event");

    /** Answers a Rouse that has started afresh on the full tables. */
    Service start(String... jvmFlags) throws IOException {
        return startOn(fill(rig.startRouse()), jvmFlags);
    }

    /** Stops the new Rouse once it has written the sample, and answers its database. */
    Database fill(Service sampler) throws IOException {
        long start = Time.now();
        int times = Math.max(1, pendingRetries / SAMPLED_RETRIES);
        try (sampler) {
            sendSample(sampler, finished / times);
        }
        multiply(sampler.database(), times - 1);
        System.out.printf("Seeded in %.0f s%n", Time.secondsSince(start));
        return sampler.database();
    }

    Service startOn(Database database, String... jvmFlags) throws IOException {
        System.out.printf(
                "%,d finished and %,d open deliveries, %,.0f MB%n",
                database.number("select count(*) from ended_delivery"),
                database.number("select count(*) from open_delivery"),
                Table.megabytes(database.bytes()));
        Node node = rig.addNode(database, jvmFlags);
        return new Service(List.of(node), database, node.admin().newKey(Service.SENDER), Kind.ROUSE);
    }

    /** Of the finished deliveries, about one in ten has a thread, and one in a hundred has failed and left a notice. */
    private static void sendSample(Service service, int finished) throws IOException {
        try (var recipient = new ObligingRecipient()) {
            IntStream.range(0, AGENTS).forEach(i -> recipient.serve(service.admin(), "veteran-" + i));
            Crowd.forEach(finished, i -> send(service, i, i % 101 == 1 ? 400 : 200, i % 11 == 0));
            Crowd.forEach(SAMPLED_RETRIES, i -> send(service, i, 503, false));
            Time.await("the sample's outcomes", Duration.ofMinutes(2), () -> underWay(service.database()) == 0);
        }
    }

    private static void send(Service service, int number, int status, boolean threaded) {
        String thread = threaded ? ",\"thread_key\":\"thread-" + number % 50 + "\"" : "";
        String trigger = "{\"to\":\"veteran-%d\",\"payload\":%s%s}"
                .formatted(number % AGENTS, ObligingRecipient.payloadFor(status), thread);
        service.sender().post("/triggers", trigger);
    }

    private static long underWay(Database database) {
        return database.number("select count(*) from open_delivery where state <> 'retrying'");
    }

    private static void multiply(Database database, int copies) throws IOException {
        String routines = new ClassPathResource("multiply.sql").getContentAsString(UTF_8);
        Crowd.forEach(
                TABLES.size(),
                i -> new JdbcTemplate(database.dataSource())
                        .execute(routines + "call pg_temp.multiply('%s', %d)".formatted(TABLES.get(i), copies)));
        database.execute("vacuum analyze");
    }
}
