package dev.rouse.faults;

import static java.util.Objects.requireNonNullElse;

import dev.rouse.testing.Api;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;

/**
 * Three accounts of one run: what senders had accepted, what recipients saw, and what Rouse says.
 *
 * @param deliveries by key, as the API lists them
 * @param notices how many name each delivery id
 * @param workflows by source_id
 * @param cutShort attempts that Rouse stopped waiting for, and that may so have reached their recipient at any time
 * @param unfenced attempts that a node began after its takeover, or that were taken from a node without one
 */
record Ledger(
        Set<String> accepted,
        Set<String> acceptedWorkflows,
        List<String> oddAnswers,
        List<Recipients.Call> calls,
        Map<String, Delivery> deliveries,
        Map<String, Integer> notices,
        Map<String, Workflow> workflows,
        Set<Attempt> cutShort,
        List<String> unfenced) {

    record Delivery(String id, String state, int attempt) {}

    record Workflow(String state, List<JsonNode> notices) {}

    record Attempt(String deliveryId, int number) {}

    private static final String ATTEMPTS = """
            with attempt as (
                select * from event
                where started_at is not null and sender_id in (select id from agent where name in (?, ?)))
            """;

    private static final String CUT_SHORT =
            ATTEMPTS + "select delivery_id, attempt from attempt where category in ('interrupted', 'timeout')";

    private static final String UNFENCED = ATTEMPTS + """
            select concat_ws(' ', delivery_id, attempt, node, started_at, at, type, category)
            from attempt
            where not exists(
                select from tenure
                where tenure.node = attempt.node and started_at between began and coalesce(ended, 'infinity')
                  and (ended <= at or category is distinct from 'interrupted' or type = 'trigger_canceled'))
            """;

    static Ledger of(Fleet fleet, Load load, Recipients recipients) {
        Api api = fleet.api();
        Map<String, Delivery> deliveries = new HashMap<>();
        readAll(
                api,
                "deliveries?from=" + load.sender + "&",
                item -> deliveries.put(
                        item.path("key").asString(),
                        new Delivery(
                                item.path("id").asString(),
                                item.path("state").asString(),
                                item.path("attempt").asInt())));
        Map<String, Integer> notices = new HashMap<>();
        readInbox(
                api,
                load.sender,
                notice -> notices.merge(notice.at("/payload/delivery_id").asString(), 1, Integer::sum));
        return new Ledger(
                load.accepted,
                load.acceptedWorkflows,
                List.copyOf(load.oddAnswers),
                recipients.calls(),
                deliveries,
                notices,
                workflowsOf(api, load.starter, notices),
                fleet.jdbc()
                        .sql(CUT_SHORT)
                        .params(load.sender, load.starter)
                        .query((row, number) -> new Attempt(row.getString(1), row.getInt(2)))
                        .set(),
                fleet.jdbc()
                        .sql(UNFENCED)
                        .params(load.sender, load.starter)
                        .query(String.class)
                        .list());
    }

    boolean wasCutShort(Recipients.Call call) {
        return cutShort.contains(new Attempt(call.deliveryId(), call.attempt()));
    }

    boolean succeeded(Recipients.Call call) {
        return call.answer() == Recipients.Answer.SUCCESS && !wasCutShort(call);
    }

    long count(String state) {
        return deliveries.values().stream()
                .filter(delivery -> delivery.state().equals(state))
                .count();
    }

    @Override
    public String toString() {
        return "%,d deliveries (%,d delivered, %,d failed, %,d notices), %,d workflows (%,d completed), %,d calls, %,d attempts cut short"
                .formatted(
                        accepted.size(),
                        count("delivered"),
                        count("failed"),
                        notices.values().stream().mapToInt(count -> count).sum(),
                        acceptedWorkflows.size(),
                        workflows.values().stream()
                                .filter(workflow -> workflow.state().equals("completed"))
                                .count(),
                        calls.size(),
                        cutShort.size());
    }

    /** @param otherNotices gets those that close no workflow, of which there should be none */
    private static Map<String, Workflow> workflowsOf(Api admin, String starter, Map<String, Integer> otherNotices) {
        Map<String, List<JsonNode>> notices = new HashMap<>();
        readInbox(
                admin,
                starter,
                notice -> notices.computeIfAbsent(
                                notice.at("/payload/workflow_id").asString(), id -> new ArrayList<>())
                        .add(notice));
        Map<String, Workflow> workflows = new HashMap<>();
        readAll(
                admin.as(starter),
                "workflows?",
                item -> workflows.put(
                        item.path("source_id").asString(),
                        new Workflow(
                                item.path("state").asString(),
                                requireNonNullElse(
                                        notices.remove(item.path("id").asString()), List.of()))));
        notices.forEach((about, strays) -> otherNotices.put("workflow " + about, strays.size()));
        return workflows;
    }

    private static void readInbox(Api api, String agent, Consumer<JsonNode> reader) {
        readAll(api, "agents/" + agent + "/inbox?status=all&", reader);
    }

    private static void readAll(Api api, String list, Consumer<JsonNode> reader) {
        String cursor = "";
        JsonNode page;
        do {
            page = api.get(list + "limit=500" + cursor).expect(200);
            page.path("items").forEach(reader);
            cursor = "&cursor=" + page.path("next_cursor").stringValue(null);
        } while (page.path("next_cursor").isString() && !page.path("items").isEmpty());
    }
}
