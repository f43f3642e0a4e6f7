package dev.rouse.agent;

import static dev.rouse.testing.Api.json;
import static dev.rouse.testing.Checked.assertProblem;
import static dev.rouse.testing.Checked.text;
import static dev.rouse.testing.Recipient.ok;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.standardwebhooks.Webhook;
import com.standardwebhooks.exceptions.WebhookVerificationException;
import dev.rouse.testing.Recipient;
import dev.rouse.testing.TestDatabase;
import dev.rouse.testing.TestRouse;
import dev.rouse.testing.WithSender;
import java.net.http.HttpHeaders;
import java.time.Duration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** On a Rouse with a rouse.yaml. Its clock stays true until the last test, since signatures hold the time. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ConfiguredAgentsTest extends WithSender {

    private static Recipient declared;
    private static TestRouse own;

    ConfiguredAgentsTest() {
        super(own);
    }

    @BeforeAll
    static void start() {
        declared = new Recipient(ok());
        own = TestRouse.start(
                TestDatabase.create(),
                """
                rouse:
                  defaults:
                    retry: {max_attempts: 5, backoff: [1h]}
                    timeout: 5s
                    rerun: Never
                  agents:
                    ci.bot:
                      transport:
                        type: http
                        url: %s
                        headers: {X-Path: "is ${PATH}", X-Version: 1.10}
                      rules: [{match: '\\${PATH}', category: auth}]
                    my_bot:
                    MyBot: {timeout: 1m}
                """.formatted(declared.url()),
                "--rouse.defaults.ttl=2h",
                "--rouse.defaults.timeout=7s");
    }

    @AfterAll
    static void stop() {
        own.close();
        declared.close();
    }

    @Test
    void aDeclaredAgentTakesVariablesInHeadersAndNowhereElse() {
        sendAndAwait("delivered", "ci.bot");

        assertThat(declared.calls().get(0).headers().getFirst("X-Path")).isEqualTo("is " + System.getenv("PATH"));
        assertThat(declared.calls().get(0).headers().getFirst("X-Version")).isEqualTo("1.10");
        assertThat(text(admin.get("agents/ci.bot").expect(200), "/rules/0/match"))
                .isEqualTo("\\${PATH}");
    }

    @Test
    void theApiCannotReplaceOrDeleteADeclaredAgent() {
        assertProblem(admin.put("agents/my_bot", "{}"), 409, "agent_declared");
        assertProblem(admin.delete("agents/mybot"), 409, "agent_declared");
    }

    @Test
    void defaultsServeAgentsThatStateNoneAndTheCommandLineBeatsTheFile() {
        assertThat(admin.get("agents/my_bot").expect(200).path("effective").toString())
                .contains(
                        json("'retry':{'max_attempts':5,'backoff':['1h']},'timeout':'7s','rerun':'never','ttl':'2h'"));
        assertThat(text(admin.get("agents/mybot").expect(200), "/effective/timeout"))
                .isEqualTo("1m");
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void callsVerifyWithTheStandardWebhooksLibraryAndTheOldSecretSignsForADay() throws Exception {
        Recipient recipient = recipient(ok());
        String first = text(admin.put("agents/signed", recipient.agent()).expect(201), "/signing_secret");
        admin.put("agents/signed", recipient.agent(QUICK)).expect(200);

        String id = sendAndAwait("delivered", "signed", "'content': 'Grüße 😀'");
        verify(first, recipient.calls().get(0));
        assertThat(recipient.calls().get(0).headers().getFirst("webhook-id"))
                .isEqualTo(id)
                .doesNotContain(".");

        String second = text(admin.post("agents/signed/rotate-secret").expect(200), "/signing_secret");
        sendAndAwait("delivered", "signed");
        verify(first, recipient.calls().get(1));
        verify(second, recipient.calls().get(1));
        assertThatThrownBy(() -> verify(second, recipient.calls().get(0)))
                .isInstanceOf(WebhookVerificationException.class);

        rouse.advanceClock(Duration.ofHours(24));
        String lastId = sendAndAwait("delivered", "signed");
        Recipient.Received last = recipient.calls().get(2);
        assertThat(last.headers().getFirst("webhook-signature"))
                .isEqualTo(new Webhook(second)
                        .sign(lastId, Long.parseLong(last.headers().getFirst("webhook-timestamp")), last.body()));
    }

    private static void verify(String secret, Recipient.Received call) throws Exception {
        new Webhook(secret).verify(call.body(), HttpHeaders.of(call.headers(), (name, value) -> true));
    }
}
