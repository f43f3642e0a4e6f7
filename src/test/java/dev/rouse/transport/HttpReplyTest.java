package dev.rouse.transport;

import static dev.rouse.testing.Api.json;
import static dev.rouse.testing.Checked.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.testing.Eventually;
import dev.rouse.testing.SocketRecipient;
import dev.rouse.testing.SocketRecipient.Script;
import dev.rouse.testing.TestCertificate;
import dev.rouse.testing.WithSender;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPOutputStream;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Replies that are encoded, oversized, early, cut short or in another protocol. */
class HttpReplyTest extends WithSender {

    private static final String REFUSAL = json("{'success': false, 'error': 'no such PR', 'retryable': false}");
    private static final String SETTINGS_FRAME = "\0\0\6\4\0\0\0\0\0\0\3\0\0\0d";

    private final List<SocketRecipient> servers = new ArrayList<>();
    private SocketRecipient server;

    @AfterEach
    void closeServers() throws IOException {
        for (SocketRecipient each : servers) {
            each.close();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"gzip", "GZIP", "x-gzip", "deflate", "identity, gzip"})
    void aCompressedFailureEnvelopeIsAFailure(String coding) throws IOException {
        JsonNode failed = outcome("failed", whole(200, "Content-Encoding: " + coding, compress(coding, REFUSAL, 1)));

        assertThat(text(failed, "/last_error/message")).isEqualTo("no such PR");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ISO-8859-1", "windows-1252", "UTF-16", "utf-16le", "UTF-8"})
    void aResultIsReadInItsDeclaredCharset(String charset) {
        byte[] body = json("{'city': 'Zürich'}").getBytes(Charset.forName(charset));

        JsonNode delivered =
                outcome("delivered", whole(200, "Content-Type: application/json; charset=" + charset, body));

        assertThat(text(delivered, "/result/city")).isEqualTo("Zürich");
    }

    @Test
    void aBombIsInflatedOnlyUpToTheLimit() throws IOException {
        byte[] bomb = compress("gzip", "x".repeat(1 << 20), 20);
        // The checksum at its end is now wrong, which a reader that went so far would report.
        bomb[bomb.length - 5] ^= 1;

        JsonNode delivered = outcome("delivered", whole(200, "Content-Encoding: gzip", bomb));

        assertThat(text(delivered, "/result_truncated")).isEqualTo("true");
    }

    @ParameterizedTest
    @CsvSource({"br, 1000", "deflate, 1000", "gzip, 30", "gzip, 5"})
    void a200ThatCannotBeDecodedFailsAfterOneCall(String declared, int bytesKept) throws IOException {
        byte[] gzipped = compress("gzip", REFUSAL, 1);
        byte[] body = Arrays.copyOf(gzipped, Math.min(bytesKept, gzipped.length));

        JsonNode failed = outcome("failed", whole(200, "Content-Encoding: " + declared, body));

        assertThat(text(failed, "/last_error/category")).isEqualTo("contract");
        assertThat(text(failed, "/last_error/may_have_run")).isEqualTo("true");
        assertThat(text(failed, "/last_error/http_status")).isEqualTo("200");
        assertThat(server.heads()).hasSize(1);
    }

    @Test
    void anErrorThatCannotBeDecodedIsJudgedByItsStatus() {
        JsonNode failed = outcome("failed", whole(401, "Content-Encoding: br", new byte[] {1, 2, 3}));

        assertThat(text(failed, "/last_error/category")).isEqualTo("auth");
        assertThat(text(failed, "/last_error/message")).isEqualTo("HTTP 401");
    }

    @ParameterizedTest
    @CsvSource({"1, 20000", "1, 100000", "500, 100"})
    void largeHeadersAreRead(int count, int length) {
        String headers = ("X-Trace: " + "t".repeat(length) + "|").repeat(count) + "X-Last: yes";

        assertThat(text(outcome("delivered", whole(200, headers, "done".getBytes(UTF_8))), "/result"))
                .isEqualTo("done");
        assertThat(server.heads()).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({"200, contract", "404, config"})
    void headersPastTheLimitCostOneCallAndKeepTheStatus(int status, String category) {
        JsonNode failed = outcome("failed", whole(status, "X-Trace: " + "t".repeat(200_000), new byte[0]));

        assertThat(text(failed, "/last_error/category")).isEqualTo(category);
        assertThat(failed.at("/last_error/http_status").asInt()).isEqualTo(status);
        assertThat(server.heads()).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Content-Length: 100||no such",
                "Transfer-Encoding: chunked||7|no such|",
                "Transfer-Encoding: chunked||not a chunk|",
                "Content-Le"
            })
    void anErrorThatBreaksOffIsJudgedByItsStatus(String rest) {
        JsonNode failed = outcome("failed", peer -> peer.readRequest().write("HTTP/1.1 400 Bad|" + rest));

        assertThat(text(failed, "/last_error/category")).isEqualTo("invalid");
        assertThat(text(failed, "/last_error/http_status")).isEqualTo("400");
        assertThat(server.heads()).hasSize(1);
    }

    @Test
    void anErrorWhoseBodyNeverEndsIsJudgedByItsStatusAtTheTimeout() {
        Script stalls = peer -> peer.readRequest()
                .write("HTTP/1.1 403 No|Content-Length: 100||no")
                .awaitClose();

        JsonNode failed = outcome("failed", stalls, "'timeout': '2s'");

        assertThat(text(failed, "/last_error/category")).isEqualTo("auth");
    }

    @ParameterizedTest
    @ValueSource(strings = {"Content-Length: 100||{\"succ", "Content-Le"})
    void a200ThatBreaksOffMayHaveRunAndIsNotDelivered(String rest) {
        server = serve(peer -> peer.readRequest().write("HTTP/1.1 200 OK|" + rest));

        JsonNode failed = api.delivery(sendAndAwait("failed", agentAt(server.url(), "'rerun': 'after_failure'")));

        assertThat(text(failed, "/last_error/category")).isEqualTo("network");
        assertThat(text(failed, "/last_error/may_have_run")).isEqualTo("true");
        assertThat(text(failed, "/last_error/http_status")).isEqualTo("200");
        assertThat(server.heads()).hasSize(1);
    }

    @Test
    void a413SentBeforeTheRequestWasReadIsKept() {
        server = serve(peer -> {
            peer.readHead();
            peer.write("HTTP/1.1 413 Too Large|Content-Length: 9|Connection: close||too large");
        });
        String name = agentAt(server.url(), "'concurrency': 8");
        List<String> ids = new ArrayList<>();
        for (int i = 0; i < 24; i++) {
            ids.add(send(name, "'content': '" + "x".repeat(900_000) + "'"));
        }

        assertThat(ids)
                .allSatisfy(id -> assertThat(text(api.awaitState(id, "failed"), "/last_error/http_status"))
                        .isEqualTo("413"));
        assertThat(server.heads()).hasSameSizeAs(ids);
    }

    @ParameterizedTest
    @CsvSource({"timeout=20, 1", "timeout=0, 2"})
    void aConnectionIsReusedOnlyWhileTheRecipientKeepsItAlive(String keepAlive, int connections) {
        String name = agentAt(keepingAlive(keepAlive, new AtomicBoolean()).url());

        sendAndAwait("delivered", name);
        sendAndAwait("delivered", name);

        assertThat(server.connections()).isEqualTo(connections);
    }

    @Test
    void aConnectionIsGivenUpBeforeItsAnnouncedTimeoutCanFailWorkThatMayNotRerun() {
        var closedByRouse = new AtomicBoolean();
        String name = agentAt(keepingAlive("timeout=2, max=100", closedByRouse).url(), "'rerun': 'never'");
        sendAndAwait("delivered", name);

        sendAndAwait("delivered", name, "'delay': '1500ms'");

        assertThat(server.connections()).isEqualTo(2);
        Eventually.await().untilTrue(closedByRouse);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRecipientThatSpeaksOnlyCleartextHttp2IsAMistakeInTheConfiguration(boolean resets) {
        JsonNode failed = outcome("failed", peer -> {
            peer.readRequest().write(SETTINGS_FRAME);
            peer.socket.setSoLinger(resets, 0);
        });

        assertSpeaksOnlyHttp2(failed);
    }

    @Test
    void aRecipientThatOffersOnlyHttp2OverTlsIsAMistakeInTheConfiguration() throws Exception {
        server = new SocketRecipient(TestCertificate.shared().serverContext().getServerSocketFactory(), peer -> {
            var tls = (SSLSocket) peer.socket;
            SSLParameters parameters = tls.getSSLParameters();
            parameters.setApplicationProtocols(new String[] {"h2"});
            tls.setSSLParameters(parameters);
            tls.startHandshake();
        });
        servers.add(server);

        assertSpeaksOnlyHttp2(api.delivery(sendAndAwait("failed", agentAt("https://127.0.0.1:" + server.port()))));
    }

    private void assertSpeaksOnlyHttp2(JsonNode failed) {
        assertThat(text(failed, "/last_error/category")).isEqualTo("config");
        assertThat(text(failed, "/last_error/message")).contains("only HTTP/2");
        assertThat(text(failed, "/last_error/may_have_run")).isEqualTo("false");
        assertThat(server.connections()).isEqualTo(1);
    }

    private SocketRecipient keepingAlive(String keepAlive, AtomicBoolean closedByRouse) {
        server = serve(peer -> {
            try {
                while (true) {
                    peer.readRequest().write("HTTP/1.1 204 OK|Keep-Alive: " + keepAlive + "||");
                }
            } finally {
                closedByRouse.set(true);
            }
        });
        return server;
    }

    private JsonNode outcome(String state, Script script, String... triggerFields) {
        server = serve(script);
        return api.delivery(sendAndAwait(state, agentAt(server.url()), triggerFields));
    }

    private SocketRecipient serve(Script script) {
        var started = new SocketRecipient(script);
        servers.add(started);
        return started;
    }

    private String agentAt(String url, String... fields) {
        String more = fields.length == 0 ? "" : ", " + String.join(", ", fields);
        return admin.newAgent(json("{'transport': {'type': 'http', 'url': '%s'}, " + QUICK + more + "}", url));
    }

    private static Script whole(int status, String headers, byte[] body) {
        return peer -> peer.readRequest()
                .write("HTTP/1.1 %d X|%s|Content-Length: %d||".formatted(status, headers, body.length))
                .write(body)
                .awaitClose();
    }

    private static byte[] compress(String coding, String text, int times) throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (OutputStream out =
                coding.equals("deflate") ? new DeflaterOutputStream(bytes) : new GZIPOutputStream(bytes)) {
            for (int i = 0; i < times; i++) {
                out.write(text.getBytes(UTF_8));
            }
        }
        return bytes.toByteArray();
    }
}
