package dev.rouse.transport;

import static dev.rouse.testing.Api.json;
import static dev.rouse.testing.Checked.text;
import static dev.rouse.testing.Recipient.ok;
import static dev.rouse.testing.Recipient.reply;
import static org.assertj.core.api.Assertions.assertThat;

import com.standardwebhooks.Webhook;
import dev.rouse.json.Json;
import dev.rouse.testing.Api;
import dev.rouse.testing.Recipient;
import dev.rouse.testing.Scratch;
import dev.rouse.testing.TestDatabase;
import dev.rouse.testing.TestRouse;
import dev.rouse.testing.WithSender;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** An HTTP transport's method, body and references in its URL. */
class ShapedCallTest extends WithSender {

    private final List<String> requestLines = new CopyOnWriteArrayList<>();
    private final Recipient service = recipient((call, exchange) -> {
        requestLines.add(exchange.getRequestMethod() + " " + exchange.getRequestURI());
        ok().answer(call, exchange);
    });

    @Test
    void theBodyIsTheFilledTemplateAndTheSignatureCoversIt() throws Exception {
        String name = Scratch.name("slack");
        String spec = spec(
                "",
                "'body': {'text': '${call.subject}: ${call.content}', 'n': '${call.payload.n}', 'fixed': [1.50, true, null]}");
        String secret = text(admin.put("agents/" + name, spec).expect(201), "/signing_secret");
        String content = "a \"quote\", \"x\": \\ \n ${call.from} 😀";

        deliver(Map.of("to", name, "subject", "Hi", "content", content, "payload", Map.of("n", 7)));

        Recipient.Received call = service.calls().get(0);
        assertThat(call.json().propertyNames()).containsExactly("text", "n", "fixed");
        assertThat(text(call.json(), "/text")).isEqualTo("Hi: " + content);
        assertThat(call.body()).endsWith(json("'n':7,'fixed':[1.50,true,null]}"));
        assertThat(call.headers().get("Content-Type")).containsExactly("application/json");
        assertSigned(call, secret);
    }

