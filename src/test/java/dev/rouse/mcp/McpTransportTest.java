package dev.rouse.mcp;

import static dev.rouse.testing.Api.json;
import static dev.rouse.testing.Recipient.ok;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.json.Json;
import dev.rouse.json.JsonErrors;
import dev.rouse.testing.Api;
import dev.rouse.testing.Eventually;
import dev.rouse.testing.Recipient;
import dev.rouse.testing.TestRouse;
import jakarta.servlet.ServletContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.jetty.JettyWebServer;
import org.springframework.boot.web.server.context.WebServerApplicationContext;
import org.springframework.web.context.support.WebApplicationContextUtils;

/** With messages written out, so that no client's own JSON reading stands in between. */
class McpTransportTest {
    private final TestRouse rouse = TestRouse.shared();
    private final String name = rouse.admin().newAgent("{}");
    private final Api wren = rouse.admin().as(name);

    @Test
    void aPayloadPassesValueForValueInBothDirections() {
        String payload = json("{'z':9223372036854775807,'big':123456789012345678901234567890,"
                + "'pi':3.14159265358979323846264338327950,'nul':'a\\u0000b','none':null,'a':[1.10,{'y':'','x':'é'}]}");
        try (var recipient = new Recipient(ok())) {
            String to = rouse.admin().newAgent(recipient.agent());

            wren.post("/mcp", call("send_to_inbox", json("{'to': ['%s', '%s'], 'payload': %s}", to, name, payload)))
                    .expect(200);

            assertThat(recipient.awaitCalls(1).get(0).body()).contains(payload);
            assertThat(textOf(wren.post("/mcp", call("get_inbox", "{}")))).contains(payload);
        }
    }

    @Test
    void aTraceparentReachesTheRecipient() {
        String traceparent = "00-9be04c71d2a5483f8c16e3b7a0f45d92-31f7c8e6042ab95d-01";
        try (var recipient = new Recipient(ok())) {
            String arguments = json("{'to': '%s'}", rouse.admin().newAgent(recipient.agent()));

            wren.post("/mcp", call("trigger_agent", arguments), "traceparent", traceparent)
                    .expect(200);

            assertThat(recipient.awaitCalls(1).get(0).headers().getFirst("traceparent"))
                    .isEqualTo(traceparent);
        }
    }

    @Test
    void aTraceparentInMetaGoesBeforeTheHeader() {
        String own = "00-9be04c71d2a5483f8c16e3b7a0f45d92-31f7c8e6042ab95d-01";
        try (var recipient = new Recipient(ok())) {
            String params = json(
                    "{'name': 'trigger_agent', 'arguments': {'to': '%s'}, '_meta': {'traceparent': '%s', 'tracestate': 'a=1'}}",
                    rouse.admin().newAgent(recipient.agent()), own);

            wren.post("/mcp", request("tools/call", params), "traceparent", own.replace('9', '1'))
                    .expect(200);

            var headers = recipient.awaitCalls(1).get(0).headers();
            assertThat(headers.getFirst("traceparent")).isEqualTo(own);
            assertThat(headers.getFirst("tracestate")).isEqualTo("a=1");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "http://localhost:6274, 200",
        "http://127.0.0.1, 200",
        "https://[::1]:8443, 200",
        "http://rebound.example:8080, 403",
        "http://localhost.example, 403",
        "http://127.0.0.1.example, 403",
        "null, 403"
    })
    void onlyPagesOnThisMachineMayCall(String origin, int status) {
        wren.post("/mcp", request("ping", "{}"), "Origin", origin).expect(status);
    }

    @Test
    void aWaitEndsBeforeTheClientsGiveUp() {
        assertThat(JsonErrors.read(Json.MAPPER.readTree(json("{'wait': '60s'}")), McpTools.GetInbox.class)
                        .maxWait())
                .hasSeconds(50);
        assertThat(new McpTools.Get("id", Duration.ofSeconds(60)).maxWait()).hasSeconds(50);
        assertThat(new McpTools.Get("id", Duration.ofSeconds(30)).maxWait()).hasSeconds(30);
        assertThat(textOf(wren.post("/mcp", call("get_inbox", json("{'wait': '61s'}")))))
                .contains("limit_exceeded");
    }

