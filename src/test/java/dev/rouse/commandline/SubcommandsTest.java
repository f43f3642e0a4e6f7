package dev.rouse.commandline;

import static dev.rouse.testing.Api.json;
import static dev.rouse.testing.Recipient.inTurn;
import static dev.rouse.testing.Recipient.reply;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.rouse.json.Json;
import dev.rouse.testing.Api;
import dev.rouse.testing.Scratch;
import dev.rouse.testing.Typed;
import dev.rouse.testing.WithSender;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class SubcommandsTest extends WithSender {

    private static final String PULL = json("{'transport': {'type': 'pull'}}");

    private Typed rouse(String... arguments) {
        return Typed.against(admin, "", arguments);
    }

    private Typed asSender(String input, String... arguments) {
        return Typed.against(api, input, arguments);
    }

    @Test
    void sendTakesItsTextFromAnArgumentOrFromStandardInput() {
        String agent = admin.newAgent("{}");

        String id = asSender(
                        "unread",
                        "send",
                        agent,
                        "@pom.xml ${HOME}",
                        "--thread",
                        "pr:32 & co",
                        "--payload",
                        "{\"b\": 1.10, \"a\": 2}")
                .expect(0)
                .strip();
        asSender("Grüße\n", "send", agent).expect(0);

        assertThat(admin.delivery(id).path("thread_key").asString()).isEqualTo("pr:32 & co");
        assertThat(unread(agent))
                .extracting(message -> message.path("content").asString())
                .containsExactly("@pom.xml ${HOME}", "Grüße\n");
        assertThat(admin.get("agents/" + agent + "/inbox").body()).contains("{\"b\":1.10,\"a\":2}");
    }

    @Test
    void sendWaitPrintsTheResultAloneAndFailsWithTheDelivery() {
        String good = agent(reply(200, "\"Approved\""));
        String bad = agent(reply(400, "no such pull request"));

        assertThat(asSender("", "send", good, "Review", "--wait").expect(0)).isEqualTo("Approved\n");
        Typed both = asSender("", "send", good + "," + bad, "Review", "--wait");
        assertThat(both.expect(1)).isEqualTo(good + ":\n  Approved\n");
        assertThat(both.refusal(1)).contains(bad + ": failed", "no such pull request");
        assertThat(asSender("", "send", admin.newAgent("{}"), "Review", "--wait")
                        .refusal(1))
                .contains("stored");
    }

    @Test
    void aSendWhoseReplyIsLostIsRepeatedAndStoredOnce() throws IOException {
        String agent = admin.newAgent("{}");
        var requests = new AtomicInteger();
        HttpServer relay = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        relay.createContext("/", exchange -> {
            Api.Reply reply =
                    api.post("triggers", new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            if (requests.incrementAndGet() > 1) {
                exchange.getResponseHeaders().set("Content-Type", "application/json");
                exchange.sendResponseHeaders(reply.status(), 0);
                exchange.getResponseBody().write(reply.body().getBytes(UTF_8));
            }
            exchange.close();
        });
        relay.start();
        try {
            var through = new Api("http://127.0.0.1:" + relay.getAddress().getPort(), api.key());
            String id =
                    Typed.against(through, "", "send", agent, "Once").expect(0).strip();

            assertThat(requests).hasValue(2);
            assertThat(admin.items("deliveries?to=" + agent))
                    .extracting(each -> each.path("id").asString())
                    .containsExactly(id);
        } finally {
            relay.stop(0);
        }
    }

    @Test
    void aFailureIsFoundShownAndRetried() {
        String agent = agent(inTurn(reply(400, "no such pull request"), reply(200, "{\"approved\": true}")));
        String id = sendAndAwait("failed", agent, "'content': 'Review PR 32'");

        assertThat(rouse("status").expect(0)).contains("queued", id);
        assertThat(rouse("deliveries", "--state", "failed", "--to", agent)
                        .expect(0)
                        .lines())
                .hasSize(2)
                .last()
                .asString()
                .contains(id, "no such pull request");
        assertThat(rouse("show", id).expect(0)).contains("failed", "Review PR 32", "no such pull request");
        assertThat(rouse("logs", id, "-f").refusal(1)).contains("no such pull request");
        assertThat(rouse("retry", "--all", "--state", "failed", "--to", agent, "--dry-run")
                        .expect(0))
                .isEqualTo("1 would be retried\n");

        rouse("retry", id).expect(0);
        rouse("logs", id, "-f").expect(0);

        JsonNode shown = Json.MAPPER.readTree(rouse("show", id, "--json").expect(0));
        assertThat(shown).isEqualTo(admin.delivery(id));
        assertThat(rouse("show", shown.path("trigger_id").asString()).expect(0)).contains(id, "{\"approved\":true}");
        assertThat(rouse("retry", id).refusal(1)).contains("add --force");
        rouse("retry", id, "--force").expect(0);
    }

    @Test
    void pausingCancelingAndResumingShowInTheListsAndTheFeed() {
        String agent = admin.newAgent(PULL);
        assertThat(rouse("pause", agent, "--reason", "Upgrading").expect(0)).isEqualTo(agent + ": paused\n");
        String first = send(agent);
        String second = send(agent);

        try (Typed tail = rouse("tail", "--agent", agent)) {
            tail.awaitOutput("agent_held");
            assertThat(rouse("agents").expect(0)).containsPattern(agent + " +pull +paused +Upgrading");
            assertThat(rouse("status").expect(0)).containsPattern(agent + " +paused +Upgrading");
            String unknown = UUID.randomUUID().toString();
            assertThat(rouse("cancel", unknown, first).refusal(1)).contains(unknown);
            tail.awaitOutput(first);
            assertThat(rouse("cancel", "--all", "--state", "queued", "--to", agent)
                            .expect(0))
                    .isEqualTo("1 canceled\n");
            tail.awaitOutput(second);

            tail.stop().run();
            assertThat(rouse("resume", agent).expect(0)).isEqualTo(agent + ": active\n");
            assertThat(tail.refusal(1)).isEmpty();
        }
        assertThat(rouse("tail", "--agent", agent, "-n", "2", "--no-follow", "--json")
                        .expect(0)
                        .lines())
                .map(line -> Json.MAPPER.readTree(line).path("type").asString())
                .containsExactly("trigger_canceled", "agent_resumed");
    }

    @Test
    void aWorkflowIsCheckedStartedAwaitedAndCanceled() throws IOException {
        String agent = agent(reply(200, "\"done\""));
        String plan = json("{'tasks': [{'id': 'first', 'agent': '%s', 'content': '${input.what}'}]}", agent);
        String file =
                Files.writeString(Scratch.folder().resolve("plan.json"), plan).toString();

        assertThat(asSender("", "workflow", file, "--validate").expect(0)).isEqualTo("valid: first\n");
        assertThat(asSender("", "workflow", file, "--input", "{\"what\": \"x\"}", "--wait")
                        .expect(0))
                .containsPattern("first .* completed .* done");
        assertThat(asSender("", "workflow", file, "--wait").expect(1)).contains("failed");

        String id = asSender(json("{'tasks': [{'id': 'rest', 'wait': '20d'}]}"), "workflow", "-")
                .expect(0)
                .strip();
        assertThat(rouse("cancel", id).expect(0)).isEqualTo("workflow " + id + ": canceled\n");
        assertThat(rouse("show", id).expect(0)).contains("rest", "canceled");
    }

    @Test
    void aDeliveryToAPersonIsAnsweredOrRefused() {
        String person = admin.newAgent(json("{'transport': {'type': 'manual'}}"));
        String approved = send(person);
        String refused = send(person);

        assertThat(rouse("answer", approved, "--result", "{\"approved\": true}").expect(0))
                .endsWith("delivered\n");
        rouse("answer", refused, "Not on a Friday", "--refuse").expect(0);

        assertThat(admin.delivery(approved).at("/result/approved").asBoolean()).isTrue();
        assertThat(admin.delivery(refused).at("/last_error/message").asString()).contains("Not on a Friday");
        rouse("answer", approved, "Something else").refusal(1);
    }

    @Test
    void usersTextCannotSendTerminalCodes() {
        String codes = "a\u001b]0;title\u0007b\u001b[2Jc\u009b1md\u202Ee\bf\u001b[31mg";
        String agent = agent(reply(200, Json.write(codes)));
        Typed sent = asSender(codes, "send", agent, "--subject", codes, "--wait");
        sent.expect(0);
        String id = admin.items("deliveries?to=" + agent).get(0).path("id").asString();
        rouse("pause", agent, "--reason", codes + "\nforged row").expect(0);

        for (Typed typed : List.of(
                sent,
                rouse("show", id),
                rouse("show", id, "--json"),
                rouse("deliveries", "--to", agent),
                rouse("agents"),
                rouse("status"),
                rouse("tail", "--agent", agent, "--no-follow"))) {
            assertThat(typed.expect(0)).contains("title").doesNotContainPattern("[\\p{Cc}\\u202E&&[^\\n]]|\\n *forged");
        }
        assertThat(rouse("show", codes).refusal(1)).doesNotContain("\u001b");
        assertThat(Json.MAPPER
                        .readTree(rouse("show", id, "--json").expect(0))
                        .path("result")
                        .asString())
                .isEqualTo(codes);
    }

    @Test
    void mistakesAreNamed() {
        assertThat(rouse("sned", "lumen").refusal(2)).contains("\"sned\" is not a command", "send");
        assertThat(rouse("send").refusal(2)).contains("TO", "rouse send --help");
        assertThat(rouse("cancel", "--to", "lumen").refusal(2)).contains("--all");
        assertThat(rouse("send", "nobody-here", "x").refusal(1)).contains("nobody-here", "unknown_recipient");
        assertThat(rouse("send", sender, "x", "--delay", "30").refusal(1)).contains("needs a unit");
        assertThat(rouse("send", sender, "--payload", "{").refusal(1)).contains("--payload is not JSON");
        assertThat(rouse("pause", "../admin").refusal(1)).contains("neither an id nor a name");
        assertThat(rouse("workflow", "missing.json").refusal(1)).contains("missing.json cannot be read");
        assertThat(asSender("", "status").refusal(1)).contains("admin key");
        assertThat(Typed.against(admin.withKey("wrong"), "", "send", sender, "x")
                        .refusal(1))
                .contains("unknown or revoked");
        assertThat(Typed.against(new Api("127.0.0.1:8080", "key"), "", "status").refusal(1))
                .contains("ROUSE_URL must have the form");
        assertThat(Typed.against(new Api("http://127.0.0.1:" + Scratch.freePort(), "key"), "", "send", "a", "x")
                        .refusal(1))
                .contains("cannot be reached");
    }

    @Test
    void onlySettingsMeanServing() {
        assertThat(List.of(new String[0], new String[] {"--server.port=9090", "--debug"}))
                .noneMatch(RouseCommand::isMeant);
        assertThat(List.of("stauts", "--help", "-h", "--json"))
                .allMatch(arg -> RouseCommand.isMeant(new String[] {"--rouse.lease=5s", arg}));
    }

    @Test
    void theHelpShowsHowToSendFollowAndRetry() {
        assertThat(rouse("--help").expect(0))
                .contains("rouse send lumen", "rouse logs ID -f", "rouse retry ID", "ROUSE_URL");
        assertThat(rouse("send", "--help").expect(0)).contains("--wait", "--thread", "--json");
    }
}
