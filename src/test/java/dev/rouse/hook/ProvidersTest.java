package dev.rouse.hook;

import static dev.rouse.testing.Api.json;
import static dev.rouse.testing.Checked.assertProblem;
import static dev.rouse.testing.Checked.text;
import static dev.rouse.testing.Checked.texts;
import static dev.rouse.testing.Checked.time;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.stripe.net.Webhook;
import dev.rouse.testing.Api;
import dev.rouse.testing.GitHubEvents;
import java.net.URLEncoder;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.HmacAlgorithms;
import org.apache.commons.codec.digest.HmacUtils;
import org.eclipse.jetty.http.HttpFields;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Stripe's and the standard's own libraries sign their requests. GitHub and Slack are held to their documented examples. */
class ProvidersTest extends WithHook {

    private static final String FORM = "application/x-www-form-urlencoded";

    private final long now = rouse.now().getEpochSecond();

    @Test
    void gitHubsDocumentedSignatureIsAccepted() {
        admin.put(
                        "hooks/" + name,
                        json(
                                "{'verify': 'github', 'secret': '%s', 'trigger': {'to': '%s', 'content': '${body}'}}",
                                "It's a Secret to Everybody", reader))
                .expect(201);

        post(
                        "Hello, World!",
                        "Content-Type",
                        "text/plain",
                        "X-Hub-Signature-256",
                        "sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17")
                .expect(202);

        assertThat(texts(unread(reader), "/content")).containsExactly("Hello, World!");
    }

    @Test
    void gitHubSendsJsonOrAFormAndBeginsWithAPing() {
        open("github");
        String body = "{\"title\":\"50% + größer & 😀\"}";
        String form = "payload=" + URLEncoder.encode(body, UTF_8);

        assertThat(text(
                        post(body, GitHubEvents.headers(secret, "ping", "d-0", body))
                                .expect(200),
                        "/outcome"))
                .isEqualTo("handshake");
        post(body, GitHubEvents.headers(secret, "push", "d-1", body)).expect(202);
        post(body, GitHubEvents.headers(secret, "push", "d-1", body)).expect(200);
        post(form, asForm(GitHubEvents.headers(secret, "push", "d-2", form))).expect(202);
        assertProblem(
                post(body + " ", GitHubEvents.headers(secret, "push", "d-3", body)),
                401,
                "unauthorized",
                "does not match");
        assertProblem(post(body, GitHubEvents.headers("another", "ping", "d-4", body)), 401, "unauthorized");
        assertProblem(post(body, "X-Hub-Signature", "sha1=0"), 401, "unauthorized", "X-Hub-Signature-256: is missing");

        assertThat(payloads()).containsExactly(body, body);
        assertThat(sourceIds()).containsExactly("d-1", "d-2");
        assertThat(notices()).isEmpty();
    }

    @Test
    void stripeSignsATimeAndMaySendAnEventAgainWithAnotherBody() throws Exception {
        open("stripe");
        String body = json("{'id':'evt_1','pending_webhooks':2}");
        String again = body.replace('2', '1');
        String header = "t=%d,v1=%s,v1=%s,v0=x".formatted(now, "0".repeat(64), stripe(now, body));
        assertThat(Webhook.Signature.verifyHeader(body, header, secret, 0)).isTrue();

        post(body, "Stripe-Signature", header).expect(202);
        JsonNode repeat = post(again, "Stripe-Signature", "t=%d,v1=%s".formatted(now + 1, stripe(now + 1, again)))
                .expect(200);
        for (String wrong : List.of(
                "t=%d,v0=%s".formatted(now, stripe(now, body)),
                "t=%d,v1=%s".formatted(now + 1, stripe(now, body)),
                "t=%d,v1=%s".formatted(now - 400, stripe(now - 400, body)),
                "t=%d,v1=%s".formatted(now + 400, stripe(now + 400, body)),
                "t=" + Long.MAX_VALUE,
                "t=,v1",
                ",")) {
            assertProblem(post(body, "Stripe-Signature", wrong), 401, "unauthorized", "Stripe-Signature");
        }

        assertThat(sourceIds()).containsExactly("evt_1");
        assertThat(text(repeat, "/trigger_id")).isEqualTo(text(unread(reader).get(0), "/trigger_id"));
        assertThat(notices()).isEmpty();
    }

