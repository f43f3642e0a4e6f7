package dev.rouse.trigger;

import static dev.rouse.testing.Api.json;
import static dev.rouse.testing.Checked.assertProblem;
import static dev.rouse.testing.Checked.text;
import static dev.rouse.testing.Recipient.ok;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.testing.Api;
import dev.rouse.testing.Eventually;
import dev.rouse.testing.Recipient;
import dev.rouse.testing.TestDatabase;
import dev.rouse.testing.TestRouse;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import tools.jackson.databind.JsonNode;

/** Customers who subscribe to a shop's events, on a Rouse whose agents only receive unless they say otherwise. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ManySubscribersTest {

    private static final int CUSTOMERS = 5_000;

    @AutoClose
    private static final Recipient ENDPOINTS = new Recipient(ok());

    @AutoClose
    private static final TestRouse ROUSE = TestRouse.start(TestDatabase.create(), """
            rouse:
              defaults: {may_send_to: []}
              agents:
                shop: {may_send_to: ["*"]}
                ledger: {subscribes: ["refund.*"]}
            """);

    private static final Api ADMIN = ROUSE.admin();
    private static final Api SHOP = ADMIN.as("shop");
    private static List<Api> customers;

    @BeforeAll
    static void subscribe() {
        customers = IntStream.range(0, CUSTOMERS)
                .parallel()
                .mapToObj(i -> {
                    ADMIN.put("agents/customer-" + i, ENDPOINTS.agent("'subscribes': ['invoice.*']"))
                            .expect(201);
                    return ADMIN.as("customer-" + i);
                })
                .toList();
    }

    @Test
    @Order(1)
    void oneTopicReachesEachOnceAndNoneLearnsOfTheOthers() {
        String id = text(
                SHOP.post("triggers", json("{'topic': 'invoice.paid', 'thread_key': 'invoice:1'}"))
                        .expect(202),
                "/id");

        awaitEnd(id);

        assertThat(ENDPOINTS.calls())
                .map(call -> text(call.json(), "/to"))
                .hasSize(CUSTOMERS)
                .doesNotHaveDuplicates();
        for (int i = 0; i < CUSTOMERS; i += 250) {
            Api customer = customers.get(i);
            String name = "customer-" + i;
            String seen = Stream.of(
                            "triggers/" + id,
                            "deliveries",
                            "agents",
                            "agents/" + name + "/inbox?status=all",
                            "threads/messages?thread_key=invoice:1",
                            "activity?order=newest",
                            "activity?trigger_id=" + id)
                    .map(path -> customer.get(path).expect(200).toString())
                    .collect(Collectors.joining());
            assertThat(Pattern.compile("customer-\\d+").matcher(seen).results().map(found -> found.group()))
                    .containsOnly(name);
            assertProblem(customer.post("triggers", json("{'topic': 'invoice.paid'}")), 403, "forbidden");
        }
    }

    @Test
    @Order(2)
    void deletingSubscribersDuringAPublishDisturbsNoOther() {
        int before = ENDPOINTS.calls().size();
        Set<String> deleted = new HashSet<>();
        deleteIfIdle(0, deleted);

        CompletableFuture<Api.Reply> publishing = SHOP.callAsync("POST", "triggers", json("{'topic': 'invoice.sent'}"));
        for (int i = 1; !publishing.isDone() && i < CUSTOMERS / 2; i++) {
            deleteIfIdle(i, deleted);
        }
        JsonNode trigger = awaitEnd(text(publishing.join().expect(202), "/id"));

        List<String> kept = IntStream.range(0, CUSTOMERS)
                .mapToObj(i -> "customer-" + i)
                .filter(name -> !deleted.contains(name))
                .toList();
        Set<String> called = ENDPOINTS.calls().stream()
                .skip(before)
                .map(call -> text(call.json(), "/to"))
                .collect(Collectors.toSet());
        assertThat(kept).allMatch(called::contains);
        assertThat(called).doesNotContain("customer-0");
        assertThat(trigger.path("deliveries").values())
                .allMatch(delivery ->
                        text(delivery, "/state").equals("delivered") || deleted.contains(text(delivery, "/to")));
        assertThat(SHOP.items("agents/shop/inbox")).isEmpty();
    }

    @Test
    @Order(3)
    void aBatchHasALimitOnItsSubscribers() {
        String batch =
                json("{'triggers': [%s]}", String.join(",", Collections.nCopies(5, json("{'topic': 'invoice.void'}"))));

        assertProblem(SHOP.post("triggers/batch", batch), 400, "limit_exceeded", "10000");
    }

    @Test
    @Order(4)
    void aDeclaredAgentSubscribes() {
        assertThat(text(SHOP.post("triggers", json("{'topic': 'refund.made'}")).expect(202), "/to/0"))
                .isEqualTo("ledger");
    }

    private static void deleteIfIdle(int customer, Set<String> deleted) {
        if (ADMIN.delete("agents/customer-" + customer).status() == 204) {
            deleted.add("customer-" + customer);
        }
    }

    private static JsonNode awaitEnd(String id) {
        return Eventually.patiently()
                .until(
                        () -> SHOP.get("triggers/" + id + "?wait=30s").expect(200),
                        trigger -> trigger.path("deliveries")
                                .valueStream()
                                .noneMatch(delivery -> delivery.path("ended_at").isNull()));
    }
}