    @Test
    void aFieldThatTheCallLeavesOutIsEmptyInTextAndNullByItself() {
        String agent = admin.newAgent(spec(
                "?thread=${call.thread_key}",
                "'body': ['<${call.subject}${call.last_error.message}>', '${call.content}', '${call.earlier}']"));

        sendAndAwait("delivered", agent);

        assertThat(requestLines).containsExactly("POST /wake?thread=");
        assertThat(service.calls().get(0).body()).isEqualTo(json("['<>',null,[]]"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            plain-1.2_~         | plain-1.2_~
            ../../admin         | ..%2F..%2Fadmin
            a?b=1&c=2#d         | a%3Fb%3D1%26c%3D2%23d
            //other.example/@x  | %2F%2Fother.example%2F%40x
            %2e%2e              | %252e%252e
            ..;\\ +ü             | ..%3B%5C%20%2B%C3%BC
            """)
    void textStaysOneSegmentAndOneQueryValue(String content, String encoded) {
        String agent = admin.newAgent(spec("/${call.content}/notes?q=${call.content}&v=1"));

        deliver(Map.of("to", agent, "content", content));

        assertThat(requestLines).containsExactly("POST /wake/%1$s/notes?q=%1$s&v=1".formatted(encoded));
        assertThat(text(service.calls().get(0).json(), "/content")).isEqualTo(content);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            /${call.content}/x                | 'content': '..'                | a segment of the path
            /${call.content}                  | 'content': '.'                 | a segment of the path
            /${call.subject}${call.content}   | 'subject': '.', 'content': '.' | a segment of the path
            /%2E${call.content};v=1           | 'content': '.'                 | a segment of the path
            /${call.content}                  | 'content': ''                  | null or empty
            /pr-${call.thread_key}            | 'content': 'x'                 | null or empty
            ?id=${call.payload.id}            | 'payload': {'other': 1}        | no value at
            """)
    void aCallThatWouldGoToAnotherResourceFailsUnsent(String rest, String fields, String cause) {
        JsonNode failed = api.delivery(sendAndAwait("failed", admin.newAgent(spec(rest)), fields));

        assertThat(text(failed, "/last_error/message")).contains("url: ", cause);
        assertThat(text(failed, "/last_error/category")).isEqualTo("invalid");
        assertThat(text(failed, "/last_error/may_have_run")).isEqualTo("false");
        assertThat(text(failed, "/attempt")).isEqualTo("1");
        assertThat(service.calls()).isEmpty();
    }

    @Test
    void messagesThatDoNotFitHoldNoOthersBack() {
        String agent = admin.newAgent(spec("/${call.content}", "'body': {'id': '${call.payload.id}'}"));

        sendAndAwait("failed", agent, "'payload': {'id': 1}", "'content': '" + "ü".repeat(2_000) + "'");
        IntStream.range(0, 6).forEach(i -> sendAndAwait("failed", agent, "'content': 'x'"));
        sendAndAwait("delivered", agent, "'payload': {'id': 1}", "'content': 'x'");

        assertThat(notices()).hasSize(7);
        assertThat(requestLines).containsExactly("POST /wake/x");
    }

    @ParameterizedTest
    @CsvSource({"GET, false", "delete, false", "PUT, true", "Patch, true"})
    void theMethodDecidesWhetherTheCallIsSent(String method, boolean sendsCall) throws Exception {
        String name = Scratch.name("rest");
        JsonNode agent = admin.put("agents/" + name, spec("", "'method': '" + method + "'"))
                .expect(201);

        sendAndAwait("delivered", name);
        sendAndAwait("delivered", name);

        String upperCase = method.toUpperCase(Locale.ROOT);
        Recipient.Received call = service.calls().get(1);
        assertThat(text(agent, "/transport/method")).isEqualTo(upperCase);
        assertThat(requestLines).containsExactly(upperCase + " /wake", upperCase + " /wake");
        assertThat(call.body().isEmpty()).isNotEqualTo(sendsCall);
        assertSigned(call, text(agent, "/signing_secret"));
    }

    @Test
    void aBodyMayHaveItsOwnContentType() {
        String agent = admin.newAgent(
                spec(
                        "",
                        "'method': 'DELETE', 'body': '${call.payload}', 'headers': {'content-type': 'application/vnd.api+json'}"));

        sendAndAwait("delivered", agent, "'payload': {'z': 1.0, 'a': 2}");

        assertThat(service.calls().get(0).headers().get("Content-Type")).containsExactly("application/vnd.api+json");
        assertThat(service.calls().get(0).body()).isEqualTo(json("{'z':1.0,'a':2}"));
    }

    @Test
    void anAsyncRecipientReportsWithTheTokenFromItsBody() {
        service.behave(reply(202, ""));
        String id = send(admin.newAgent(spec("", "'async': true, 'body': {'callback': '${call.attempt_token}'}")));

        String token = text(service.awaitCalls(1).get(0).json(), "/callback");
        api.withKey(token)
                .post("deliveries/" + id + "/complete", json("{'result': 1}"))
                .expect(200);

        api.awaitState(id, "delivered");
    }

    @Test
    void aPatchChangesAndRemovesPartsOfTheBodyAndKeepsTheHiddenUrl() {
        String agent =
                admin.newAgent(spec("/${call.from}?key=${call.content}", "'body': {'a': 1, 'b': {'c': 2, 'd': 3}}"));
        String shown = text(admin.get("agents/" + agent).expect(200), "/transport/url");

        admin.call(
                        "PATCH",
                        "agents/" + agent,
                        json("{'transport': {'url': '%s', 'body': {'b': {'c': null}, 'e': '${call.content}'}}}", shown))
                .expect(200);
        sendAndAwait("delivered", agent, "'content': 'x'");

        assertThat(shown).endsWith("/wake/${call.from}?key=(hidden)");
        assertThat(requestLines).containsExactly("POST /wake/" + sender + "?key=x");
        assertThat(service.calls().get(0).body()).isEqualTo(json("{'a':1,'b':{'d':3},'e':'x'}"));
    }

    @ParameterizedTest
    @ValueSource(ints = {301, 404, 410})
    void aResourceThatIsNotThereFailsOnlyItsOwnMessage(int status) {
        String agent = admin.newAgent(spec("/${call.content}"));
        service.behave(reply(status, ""));
        for (int i = 0; i < 4; i++) {
            assertThat(text(
                            api.delivery(sendAndAwait("failed", agent, "'content': 'deleted'")),
                            "/last_error/category"))
                    .isEqualTo("invalid");
        }

        assertThat(text(admin.get("agents/" + agent).expect(200), "/status/state"))
                .isEqualTo("active");
    }

    @Test
    void aHeaderIsFilledInAndStaysOneHeader() {
        String agent = admin.newAgent(
                spec(
                        "",
                        "'headers': {'Idempotency-Key': '${call.idempotency_key}', 'X-About': 'on ${call.subject}', 'X-Plain': '${other}'}"));

        sendAndAwait("failed", agent, "'subject': 'a\\r\\nX-Added: b'");
        String id = sendAndAwait("delivered", agent, "'subject': 'PR 32'");

        assertThat(service.calls()).hasSize(1);
        assertThat(Stream.of("Idempotency-Key", "X-About", "X-Plain")
                        .map(service.calls().get(0).headers()::get))
                .containsExactly(List.of(id), List.of("on PR 32"), List.of("${other}"));
    }

    @Test
    void aFallbackHasItsOwnShape() {
        String spec = json(
                "{'transport': {'type': 'http', 'url': '%s', 'body': {'first': '${call.content}'}}, 'fallback': {'type': 'http', 'url': '%s/${call.content}', 'method': 'PUT', 'body': {'second': '${call.content}'}}}",
                recipient(reply(429, "", "Retry-After", "3600")).url(), service.url());

        sendAndAwait("delivered", admin.newAgent(spec), "'content': 'x'");

        assertThat(requestLines).containsExactly("PUT /wake/x");
        assertThat(service.calls().get(0).body()).isEqualTo(json("{'second':'x'}"));
    }

    @Test
    void aReferenceUnderASecretNameIsNotMaskedInErrors() {
        String id = sendAndAwait("failed", admin.newAgent(spec("?token=${call.payload.ticket}")));

        assertThat(text(api.delivery(id), "/last_error/message")).contains("${call.payload.ticket}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            'url': 'http://${call.from}.example/'                     | transport.url: may hold references only
            'url': 'http://127.0.0.1${call.content}/'                 | transport.url: may hold references only
            'url': 'http://127.0.0.1:${call.content}'                 | transport.url: may hold references only
            'url': '${call.content}'                                  | transport.url: may hold references only
            'url': 'http:/${call.content}/127.0.0.1/'                 | transport.url: needs a host
            'url': 'http://127.0.0.1/?a=1&${call.content}=2'          | transport.url: may hold references only
            'url': 'http://127.0.0.1/#${call.content}'                | transport.url: may hold references only
            'url': 'http://127.0.0.1/%2${call.content}'               | transport.url: is not a URL
            'url': 'http://127.0.0.1/${call.contnet}'                 | is not a reference
            'url': 'http://127.0.0.1/', 'body': {'a': '${content}'}   | transport.body:
            'url': 'http://127.0.0.1/', 'body': '{a: ${call.from}}'   | not JSON written as text
            'url': 'http://127.0.0.1/', 'body': {}, 'method': 'GET'   | cannot be sent with GET
            'url': 'http://127.0.0.1/', 'body': {}, 'async': true     | needs ${call.attempt_token}
            'url': 'http://127.0.0.1/', 'headers': {'host': '${call.to}'} | transport.headers.host: cannot refer
            'url': 'http://127.0.0.1/', 'method': 'CONNECT'           | transport.method: must be one of
            """)
    void aMistakeIsRefusedWhenItIsSaved(String fields, String detail) {
        Api.Reply refusal =
                admin.put("agents/misshapen", json("{'transport': {'type': 'http', %s}}", fields.replace('\'', '"')));

        assertThat(text(refusal.expect(400), "/detail")).contains(detail);
    }

    @Test
    void everyFieldOfTheCallCanBeReferredTo() {
        sendAndAwait("delivered", admin.newAgent(spec("")), "'payload': 1");
        JsonNode plain = service.calls().get(0).json();
        String body = plain.propertyNames().stream()
                .map(field -> "'%1$s': '${call.%1$s}'".formatted(field))
                .collect(Collectors.joining(", ", "'body': {", "}"));

        sendAndAwait("delivered", admin.newAgent(spec("", body)), "'payload': 1");

        assertThat(service.calls().get(1).json().propertyNames()).containsExactlyElementsOf(plain.propertyNames());
    }

    @Test
    void rouseYamlFillsVariablesAtTheStartAndReferencesAtEachCall() {
        try (var own = TestRouse.start(TestDatabase.create(), """
                rouse:
                  agents:
                    slack:
                      transport:
                        type: http
                        url: "%s${HOME}/${call.type}"
                        body: {text: "${call.content}", mrkdwn: false, limit: 3, version: "2"}
                """.formatted(service.url()))) {
            own.admin().awaitState(own.admin().send(json("{'to': 'slack', 'content': '${HOME}'}")), "delivered");

            assertThat(requestLines).containsExactly("POST /wake" + System.getenv("HOME") + "/message");
            assertThat(service.calls().get(0).body())
                    .isEqualTo(json("{'text':'${HOME}','mrkdwn':false,'limit':3,'version':'2'}"));
            assertThat(text(own.admin().get("agents/slack").expect(200), "/transport/url"))
                    .endsWith("/wake(hidden)/${call.type}");
        }
    }

    /** The library's verify would also want the time of day, and other tests move this Rouse's clock. */
    private static void assertSigned(Recipient.Received call, String secret) throws Exception {
        String id = call.headers().getFirst("webhook-id");
        long time = Long.parseLong(call.headers().getFirst("webhook-timestamp"));
        assertThat(call.headers().getFirst("webhook-signature"))
                .isEqualTo(new Webhook(secret).sign(id, time, call.body()));
    }

    private void deliver(Map<String, Object> trigger) {
        api.awaitState(api.send(Json.write(trigger)), "delivered");
    }

    private String spec(String restOfUrl, String... fields) {
        String further =
                Stream.of(fields).map(field -> ", " + field.replace('\'', '"')).collect(Collectors.joining());
        return json("{'transport': {'type': 'http', 'url': '%s'%s}}", service.url() + restOfUrl, further);
    }
}