    @Test
    void slackGetsItsChallengeBackAndOtherwiseAnEmpty200() {
        open("slack");
        String challenge = json("{'type': 'url_verification', 'challenge': '3eZ<b>', 'token': 'x'}");
        String event = json("{'type':'event_callback','event_id':'Ev1'}");
        String command = "command=%2Fask&text=why+not%3F&trigger_id=13.7";
        String click = "payload=" + URLEncoder.encode(json("{'type':'block_actions','trigger_id':'14.8'}"), UTF_8);

        assertThat(post(challenge, slack(now, challenge)).expect(200).toString())
                .isEqualTo(json("{'challenge':'3eZ<b>'}"));
        assertThat(List.of(
                        post("ssl_check=1&token=x", "Content-Type", FORM),
                        post(event, slack(now, event)),
                        post(event, slack(now + 60, event)),
                        post(command, asForm(slack(now, command))),
                        post(click, asForm(slack(now, click)))))
                .allMatch(reply -> reply.status() == 200 && reply.body().isEmpty());
        post(challenge).expect(401);
        post(challenge, slack(now, event)).expect(401);
        assertProblem(post(event, slack(now - 400, event)), 401, "unauthorized", "5 minutes");

        assertThat(sourceIds()).containsExactly("Ev1", "13.7", "14.8");
        assertThat(text(unread(reader).get(1), "/payload/text")).isEqualTo("why not?");
    }

    @Test
    void slacksDocumentedSignatureIsAccepted() {
        String body = "token=xyzz0WbapA4vBCDEFasx0q6G&team_id=T1DC2JH3J&team_domain=testteamnow&channel_id=G8PSS9T3V"
                + "&channel_name=foobar&user_id=U2CERLKJA&user_name=roadrunner&command=%2Fwebhook-collect&text="
                + "&response_url=https%3A%2F%2Fhooks.slack.com%2Fcommands%2FT1DC2JH3J%2F397700885554%2F96rGlfmibIGlgcZRskXaIFfN"
                + "&trigger_id=398738663015.47445629121.803a0bc887a14d10d2c447fce8b6703c";
        var request = new HookRequest(
                HttpFields.build()
                        .add("X-Slack-Request-Timestamp", "1531420618")
                        .add(
                                "X-Slack-Signature",
                                "v0=a2114d57b48eac39b9ad189dd8316235a7b4a8d21a10bd27519666489c69b503"),
                body.getBytes(UTF_8));
        var slack = new Slack("8f742231b10e8888abcd99yyyzzz85a5");

        slack.verify(request, Instant.ofEpochSecond(1531420618 + 300));

        assertThatThrownBy(() -> slack.verify(request, Instant.ofEpochSecond(1531420618 + 301)))
                .hasMessageContaining("5 minutes");
    }

    @Test
    void aSlackCommandThatQuotesTheCertificateCheckIsStillACommand() {
        open("slack");
        String command = "trigger_id=1&text=" + URLEncoder.encode("&ssl_check=1&", UTF_8);

        post(command, asForm(slack(now, command))).expect(200);

        assertThat(payloads()).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"webhook", "svix"})
    void aStandardWebhookSignsItsIdToo(String prefix) throws Exception {
        open("standard");
        var library = new com.standardwebhooks.Webhook(secret);
        String signatures = "v1,b2xk v1a,other " + library.sign("msg_1", now, "{}");

        post("{}", standard(prefix, "msg_1", now, signatures)).expect(202);
        post("{}", standard(prefix, "msg_1", now, signatures)).expect(200);
        post("{}", standard(prefix, "msg_2", now, signatures)).expect(401);
        post("{}", standard(prefix, "msg_3", now - 400, library.sign("msg_3", now - 400, "{}")))
                .expect(401);

        assertThat(sourceIds()).containsExactly("msg_1");
    }

    @Test
    void aTokenIsTheSecretItselfAndNoKeyOfRouse() {
        open("token");
        Api caller = anyone.withKey(secret);

        caller.post("/hooks/" + name, "1", "Idempotency-Key", "k").expect(202);
        caller.post("/hooks/" + name, "1", "Idempotency-Key", "k").expect(200);
        caller.post("/hooks/" + name, "{\"curl\":1}", "Content-Type", FORM).expect(202);
        caller.post("/hooks/" + name, "2", "Idempotency-Key", "k".repeat(300)).expect(202);
        caller.post("/hooks/" + name, "2", "Idempotency-Key", "k".repeat(300)).expect(200);
        post("3").expect(401);
        admin.post("/hooks/" + name, "3").expect(401);
        caller.get("hooks/" + name).expect(401);

        assertThat(payloads()).containsExactly("1", "{\"curl\":1}", "2");
    }

    private String stripe(long time, String body) throws Exception {
        return Webhook.Util.computeHmacSha256(secret, time + "." + body);
    }

    private String[] slack(long time, String body) {
        return new String[] {
            "X-Slack-Request-Timestamp", "" + time,
            "X-Slack-Signature",
                    "v0=" + new HmacUtils(HmacAlgorithms.HMAC_SHA_256, secret).hmacHex("v0:" + time + ":" + body)
        };
    }

    private static String[] standard(String prefix, String id, long time, String signatures) {
        return new String[] {prefix + "-id", id, prefix + "-timestamp", "" + time, prefix + "-signature", signatures};
    }

    private static String[] asForm(String[] headers) {
        return Stream.concat(Stream.of(headers), Stream.of("Content-Type", FORM))
                .toArray(String[]::new);
    }
}
