package dev.rouse.admin;

import static dev.rouse.testing.Api.json;
import static dev.rouse.testing.Checked.text;
import static dev.rouse.testing.Recipient.ok;
import static dev.rouse.testing.Recipient.reply;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.agent.Agents;
import dev.rouse.agent.SigningSecrets;
import dev.rouse.faults.Proxy;
import dev.rouse.testing.Api;
import dev.rouse.testing.Eventually;
import dev.rouse.testing.Scratch;
import dev.rouse.testing.TestDatabase;
import dev.rouse.testing.TestRouse;
import dev.rouse.testing.WithSender;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The database commits, its answer is lost, and the node tries again. */
class LostAcknowledgementTest extends WithSender {

    private static Proxy network;
    private static TestRouse own;

    LostAcknowledgementTest() {
        super(own);
    }

    @BeforeAll
    static void start() {
        network = new Proxy(TestDatabase.create());
        own = TestRouse.start(network.database(), "");
    }

    @AfterAll
    static void stop() throws IOException {
        own.close();
        network.close();
    }

    @Test
    void aRotationKeepsTheSecretThatIsInUse() {
        String name = Scratch.name("agent");
        String inUse = text(admin.put("agents/" + name, "{}").expect(201), "/signing_secret");

        JsonNode rotated = losingCommitOf("whsec_", () -> admin.post("agents/" + name + "/rotate-secret"))
                .expect(200);

        SigningSecrets secrets = rouse.bean(Agents.class).require(name).secrets();
        assertThat(secrets.current()).isEqualTo(text(rotated, "/signing_secret"));
        assertThat(secrets.previous()).isEqualTo(inUse);
    }

    @Test
    void aNewAgentIsStillShownItsSecret() {
        JsonNode created = losingCommitOf("whsec_", () -> admin.put("agents/unheard", "{}"))
                .expect(201);

        assertThat(text(created, "/signing_secret"))
                .isEqualTo(rouse.bean(Agents.class).require("unheard").secrets().current());
    }

    @Test
    void aPauseIsSeen() {
        String agent = agent(ok());
        admin.get("agents/" + agent).expect(200);

        losingCommitOf(
                        "unheard reason",
                        () -> admin.post("agents/" + agent + "/pause", json("{'reason': 'unheard reason'}")))
                .expect(200);

        assertThat(text(admin.get("agents/" + agent).json(), "/status/state")).isEqualTo("paused");
    }

    @Test
    void aBulkRetryRunsItsWorkOnceAndCountsIt() {
        String agent = agent(ok());
        String id = sendAndAwait("delivered", agent, "'type': 'unheard-retry'");
        String request = json("{'filter': {'state': 'delivered', 'to': '%s'}, 'force': true}", agent);

        JsonNode retried = losingCommitOf("unheard-retry", () -> admin.post("admin/deliveries/retry", request))
                .expect(200);

        assertThat(retried.path("count").asInt()).isOne();
        assertThat(api.awaitState(id, "delivered").path("attempts")).hasSize(2);
    }

    @Test
    void aClaimStrandsNoDelivery() {
        String worker = admin.newAgent(json("{'transport': {'type': 'pull'}, 'rerun': 'never'}"));
        String id = admin.send(json("{'to': '%s'}", worker));
        Supplier<Api.Reply> claim = () -> admin.post("agents/" + worker + "/claim");

        Api.Reply first = losingCommitOf("rouse claim", claim);

        JsonNode call = (first.status() == 200
                        ? first
                        : Eventually.await().until(claim::get, reply -> reply.status() == 200))
                .json();
        assertThat(text(call, "/delivery_id")).isEqualTo(id);
        assertThat(call.path("attempt").asInt()).isOne();
    }

    @Test
    void aBatchClaimStrandsNoDelivery() {
        String worker = admin.newAgent(json("{'transport': {'type': 'pull'}, 'rerun': 'never'}"));
        List<String> ids = List.of(send(worker), send(worker), send(worker));
        Supplier<Api.Reply> claim = () -> admin.post("agents/" + worker + "/claim/batch");
        List<JsonNode> calls = new ArrayList<>(
                losingCommitOf("rouse claim", claim).json().path("items").values());

        Eventually.await().until(() -> {
            calls.addAll(claim.get().json().path("items").values());
            return calls.size() >= ids.size();
        });

        assertThat(calls).map(call -> text(call, "/delivery_id")).containsExactlyInAnyOrderElementsOf(ids);
        assertThat(calls).allMatch(call -> call.path("attempt").asInt() == 1);
    }

    private static Api.Reply losingCommitOf(String text, Supplier<Api.Reply> call) {
        int lost = network.lostReplies();
        network.loseCommitOf(text);
        Api.Reply reply = call.get();
        assertThat(network.lostReplies()).isEqualTo(lost + 1);
        return reply;
    }
}