    @Test
    void theManualNamesEachRevisionThatIsSpoken() throws IOException {
        List<String> named = Pattern.compile("20\\d\\d-\\d\\d-\\d\\d")
                .matcher(Files.readString(Path.of("docs/mcp.md")))
                .results()
                .map(MatchResult::group)
                .toList();

        assertThat(named).isEqualTo(rouse.bean(ToolServer.class).protocolVersions());
        for (String revision : named) {
            String params = json(
                    "{'protocolVersion': '%s', 'capabilities': {}, 'clientInfo': {'name': 'test', 'version': '1'}}",
                    revision);
            assertThat(wren.post("/mcp", request("initialize", params))
                            .expect(200)
                            .at("/result/protocolVersion")
                            .asString())
                    .isEqualTo(revision);
        }
    }

    @Test
    void moreCallsCanWaitThanTheServerHasThreads() {
        Server server = server();
        List<CompletableFuture<Api.Reply>> waiting = new ArrayList<>();
        while (waiting.size() <= ((QueuedThreadPool) server.getThreadPool()).getMaxThreads()) {
            // A few at a time, so that none is refused for want of a database connection on a busy machine.
            for (int i = 0; i < 5; i++) {
                waiting.add(wren.callAsync("POST", "/mcp", call("get_inbox", json("{'wait': '60s'}"))));
            }
            Eventually.await()
                    .until(() ->
                            server.getConnectors()[0].getConnectedEndPoints().size() >= waiting.size()
                                    || waiting.stream().anyMatch(CompletableFuture::isDone));
        }

        wren.send(json("{'to': '%s', 'content': 'Wake up'}", name));

        assertThat(waiting).allSatisfy(reply -> assertThat(textOf(reply.join())).contains("Wake up"));
    }

    @Test
    void everyMessageNeedsAKey() {
        wren.withKey(null).post("/mcp", request("tools/list", "{}")).expect(401);
        wren.withKey("wrong").post("/mcp", request("initialize", "{}")).expect(401);
    }

    @Test
    void aNotificationIsAcceptedAndThereIsNoStreamToOpen() {
        assertThat(wren.post("/mcp", json("{'jsonrpc': '2.0', 'method': 'notifications/cancelled'}"))
                        .status())
                .isEqualTo(202);
        wren.call("GET", "/mcp", null, "Accept", "text/event-stream").expect(405);
    }

    @Test
    void whatIsNotAnMcpMessageIsRefused() {
        assertThat(List.of(
                        "{",
                        "[]",
                        request("initialize", "[]"),
                        "{}",
                        json("{'jsonrpc': '2.0', 'id': {}, 'method': 'ping'}"),
                        json("{'jsonrpc': '2.0', 'id': 1, 'method': []}")))
                .allSatisfy(message -> wren.post("/mcp", message).expect(400));
        wren.post("/mcp", request("ping", "{}"), "MCP-Protocol-Version", "1999-01-01")
                .expect(400);
    }

    @Test
    void aRequestThatDoesNotFitGetsAJsonRpcError() {
        assertThat(errorOf(request("tools/dance", "{}"))).isEqualTo(-32601);
        assertThat(List.of(call("dance", "{}"), call("get_inbox", "[1]"), request("tools/call", "{}")))
                .allSatisfy(message -> assertThat(errorOf(message)).as(message).isEqualTo(-32602));
    }

    private int errorOf(String message) {
        return wren.post("/mcp", message).expect(200).at("/error/code").asInt();
    }

    private Server server() {
        var context = (WebServerApplicationContext)
                WebApplicationContextUtils.getWebApplicationContext(rouse.bean(ServletContext.class));
        return ((JettyWebServer) context.getWebServer()).getServer();
    }

    private static String call(String tool, String arguments) {
        return request("tools/call", json("{'name': '%s', 'arguments': %s}", tool, arguments));
    }

    private static String request(String method, String params) {
        return json("{'jsonrpc': '2.0', 'id': 1, 'method': '%s', 'params': %s}", method, params);
    }

    private static String textOf(Api.Reply reply) {
        return reply.expect(200).at("/result/content/0/text").asString();
    }
}
