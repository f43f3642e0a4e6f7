package dev.rouse.faults;

import static java.util.Objects.requireNonNullElse;

import dev.rouse.json.EnumNames;
import dev.rouse.testing.Api;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/**
 * Three accounts of one run: what senders had accepted, what recipients saw, and what Rouse says.
 *
 * @param deliveries by key, as the API lists them
 * @param notices how many name each delivery id
 * @param replies the receipts in the replies that name each delivery id
 * @param workflows by source_id
 * @param cutShort attempts that Rouse stopped waiting for, and that may so have reached their recipient at any time;
 *     each with the category of its error
 * @param confirmed attempts whose report of success Rouse took
 * @param unfenced attempts that a node began after its takeover, or that were taken from a node without one
 */
record Ledger(
        Set<String> accepted,
        Set<String> acceptedWorkflows,
        List<String> oddAnswers,
        List<Recipients.Call> calls,
        Map<String, Delivery> deliveries,
        Map<String, Integer> notices,
        Map<String, List<String>> replies,
        Map<String, Workflow> workflows,
        Map<Attempt, String> cutShort,
        Set<Attempt> confirmed,
        List<String> unfenced) {

    /**
     * @param category that of its last error
     * @param receipt the last line of its result
     */
    record Delivery(String id, Recipients.Agent agent, String state, int attempt, String category, String receipt) {}

    record Workflow(String state, List<JsonNode> notices) {}

    record Attempt(String deliveryId, int number) {
        static Attempt of(Recipients.Call call) {
            return new Attempt(call.deliveryId(), call.attempt());
        }
    }

    private static final String OF_LOAD = "sender_id in (select id from agent where name in (?, ?))";

    private static final String CUT_SHORT = """
            select delivery_id, attempt, category
            from event
            where started_at is not null and category in ('interrupted', 'timeout') and
            """ + OF_LOAD;

    static Ledger of(Fleet fleet, Load load, Recipients recipients) {
        Api api = fleet.api();
        Map<String, Recipients.Agent> agents =
                recipients.agents.stream().collect(Collectors.toMap(Recipients.Agent::name, agent -> agent));
        Map<String, Delivery> deliveries = new HashMap<>();
        readAll(api, "deliveries?from=" + load.sender + "&", item -> {
            deliveries.put(
                    item.path("key").asString(),
                    new Delivery(
                            item.path("id").asString(),
                            agents.get(item.path("to").asString()),
                            item.path("state").asString().intern(),
                            item.path("attempt").asInt(),
                            item.at("/last_error/category").stringValue(""),
                            receiptIn(item.path("result"))));
        });
        Map<String, Integer> notices = new HashMap<>();
        Map<String, List<String>> replies = new HashMap<>();
        readInbox(api, load.sender, item -> {
            String about = item.at("/payload/delivery_id").asString();
            if (item.path("type").asString().equals("trigger_reply")) {
                replies.computeIfAbsent(about, id -> new ArrayList<>()).add(receiptIn(item.at("/payload/result")));
            } else {
                notices.merge(about, 1, Integer::sum);
            }
        });
        return new Ledger(
                load.accepted,
                load.acceptedWorkflows,
                List.copyOf(load.oddAnswers),
                recipients.calls(),
                deliveries,
                notices,
                replies,
                workflowsOf(api, load.starter, notices),
                fleet
                        .jdbc()
                        .sql(CUT_SHORT)
                        .params(load.sender, load.starter)
                        .query((row, number) ->
                                Map.entry(new Attempt(row.getString(1), row.getInt(2)), row.getString(3)))
                        .list()
                        .stream()
                        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue, (first, second) -> first)),
                recipients.confirmed,
                fleet.jdbc()
                        .sql("select what from unfenced where " + OF_LOAD)
                        .params(load.sender, load.starter)
                        .query(String.class)
                        .list());
    }

    boolean wasCutShort(Recipients.Call call) {
        return cutShort.containsKey(Attempt.of(call));
    }

    boolean succeeded(Recipients.Call call) {
        return call.answer() == Recipients.Answer.SUCCESS && !wasCutShort(call);
    }

    long count(Recipients.Transport transport, String state) {
        return deliveries.values().stream()
                .filter(delivery -> delivery.agent().transport() == transport
                        && delivery.state().equals(state))
                .count();
    }

    @Override
    public String toString() {
        var text = new StringBuilder(
                "%,d deliveries, %,d notices, %,d workflows (%,d completed), %,d attempts cut short, %,d replies, %,d messages merged%n"
                        .formatted(
                                accepted.size(),
                                notices.values().stream()
                                        .mapToInt(count -> count)
                                        .sum(),
                                acceptedWorkflows.size(),
                                workflows.values().stream()
                                        .filter(workflow -> workflow.state().equals("completed"))
                                        .count(),
                                cutShort.size(),
                                replies.size(),
                                calls.stream()
                                        .filter(Recipients.Call::wasMerged)
                                        .count()));
        text.append("         delivered    failed     calls     large unfinished cut short\n");
        for (Recipients.Transport transport : Recipients.Transport.values()) {
            List<Recipients.Call> own = calls.stream()
                    .filter(call -> call.agent().transport() == transport)
                    .toList();
            text.append("%-8s %,9d %,9d %,9d %,9d %,10d %,9d%n"
                    .formatted(
                            EnumNames.of(transport),
                            count(transport, "delivered"),
                            count(transport, "failed"),
                            own.size(),
                            own.stream().filter(Recipients.Call::largeReply).count(),
                            own.stream()
                                    .filter(call -> call.answer() == Recipients.Answer.UNFINISHED)
                                    .count(),
                            own.stream().filter(this::wasCutShort).count()));
        }
        return text.toString();
    }

    private static String receiptIn(JsonNode result) {
        String text = result.stringValue("");
        return text.substring(text.lastIndexOf('\n') + 1);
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
