package dev.rouse.hook;

import static dev.rouse.testing.Api.json;
import static dev.rouse.testing.Checked.text;

import dev.rouse.agent.SigningSecrets;
import dev.rouse.testing.Api;
import dev.rouse.testing.Scratch;
import dev.rouse.testing.WithSender;
import java.util.List;

/** Gives each test a hook of its own, and an agent whose inbox shows what the hook has sent. */
abstract class WithHook extends WithSender {

    protected final String reader = admin.newAgent("{}");
    protected final String name = Scratch.name("hook");
    protected final String secret = SigningSecrets.generate();
    protected final Api anyone = admin.withKey(null);

    /** The fields are single-quoted JSON, in which READER stands for that agent. */
    protected Api.Reply put(String hook, String verify, String fields) {
        return admin.put(
                "hooks/" + hook,
                json(
                        "{'verify': '%s', 'secret': '%s', 'from': '%s', %s}",
                        verify,
                        secret,
                        sender,
                        fields.replace('\'', '"').replace("READER", reader).replace('`', '\'')));
    }

    /** A hook that passes the whole body on. */
    protected void open(String verify) {
        put(name, verify, "'trigger': {'to': 'READER', 'payload': '${body}'}").expect(201);
    }

    protected Api.Reply post(String body, String... headers) {
        return anyone.post("/hooks/" + name, body, headers);
    }

    protected List<String> payloads() {
        return unread(reader).stream()
                .map(item -> item.path("payload").toString())
                .toList();
    }

    protected List<String> sourceIds() {
        return unread(reader).stream()
                .map(item ->
                        text(admin.get("triggers/" + text(item, "/trigger_id")).json(), "/source_id"))
                .toList();
    }
}
