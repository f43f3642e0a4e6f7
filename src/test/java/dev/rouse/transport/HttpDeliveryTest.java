package dev.rouse.transport;

import static dev.rouse.testing.Api.json;
import static dev.rouse.testing.Checked.text;
import static dev.rouse.testing.Checked.texts;
import static dev.rouse.testing.Recipient.after;
import static dev.rouse.testing.Recipient.hang;
import static dev.rouse.testing.Recipient.inTurn;
import static dev.rouse.testing.Recipient.ok;
import static dev.rouse.testing.Recipient.reply;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.rouse.testing.Recipient;
import dev.rouse.testing.TestCertificate;
import dev.rouse.testing.WithSender;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class HttpDeliveryTest extends WithSender {

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            200 | ''               | null
            204 | ''               | null
            202 | thanks           | "thanks"
            200 | {"a": 1} and so  | "{\\"a\\": 1} and so"
            201 | [1, 2.50]        | [1,2.50]
            """)
    void any2xxIsOneSuccessfulCall(int status, String body, String result) {
        Recipient recipient = recipient(reply(status, body));

        String id = sendAndAwait("delivered", admin.newAgent(recipient.agent(QUICK)));

        assertThat(api.delivery(id).path("result")).hasToString(result);
        assertThat(recipient.calls()).hasSize(1);
    }

    @Test
    void aFailureEnvelopeUnder200IsAFailure() {
        String id = sendAndAwait(
                "failed", agent(reply(200, json("{'success': false, 'error': 'no such PR', 'retryable': false}"))));

        assertThat(text(api.delivery(id), "/last_error/message")).isEqualTo("no such PR");
    }

    @Test
    void aRedirectToALoginPageIsAFailureThatShowsThe302() {
        Recipient login = recipient(ok());

        JsonNode failed = api.delivery(sendAndAwait("failed", agent(reply(302, "", "Location", login.url()))));

        assertThat(text(failed, "/last_error/http_status")).isEqualTo("302");
        assertThat(text(failed, "/last_error/category")).isEqualTo("config");
        assertThat(login.calls()).isEmpty();
    }

    @Test
    void oneRecipientsRetriesDoNotCallTheOtherAgain() {
        Recipient steady = recipient(ok());
        Recipient flaky = recipient(inTurn(reply(503, "busy"), reply(503, "busy"), ok()));
        JsonNode accepted = api.post(
                        "triggers",
                        json(
                                "{'to': ['%s', '%s']}",
                                admin.newAgent(steady.agent(QUICK)), admin.newAgent(flaky.agent(QUICK))))
                .expect(202);

        JsonNode ended =
                api.get("triggers/" + text(accepted, "/id") + "?wait=30s").expect(200);

        assertThat(texts(ended.path("deliveries").values(), "/state")).containsOnly("delivered");
        assertThat(steady.calls()).hasSize(1);
        List<JsonNode> calls =
                flaky.calls().stream().map(Recipient.Received::json).toList();
        assertThat(texts(calls, "/attempt")).containsExactly("1", "2", "3");
        assertThat(texts(calls, "/idempotency_key")).containsOnly(text(ended, "/deliveries/1/id"));
        assertThat(text(calls.get(1), "/last_error/category")).isEqualTo("capacity");
    }

    @Test
    void errorOutputWithNulAndBrokenUtf8IsRecordedAsCleanTextAndHarmsNoOther() {
        byte[] garbage = {'b', 'a', 'd', 0, (byte) 0xff, (byte) 0xc3, ' ', 'e', 'n', 'd'};
        var together = new CountDownLatch(1);
        String broken = send(agent(after(together, (call, exchange) -> {
            exchange.sendResponseHeaders(400, garbage.length);
            exchange.getResponseBody().write(garbage);
        })));
        String mate = send(agent(after(together, reply(200, "fine\0"))));
        together.countDown();

        assertThat(text(api.awaitState(broken, "failed"), "/last_error/detail"))
                .contains("bad", "end")
                .doesNotContain("\0");
        assertThat(text(api.awaitState(mate, "delivered"), "/result")).isEqualTo("fine\0");
    }

    @Test
    void aBodyThatDripsEndsAtTheTimeoutAndFreesItsSlot() {
        Recipient.Behaviour drip = (call, exchange) -> {
            exchange.sendResponseHeaders(200, 0);
            while (true) {
                exchange.getResponseBody().write('.');
                exchange.getResponseBody().flush();
                Thread.sleep(50);
            }
        };
        Recipient recipient = recipient(inTurn(drip, ok()));
        String name = admin.newAgent(recipient.agent("'concurrency': 1"));
        String dripping = send(name, "'timeout': '1s'");
        recipient.awaitCalls(1);

        sendAndAwait("delivered", name);

        assertThat(text(api.awaitState(dripping, "retrying"), "/last_error/category"))
                .isEqualTo("timeout");
    }

    @Test
    void aThousandTriggersForAHangingRecipientDoNotDelayAHealthyOne() {
        Recipient hanging = recipient(hang());
        String name = admin.newAgent(hanging.agent("'timeout': '1h'"));
        api.post("triggers/batch", "{\"triggers\": " + Collections.nCopies(1_000, trigger(name)) + "}")
                .expect(202);
        hanging.awaitCalls(16);

        sendAndAwait("delivered", agent(ok()));

        assertThat(hanging.calls()).hasSize(16);
    }

    @ParameterizedTest
    @ValueSource(strings = {"always", "never"})
    void aPooledConnectionThatTheRecipientClosedCostsNoBackoff(String rerun) throws IOException {
        try (var server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            server.setSoTimeout(30_000);
            String name = agentAt("http://127.0.0.1:" + server.getLocalPort(), rerun);
            for (int i = 0; i < 3; i++) {
                String id = send(name);
                try (Socket connection = server.accept()) {
                    var request = new BufferedReader(new InputStreamReader(connection.getInputStream(), UTF_8));
                    assertThat(request.readLine()).startsWith("POST");
                    connection.getOutputStream().write("HTTP/1.1 204 No Content\r\n\r\n".getBytes(UTF_8));
                    api.awaitState(id, "delivered");
                    connection.shutdownOutput();
                    // Ends once Rouse has closed its side too.
                    connection.setSoTimeout(30_000);
                    request.skip(Long.MAX_VALUE);
                }
            }
        }
    }

    @Test
    void aPooledConnectionThatIsClosedJustAsItIsUsedIsRetriedWithinSeconds() {
        String name = agent(inTurn(reply(200, "kept alive"), (call, exchange) -> exchange.close(), ok()));
        sendAndAwait("delivered", name);

        assertThat(text(api.delivery(sendAndAwait("delivered", name)), "/attempt"))
                .isEqualTo("2");
    }

    @Test
    void anUntrustedCertificateIsAMistakeInTheConfigurationAndNothingIsSent() throws Exception {
        HttpsServer server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setHttpsConfigurator(
                new HttpsConfigurator(TestCertificate.shared().serverContext()));
        server.start();
        try {
            JsonNode failed = api.delivery(sendAndAwait(
                    "failed", agentAt("https://127.0.0.1:" + server.getAddress().getPort(), "always")));

            assertThat(text(failed, "/attempt")).isEqualTo("1");
            assertThat(text(failed, "/last_error/category")).isEqualTo("config");
            assertThat(text(failed, "/last_error/may_have_run")).isEqualTo("false");
            assertThat(text(failed, "/last_error/message")).containsIgnoringCase("certifica");
        } finally {
            server.stop(0);
        }
    }

    private String agentAt(String url, String rerun) {
        return admin.newAgent(json("{'transport': {'type': 'http', 'url': '%s'}, 'rerun': '%s'}", url, rerun));
    }
}
