package dev.rouse.testing;

import static dev.rouse.testing.Api.json;
import static dev.rouse.testing.Checked.text;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import tools.jackson.databind.JsonNode;

/** Gives each test a sender of its own, and afterwards cancels what it left open and closes its recipients. */
public abstract class WithSender {

    /** Retries that need no clock to be moved, and failures that never hold the agent. */
    protected static final String QUICK = "'retry': {'backoff': ['10ms']}, 'outage_after': 0, 'pause_after': 0";

    protected final TestRouse rouse;
    protected final Api admin;
    protected final String sender;
    protected final Api api;
    private final List<Recipient> recipients = new ArrayList<>();

    protected WithSender() {
        this(TestRouse.shared());
    }

    protected WithSender(TestRouse rouse) {
        this.rouse = rouse;
        this.admin = rouse.admin();
        this.sender = admin.newAgent("{}");
        this.api = admin.as(sender);
    }

    @AfterEach
    void leaveNothingOpen() {
        for (String state : List.of("queued", "running", "retrying")) {
            admin.post("admin/deliveries/cancel", json("{'filter': {'state': '%s', 'from': '%s'}}", state, sender))
                    .expect(200);
        }
        recipients.forEach(Recipient::close);
    }

    protected Recipient recipient(Recipient.Behaviour behaviour) {
        var recipient = new Recipient(behaviour);
        recipients.add(recipient);
        return recipient;
    }

    /** A new HTTP agent that answers in this way. */
    protected String agent(Recipient.Behaviour behaviour, String... fields) {
        return admin.newAgent(recipient(behaviour).agent(fields));
    }

    /** A trigger with further fields in single-quoted JSON. */
    protected static String trigger(String to, String... fields) {
        return Stream.concat(Stream.of("'to': '" + to + "'"), Stream.of(fields))
                .collect(Collectors.joining(", ", "{", "}"))
                .replace('\'', '"');
    }

    /** Returns the delivery's id. */
    protected String send(String to, String... fields) {
        return api.send(trigger(to, fields));
    }

    protected String sendAndAwait(String state, String to, String... fields) {
        String id = send(to, fields);
        api.awaitState(id, state);
        return id;
    }

    protected String stateOf(String deliveryId) {
        return text(admin.delivery(deliveryId), "/state");
    }

    protected List<JsonNode> unread(String agent) {
        return admin.items("agents/" + agent + "/inbox");
    }

    protected List<JsonNode> notices() {
        return unread(sender);
    }

    /** Every item of a list, read page by page. The path ends in a query. */
    protected static List<JsonNode> allPages(Api caller, String path) {
        List<JsonNode> items = new ArrayList<>();
        String cursor = "";
        do {
            JsonNode page = caller.get(path + "&cursor=" + cursor).expect(200);
            items.addAll(page.path("items").values());
            cursor = page.path("items").isEmpty()
                    ? null
                    : page.path("next_cursor").stringValue(null);
        } while (cursor != null);
        return items;
    }
}
