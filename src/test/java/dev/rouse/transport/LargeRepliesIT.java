package dev.rouse.transport;

import static dev.rouse.testing.Api.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.json.Json;
import dev.rouse.testing.Api;
import dev.rouse.testing.Eventually;
import dev.rouse.testing.RouseJar;
import dev.rouse.testing.Scratch;
import dev.rouse.testing.SocketRecipient;
import dev.rouse.testing.TestCertificate;
import dev.rouse.testing.TestDatabase;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** More output at once than a heap of 256 MB can hold. {@code -Dreplies.scale=10} multiplies the agents. */
class LargeRepliesIT {

    private static final int SCALE = Integer.getInteger("replies.scale", 1);
    private static final int MIB = 1 << 20;
    private static final int COMMANDS = 80;

    private static TestDatabase database;
    private static RouseJar rouse;
    private static Api admin;

    @BeforeAll
    static void start() throws Exception {
        database = TestDatabase.create();
        List<String> arguments =
                new ArrayList<>(List.of("-Xmx256m", "-XX:-UseSerialGC", "-XX:+UseG1GC", "-XX:+ExitOnOutOfMemoryError"));
        arguments.addAll(TestCertificate.shared().trustArguments());
        arguments.addAll(database.arguments());
        rouse = RouseJar.start(Scratch.dataDir("""
                rouse:
                  agents:
                    chatty:
                      concurrency: %d
                      transport: {type: command, argv: [sh, -c, "yes | head -c 2000000 | tee /dev/stderr; sleep 1"]}
                """.formatted(COMMANDS * SCALE)), arguments);
        admin = rouse.admin();
    }

    @AfterAll
    static void stop() {
        rouse.close();
        assertThat(rouse.log()).doesNotContain("OutOfMemoryError", "ERROR");
    }

    @Test
    void oneTriggerToHundredsOfAgentsThatEachAnswerAMebibyte() throws IOException {
        try (var server = new SocketRecipient(answer("200 OK", "x".repeat(MIB).getBytes(UTF_8)))) {
            List<String> agents = agents(300 * SCALE, server.url());

            sendTo(agents);

            assertThat(endings(agents)).containsExactly(Map.entry("delivered 1 " + (MIB + 2), 300 * SCALE));
        }
    }

    @Test
    void manyTriggersToAgentsThatAnswerWithErrorPagesOfAMebibyte() throws IOException {
        byte[] page = ("<html><h1>Service Unavailable</h1>" + "<p>later</p>".repeat(MIB / 12)).getBytes(UTF_8);
        try (var server = new SocketRecipient(answer("503 Busy", page))) {
            List<String> agents = agents(14 * SCALE, server.url());

            IntStream.range(0, 16).forEach(i -> sendTo(agents));

            assertThat(endings(agents)).containsExactly(Map.entry("failed 2 capacity", 14 * 16 * SCALE));
        }
    }

    /** Binary output grows sixfold as JSON, and a compressed one a thousandfold. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void repliesThatGrowWhenTheyAreParsed(boolean compressed) throws IOException {
        var body = new ByteArrayOutputStream();
        try (var out = compressed ? new GZIPOutputStream(body) : body) {
            out.write(0xff);
            out.write(new byte[MIB - 4]);
        }
        String head = compressed ? "200 OK|Content-Encoding: gzip" : "200 OK";
        try (var server = new SocketRecipient(answer(head, body.toByteArray()))) {
            List<String> agents = agents(40 * SCALE, server.url());

            sendTo(agents);

            assertThat(endings(agents).keySet()).singleElement().asString().startsWith("delivered 1 ");
        }
    }

    @Test
    void chunkedRepliesOverTls() throws Exception {
        String chunks = ("400|" + "x".repeat(1024) + "|").repeat(1024);
        byte[] reply = ("HTTP/1.1 200 OK|Transfer-Encoding: chunked||" + chunks + "0||")
                .replace("|", "\r\n")
                .getBytes(UTF_8);
        try (var server =
                new SocketRecipient(TestCertificate.shared().serverContext().getServerSocketFactory(), peer -> {
                    while (true) {
                        peer.readRequest().write(reply);
                    }
                })) {
            List<String> agents = agents(150 * SCALE, "https://127.0.0.1:" + server.port());

            sendTo(agents);

            assertThat(endings(agents)).containsExactly(Map.entry("delivered 1 " + (MIB + 2), 150 * SCALE));
        }
    }

    @Test
    void commandsThatFillBothStreams() {
        IntStream.range(0, COMMANDS * SCALE).forEach(i -> sendTo(List.of("chatty")));

        assertThat(endings(List.of("chatty")).keySet())
                .singleElement()
                .asString()
                .startsWith("delivered 1 ");
    }

    private static SocketRecipient.Script answer(String statusAndHeaders, byte[] body) {
        return peer -> {
            while (true) {
                peer.readRequest()
                        .write("HTTP/1.1 %s|Content-Length: %d||".formatted(statusAndHeaders, body.length))
                        .write(body);
            }
        };
    }

    private static List<String> agents(int count, String url) {
        String spec = json(
                "{'transport': {'type': 'http', 'url': '%s'}, 'retry': {'max_attempts': 2, 'backoff': ['10ms']}, 'outage_after': 0}",
                url);
        return IntStream.range(0, count).mapToObj(i -> admin.newAgent(spec)).toList();
    }

    private static void sendTo(List<String> agents) {
        for (int from = 0; from < agents.size(); from += 1_000) {
            List<String> some = agents.subList(from, Math.min(agents.size(), from + 1_000));
            admin.post("triggers", Json.write(Map.of("to", some))).expect(202);
        }
    }

    /** Counts deliveries by state, attempts, and the length of the result or the category of the error. */
    private static Map<String, Integer> endings(List<String> agents) {
        Eventually.patiently()
                .atMost(Duration.ofMinutes(2L * SCALE))
                .failFast(() ->
                        assertThat(rouse.process().isAlive()).as(rouse::log).isTrue())
                .until(() -> database.jdbc()
                                .sql("select count(*) from open_delivery")
                                .query(Integer.class)
                                .single()
                        == 0);
        return database.jdbc().sql("""
                select concat_ws(' ', d.state, d.attempt, coalesce(length(d.result::text)::text, d.last_error::json ->> 'category'))
                from ended_delivery d join agent a on a.id = d.recipient_id
                where a.name in (:names)
                """).param("names", agents).query(String.class).list().stream()
                .collect(Collectors.toMap(ending -> ending, ending -> 1, Integer::sum));
    }
}
