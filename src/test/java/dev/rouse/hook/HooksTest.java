package dev.rouse.hook;

import static dev.rouse.testing.Api.json;
import static dev.rouse.testing.Checked.assertProblem;
import static dev.rouse.testing.Checked.text;
import static dev.rouse.testing.Checked.texts;
import static dev.rouse.testing.Eventually.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.database.Signals;
import dev.rouse.failure.KnownSecrets;
import dev.rouse.json.Json;
import dev.rouse.testing.Api;
import dev.rouse.testing.Recipient;
import dev.rouse.testing.Scratch;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class HooksTest extends WithHook {

    @Test
    void referencesKeepTheirTypesExceptInText() {
        put(name, "token", """
                'trigger': {'to': '${body.to}', 'priority': '${body.level}', 'thread_key': 'pr:${body.n}', 'subject': '${body.none}',
                 'content': '${body.labels}', 'type': '${headers[`X-Kind`]}', 'payload': {'n': '${body.n}', 'text': '<${body.text}>'}}
                """).expect(201);

        call(
                        json(
                                "{'to': '%s', 'level': 'high', 'n': 1.50, 'none': null, 'labels': ['a'], 'text': '\\', ${body.n}'}",
                                reader),
                        "x-kind",
                        "opened")
                .expect(202);

        JsonNode message = unread(reader).get(0);
        assertThat(Stream.of("/from", "/priority", "/thread_key", "/content", "/type", "/payload/text")
                        .map(field -> text(message, field)))
                .containsExactly(sender, "high", "pr:1.50", "[\"a\"]", "opened", "<\", ${body.n}>");
        assertThat(message.at("/payload/n").toString()).isEqualTo("1.50");
        assertThat(message.path("subject").isString()).isFalse();
    }

    @Test
    void aRequestThatTheConditionRejectsOrCannotTestStartsNothing() {
        put(name, "token", """
                'when': [{'ref': '${body.action}', 'in': ['opened', 'synchronize']}, {'ref': '${body.pr.draft}', 'not_equals': true}],
                'trigger': {'to': 'READER', 'payload': '${body.pr.draft}'}
                """).expect(201);

        for (String body : List.of(
                "{'action': 'closed'}",
                "{'action': 'opened'}",
                "{'action': 'opened', 'pr': {'draft': true}}",
                "[]",
                "")) {
            assertThat(text(call(json(body)).expect(200), "/outcome")).isEqualTo("ignored");
        }
        call(json("{'action': 'synchronize', 'pr': {'draft': false}}")).expect(202);

        assertThat(payloads()).containsExactly("false");
        assertThat(notices()).isEmpty();
    }

    @Test
    void aWorkflowFillsInItsOwnReferencesAndNoneThatCameFromOutside() {
        Recipient worker = recipient(Recipient.reply(200, "private"));
        put(name, "token", """
                'workflow': {'input': {'title': '${body.title}'}, 'output': ['${body.title}', '${first.result}'], 'tasks': [
                  {'id': 'first', 'agent': 'WORKER'},
                  {'id': 'second', 'agent': 'WORKER', 'depends_on': 'first', 'for_each': '${body.items}',
                   'when': {'ref': '${input.title}', 'equals': '${body.title}'},
                   'subject': '${body.price}${first.result}', 'content': '${body.title}|${input.title}|${item}', 'payload': '${body}'}]}
                """.replace("WORKER", admin.newAgent(worker.agent())))
                .expect(201);
        String title = "${first.result} $${x} ${";
        String body = json("{'title':'%s','price':'5$','items':['${index}']}", title);

        String id = text(call(body, "Idempotency-Key", "e1").expect(202), "/workflow_id");
        JsonNode workflow = admin.get("workflows/" + id + "?wait=30s").expect(200);

        JsonNode call = worker.awaitCalls(2).get(1).json();
        assertThat(text(call, "/subject")).isEqualTo("5$private");
        assertThat(text(call, "/content")).isEqualTo(title + "|" + title + "|${index}");
        assertThat(call.path("payload").toString()).isEqualTo(body);
        assertThat(texts(workflow.path("output").values(), "")).containsExactly(title, "private");
        assertThat(text(call(body.replace('5', '6'), "Idempotency-Key", "e1").expect(200), "/workflow_id"))
                .isEqualTo(id);
    }

    @Test
    void twoHooksThatGetOneEventEachRunOnceHoweverOftenItComes() {
        List<String> hooks = List.of(name, name + "-b");
        hooks.forEach(hook -> put(
                        hook, "token", "'trigger': {'to': 'READER', 'content': '" + hook + "', 'payload': '${body}'}")
                .expect(201));

        List<Integer> statuses = IntStream.range(0, 20)
                .mapToObj(i -> anyone.withKey(secret)
                        .callAsync("POST", "/hooks/" + hooks.get(i % 2), "" + i / 10, "Idempotency-Key", "e1"))
                .toList()
                .stream()
                .map(reply -> reply.join().status())
                .toList();

        assertThat(statuses)
                .containsOnly(200, 202)
                .filteredOn(status -> status == 202)
                .hasSize(2);
        assertThat(texts(unread(reader), "/content")).containsExactlyInAnyOrderElementsOf(hooks);
        assertThat(notices()).isEmpty();
    }

    @Test
    void aHookThatOnlyStoresAnEventDoesNotKeepAnotherFromRunningIt() {
        Recipient worker = recipient(Recipient.ok());
        put(name, "token", "'trigger': {'to': 'READER', 'wake': false, 'payload': '${body}'}")
                .expect(201);
        put(name + "-b", "token", "'trigger': {'to': '" + admin.newAgent(worker.agent()) + "', 'payload': '${body}'}")
                .expect(201);
        for (String hook : List.of(name, name + "-b/")) {
            anyone.withKey(secret)
                    .post("/hooks/" + hook, "1", "Idempotency-Key", "e1")
                    .expect(202);
        }
        assertThat(worker.awaitCalls(1)).hasSize(1);
    }

    @Test
    void aNullInTheBodyIsNoWordInTheContent() {
        put(name, "token", "'trigger': {'to': 'READER', 'content': 'Review: ${body.text}'}")
                .expect(201);
        anyone.withKey(secret).post("/hooks/" + name, "{\"text\": null}").expect(202);
        assertThat(texts(unread(reader), "/content")).containsExactly("Review: ");
    }

    @Test
    void aMisspeltAgentIsRefusedBesideOneThatIsAReference() {
        assertThat(put(
                                name,
                                "token",
                                "'workflow': {'tasks': [{'id': 'a', 'agent': '${body.team}'}, {'id': 'b', 'agent': 'lumne'}]}")
                        .body())
                .contains("lumne", "unknown");
    }

    @Test
    void aTemplatesOwnSourceIdNamesTheEvent() {
        String fields = "'trigger': {'to': 'READER', 'source_id': 'sha:${body.sha}', 'content': '${body.text}%s'}";
        put(name, "token", fields.formatted("")).expect(201);
        put(name + "-b", "token", fields.formatted("!")).expect(201);

        for (String key : List.of("first", "second")) {
            call(json("{'sha': 'a', 'text': 'x'}"), "Idempotency-Key", key);
            call(json("{'sha': 'b'}"), "Idempotency-Key", key);
            anyone.withKey(secret).post("/hooks/" + name + "-b", json("{'sha': 'a', 'text': 'x'}"));
        }

        assertThat(sourceIds()).containsExactly("sha:a", "sha:a@" + name + "-b");
        assertThat(texts(notices(), "/payload/event_id")).containsExactly("sha:b");
    }

    @Test
    void aRequestThatCannotBeSentIsKeptInOneNoticeWithoutCredentialsAndRunsOnceTheHookIsMended() {
        put(name, "token", "'trigger': {'to': 'READER', 'content': '${body.titel}'}")
                .expect(201);
        String body = json("{'title': 'Hello', 'echo': '%s'}", secret);
        String[] headers = {"Idempotency-Key", "e1", "X-Gateway", "hunter2", "Cookie", "id=hunter2"};

        assertThat(text(call(body, headers).expect(200), "/outcome")).isEqualTo("failed");
        call(body, headers).expect(200);

        assertThat(texts(notices(), "/type")).containsExactly("hook_failed");
        JsonNode notice = notices().get(0);
        assertThat(text(notice, "/content")).contains(name, "trigger.content", "${body.titel}");
        assertThat(text(notice, "/payload/body/title")).isEqualTo("Hello");
        assertThat(notice.toString()).doesNotContain(secret, "hunter2");
        assertThat(allPages(admin, "agents/admin/inbox?type=hook_failed"))
                .filteredOn(alert -> text(alert, "/payload/hook").equals(name))
                .singleElement()
                .matches(alert -> !alert.toString().contains("Hello"));

        put(name, "token", "'trigger': {'to': 'READER', 'content': '${body.title}'}")
                .expect(200);
        call(body, headers).expect(202);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'to': 'nobody', 'key': 'k'}    | unknown_recipient
            {'to': {}, 'key': 'k'}          | invalid_request
            {'to': 'admin', 'key': 'a\\nb'} | invalid_request
            {'to': 'admin'                  | malformed_json
            """)
    void eachCauseIsNamedInTheNotice(String body, String code) {
        put(name, "token", "'trigger': {'to': '${body.to}', 'thread_key': '${body.key}'}")
                .expect(201);

        call(json(body)).expect(200);

        assertThat(texts(notices(), "/payload/error_code")).containsExactly(code);
        assertThat(notices().get(0).at("/payload/body").toString()).contains("to");
    }

    @Test
    void theSecretIsNeverShownNorPassedOn() {
        String plain = Scratch.name("not-random");
        Recipient echo = recipient(Recipient.reply(200, "It is " + plain));
        String spec = json(
                "{'verify': 'token', 'secret': '%s', 'trigger': {'to': '%s', 'payload': '${headers}'}}",
                plain, admin.newAgent(echo.agent()));

        String shown = admin.put("hooks/" + name, spec).body()
                + admin.get("hooks/" + name).body()
                + allPages(admin, "hooks?limit=9");
        String id = text(
                anyone.withKey(plain)
                        .post("/hooks/" + name, "{}", "X-Api-Key", "hunter2", "X-Kind", "a")
                        .expect(202),
                "/trigger_id");

        assertThat(shown).contains("(hidden)", "/hooks/" + name).doesNotContain(plain);
        assertThat(admin.get("triggers/" + id + "?wait=30s").body())
                .contains("It is ***", "x-kind")
                .doesNotContain(plain, "hunter2");
        assertProblem(admin.put("hooks/" + name, spec.replace(plain, "(hidden)")), 400, "invalid_request", "secret");
    }

    @Test
    void theSecretOfAHookThatAnotherNodeSavedIsMaskedToo() {
        String plain = Scratch.name("saved\"else\\where");
        open("token");
        rouse.database()
                .jdbc()
                .sql("update hook set spec = replace(spec, ?, ?) where name = ?")
                .params(Json.write(secret), Json.write(plain), name)
                .update();

        rouse.bean(Signals.class).send(Signals.Kind.HOOKS);

        await().until(() -> KnownSecrets.mask(plain).equals("***"));
    }

    @Test
    void onlyVerifiedRequestsCountAgainstTheRateLimit() {
        put(name, "token", "'rate_limit': {'count': 2, 'per': '1h'}, 'trigger': {'to': 'READER'}")
                .expect(201);
        IntStream.range(0, 50).forEach(i -> post("{}").expect(401));

        call("1").expect(202);
        call("2").expect(202);

        assertProblem(call("3"), 429, "rate_limited", "2 requests in 1h");
        put(name, "token", "'rate_limit': {'count': 2, 'per': '1ms'}, 'trigger': {'to': 'READER'}")
                .expect(200);
        call("3").expect(202);
    }

    @Test
    void aBodyMayHaveEightMebibytes() {
        put(name, "token", "'trigger': {'to': 'READER', 'payload': '${body.n}'}")
                .expect(201);
        String body = json("{'pad':'%s','n':7}", "x".repeat((8 << 20) - 16));

        call(body).expect(202);
        assertProblem(call(body + " "), 413, "body_too_large", "8 MiB");

        assertThat(payloads()).containsExactly("7");
    }

    @Test
    void theLatestVerifiedRequestsAreListedUntilTheHookIsDeleted() {
        open("token");
        post("{}", "Idempotency-Key", "unsigned").expect(401);
        IntStream.range(0, 25).forEach(i -> call("{}", "Idempotency-Key", "e" + Math.min(i, 23)));

        List<JsonNode> requests = await().until(
                        () -> admin.items("hooks/" + name + "/requests"),
                        items -> texts(items, "/outcome").contains("repeated"));

        assertThat(texts(requests, "/event_id"))
                .hasSize(20)
                .startsWith("e23", "e23", "e22")
                .endsWith("e5");
        assertProblem(anyone.get("/hooks/" + name), 405, "method_not_allowed");
        admin.delete("hooks/" + name).expect(204);
        assertProblem(call("{}"), 404, "not_found", name);
        assertProblem(anyone.post("/hooks", "{}"), 404, "not_found");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            none  | 'trigger': {'to': 'READER'}                                           | verify: must be one of github
            token | 'trigger': {'to': ['${body.to}', 'nobody']}                           | trigger.to: there is no agent "nobody"
            token | 'trigger': {'to': 'READER', 'ttl': 30, 'content': '${body}'}          | trigger.ttl: 30 needs a unit
            token | 'trigger': {'to': 'READER', 'threadKey': '${body.n}'}                 | trigger.threadKey: is not a known field
            token | 'trigger': {'to': 'READER', 'content': '${tick}'}                     | trigger.content: "${tick}" is not a reference
            token | 'trigger': {'to': 'READER', 'content': '${headers.Authorization}'}    | not Authorization
            token | 'trigger': {'to': 'READER', 'source_id': 'fixed'}                     | trigger.source_id: would make
            token | 'when': {'ref': 'action', 'equals': 1}, 'trigger': {'to': 'READER'}   | when.ref: must be one reference
            token | 'workflow': {'tasks': '${body.tasks}'}                                | workflow.tasks: must be a list
            token | 'workflow': {'tasks': [{'id': '${body.id}', 'wait': '1s'}]}           | .id:
            token | 'workflow': {'tasks': [{'id': 'body', 'wait': '1s'}]}                 | give the task another id
            token | 'workflow': {'name': '${input}', 'tasks': [{'id': 'a', 'wait': '1s'}]} | workflow.name: "${input}" is not a reference
            token | 'workflow': {'tasks': [{'id': 'a', 'agent': '${body.to}', 'content': '${b.result}'}]} | workflow.tasks.a.content: "${b.result}" refers to no task
            """)
    void aMistakeIsRefusedWhenItIsSaved(String verify, String fields, String words) {
        Api.Reply reply = put(name, verify, fields);

        assertThat(reply.status()).isIn(400, 422);
        assertThat(text(reply.json(), "/detail")).contains(words);
        call("{}").expect(404);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            'secret': 'x'                                | verify: is required
            'verify': 'github'                           | secret: is required
            'verify': 'github', 'secret': ' '            | secret: must not be empty
            'verify': 'standard', 'secret': 'whsec_a!b'  | secret: must be whsec_
            'verify': 'token', 'secret': 'x', 'from': 'nobody' | from: there is no agent
            """)
    void noHookIsOpenWithoutAWayToVerifyAndASender(String fields, String words) {
        assertThat(text(
                        admin.put("hooks/" + name, json("{" + fields + ", 'trigger': {'to': 'admin'}}"))
                                .json(),
                        "/detail"))
                .contains(words);
    }

    private Api.Reply call(String body, String... headers) {
        return anyone.withKey(secret).post("/hooks/" + name, body, headers);
    }
}
