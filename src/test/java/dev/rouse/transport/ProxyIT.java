package dev.rouse.transport;

import static dev.rouse.testing.Api.json;
import static dev.rouse.testing.Checked.text;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.testing.Api;
import dev.rouse.testing.RouseJar;
import dev.rouse.testing.Scratch;
import dev.rouse.testing.SocketRecipient;
import dev.rouse.testing.SocketRecipient.Peer;
import dev.rouse.testing.TestCertificate;
import dev.rouse.testing.TestDatabase;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** A node whose https proxy comes from the environment and whose http proxy from the JVM. It has no name server. */
class ProxyIT {

    private static final String CREDENTIALS = "Proxy-Authorization: Basic YW5uOnBAc3M=";

    private static SocketRecipient secure;
    private static SocketRecipient tunnels;
    private static SocketRecipient plainProxy;
    private static RouseJar rouse;
    private static Api admin;

    @BeforeAll
    static void start() throws Exception {
        TestCertificate certificate = TestCertificate.shared();
        secure = new SocketRecipient(certificate.serverContext().getServerSocketFactory(), ProxyIT::answerAll);
        tunnels = new SocketRecipient(ProxyIT::tunnel);
        plainProxy = new SocketRecipient(ProxyIT::answerAll);
        Path hosts = Files.writeString(Scratch.folder().resolve("hosts"), "127.0.0.1 localhost\n");
        List<String> arguments = new ArrayList<>(List.of(
                "-Djdk.net.hosts.file=" + hosts,
                "-Dhttp.proxyHost=localhost",
                "-Dhttp.proxyPort=" + plainProxy.port()));
        arguments.addAll(certificate.trustArguments());
        arguments.addAll(TestDatabase.create().arguments());
        Map<String, String> environment = Map.of(
                "HTTPS_PROXY", "http://ann:p%40ss@127.0.0.1:" + tunnels.port(),
                "https_proxy", "",
                "NO_PROXY", ".internal.test",
                "no_proxy", "");
        rouse = RouseJar.launch(Scratch.folder(), Scratch.freePort(), arguments, environment)
                .awaitReady();
        admin = rouse.admin();
    }

    @AfterAll
    static void stop() throws IOException {
        rouse.close();
        secure.close();
        tunnels.close();
        plainProxy.close();
    }

    @Test
    void httpsGoesThroughOneTunnelWhoseCredentialsTheRecipientNeverSees() {
        outcome("delivered", "https://recipient.test/wake");
        outcome("delivered", "https://recipient.test/wake");

        assertThat(tunnels.heads())
                .filteredOn(head -> head.startsWith("CONNECT recipient.test:443 "))
                .singleElement()
                .asString()
                .contains(CREDENTIALS);
        assertThat(secure.heads())
                .anyMatch(head -> head.startsWith("POST /wake ") && head.contains("Host: recipient.test\r"));
        assertThat(secure.heads()).noneMatch(head -> head.contains("Proxy-Authorization"));
    }

    @Test
    void plainHttpIsAddressedToTheProxy() {
        outcome("delivered", "http://recipient.test:81/wake?a=1");

        assertThat(plainProxy.heads()).anyMatch(head -> head.startsWith("POST http://recipient.test:81/wake?a=1 "));
    }

    @Test
    void theCertificateIsCheckedAgainstTheRecipientsNameInsideTheTunnel() {
        assertThat(text(outcome("failed", "https://impostor.test"), "/last_error/rule"))
                .isEqualTo("transport:certificate");
    }

    @ParameterizedTest
    @CsvSource({"403, config", "407, config", "502, network"})
    void aRefusedTunnelSentNothing(int status, String category) {
        JsonNode failed = outcome("failed", "https://refuse.test:" + status);

        assertThat(text(failed, "/last_error/category")).isEqualTo(category);
        assertThat(text(failed, "/last_error/may_have_run")).isEqualTo("false");
        assertThat(text(failed, "/last_error/message")).contains("proxy", "HTTP " + status);
    }

    @Test
    void loopbackAndExemptHostsAreCalledDirectly() {
        outcome("delivered", "https://127.0.0.1:" + secure.port());
        assertThat(text(outcome("failed", "https://app.internal.test"), "/last_error/rule"))
                .isEqualTo("transport:dns");

        assertThat(tunnels.heads())
                .noneMatch(head -> head.contains("internal.test") || head.startsWith("CONNECT 127."));
    }

    private static JsonNode outcome(String state, String url) {
        String name =
                admin.newAgent(json("{'transport': {'type': 'http', 'url': '%s'}, 'retry': {'max_attempts': 1}}", url));
        return admin.awaitState(admin.send(json("{'to': '%s'}", name)), state);
    }

    private static void answerAll(Peer peer) throws IOException {
        while (true) {
            peer.readRequest().write("HTTP/1.1 204 OK||");
        }
    }

    /** Leads every tunnel to the one TLS server, except that refuse.test is refused with its port as the status. */
    private static void tunnel(Peer peer) throws IOException {
        String[] target = peer.readHead().split(" ", 3)[1].split(":", 2);
        if (target[0].equals("refuse.test")) {
            peer.write("HTTP/1.1 " + target[1] + " No|Content-Length: 2||no");
            return;
        }
        try (var recipient = new Socket(InetAddress.getLoopbackAddress(), secure.port())) {
            peer.write("HTTP/1.0 200 Connection established||");
            InputStream replies = recipient.getInputStream();
            new Thread(() -> relay(replies, peer.socket)).start();
            relay(peer.in, recipient);
        }
    }

    private static void relay(InputStream from, Socket to) {
        try (to) {
            from.transferTo(to.getOutputStream());
        } catch (IOException closed) {
            // The other direction has ended.
        }
    }
}
