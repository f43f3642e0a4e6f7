package dev.rouse.dashboard;

import static dev.rouse.testing.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.testing.Api;
import dev.rouse.testing.Eventually;
import dev.rouse.testing.InstalledPrograms;
import dev.rouse.testing.RouseJar;
import dev.rouse.testing.Scratch;
import dev.rouse.testing.SocketRecipient;
import dev.rouse.testing.TestCertificate;
import dev.rouse.testing.TestDatabase;
import dev.rouse.testing.TestRouse;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.Cookie;

/** Two nodes behind one nginx, which ends TLS and gives each request to the next node in turn. */
class BehindProxyIT {

    private static final String NGINX = """
            daemon off;
            master_process off;
            pid nginx.pid;
            events {}
            http {
              access_log off;
              client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
              upstream rouse { server %1$s; server %2$s; }
              server {
                listen 127.0.0.1:%3$d ssl;
                ssl_certificate %4$s;
                ssl_certificate_key %4$s;
                location / {
                  proxy_pass http://rouse;
                  proxy_set_header Host $http_host;
                  proxy_set_header X-Forwarded-Proto $scheme;
                }
              }
            }
            """;

    private static final List<RouseJar> NODES = new ArrayList<>();
    private static Process nginx;
    private static Browser browser;

    private final Api admin = NODES.get(0).admin();

    @BeforeAll
    static void start() throws Exception {
        Path program = InstalledPrograms.require("nginx-light", "nginx");
        int port = Scratch.freePort();
        browser = Browser.on(new Api("https://127.0.0.1:" + port, TestRouse.ADMIN_KEY));
        List<String> arguments = new ArrayList<>(TestCertificate.shared().trustArguments());
        arguments.addAll(TestDatabase.create().arguments());
        for (int node = 0; node < 2; node++) {
            NODES.add(RouseJar.launch(
                    Scratch.folder(),
                    Scratch.freePort(),
                    arguments,
                    Map.of("SERVER_FORWARD_HEADERS_STRATEGY", "native")));
        }
        Path folder = Scratch.folder();
        Files.writeString(
                folder.resolve("nginx.conf"),
                NGINX.formatted(
                        addressOf(0),
                        addressOf(1),
                        port,
                        TestCertificate.shared().pem()));
        nginx = new ProcessBuilder(program.toString(), "-p", folder.toString(), "-c", "nginx.conf", "-e", "error.log")
                .start();
        Eventually.await()
                .ignoreExceptions()
                .untilAsserted(() -> new Socket(InetAddress.getLoopbackAddress(), port).close());
        NODES.forEach(RouseJar::awaitReady);
    }

    @AfterAll
    static void stop() {
        if (browser != null) {
            browser.close();
        }
        if (nginx != null) {
            nginx.destroy();
        }
        NODES.forEach(RouseJar::close);
    }

    @Test
    void aLoginHoldsOnBothNodesAndALogoutEndsItOnBoth() {
        browser.logIn("/ui/threads");
        String cookie = "rouse_session="
                + browser.driver().manage().getCookieNamed("rouse_session").getValue();
        assertThat(statusesWith(cookie)).containsExactly(200, 200);

        browser.driver().findElement(By.cssSelector(".top button")).click();
        browser.awaitText("form", "Admin key");
        assertThat(statusesWith(cookie)).containsExactly(303, 303);
    }

    @Test
    void pagesActionsAndBannersWorkOverTlsWithSecureCookies() {
        String agent = admin.newAgent("{}");

        browser.logIn("/ui/agents?name=" + agent);
        browser.click("Pause");
        browser.awaitText(".feedback", "Paused " + agent);
        admin.post("agents/" + agent + "/resume").expect(200);
        browser.awaitText(".feedback", "Now active");

        assertThat(browser.driver().getCurrentUrl()).startsWith(browser.rouse().url());
        assertThat(browser.driver().manage().getCookies()).hasSize(2).allMatch(Cookie::isSecure);
        assertThat(browser.complaints()).isEmpty();
    }

    @Test
    void aTestTriggerReachesAnHttpsRecipient() throws Exception {
        var sockets = TestCertificate.shared().serverContext().getServerSocketFactory();
        try (var recipient = new SocketRecipient(
                sockets,
                peer -> peer.readRequest().write("HTTP/1.1 200 OK|Content-Length: 8|Connection: close||Over TLS"))) {
            String agent = admin.newAgent(
                    json("{'transport': {'type': 'http', 'url': 'https://127.0.0.1:%d/wake'}}", recipient.port()));

            browser.logIn("/ui/agents/" + agent);
            browser.click("Send");

            browser.awaitText(".timeline .delivered pre", "Over TLS");
            assertThat(recipient.heads()).singleElement().asString().startsWith("POST /wake ");
        }
    }

    private static String addressOf(int node) {
        return URI.create(NODES.get(node).admin().url()).getAuthority();
    }

    private static List<Integer> statusesWith(String cookie) {
        return NODES.stream()
                .map(node -> node.admin()
                        .withKey(null)
                        .call("GET", "/ui/threads", null, "Cookie", cookie)
                        .status())
                .toList();
    }
}
