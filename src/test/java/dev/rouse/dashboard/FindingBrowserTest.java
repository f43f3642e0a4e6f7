package dev.rouse.dashboard;

import static dev.rouse.testing.Api.json;
import static dev.rouse.testing.Recipient.ok;
import static dev.rouse.testing.Recipient.reply;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.testing.Eventually;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;

class FindingBrowserTest extends WithBrowser {

    @Test
    void oneBoxFindsADeliveryAmongFiveHundredByIdSourceIdOrText() {
        String agent = admin.newAgent("{}");
        String id = send(
                agent, "'source_id': 'wanted-81'", "'subject': 'Nightly build'", "'content': 'Please review PR 32'");
        String others = IntStream.range(0, 500)
                .mapToObj(n -> trigger(agent, "'source_id': 'other-" + n + "'"))
                .collect(Collectors.joining(","));
        api.post("triggers/batch", "{\"triggers\": [" + others + "]}").expect(202);

        browser.logIn("/ui/deliveries");
        browser.awaitText("tbody", "other-499");
        for (String query : List.of("wanted-81", "pr 32", id)) {
            browser.open("/ui/deliveries");
            browser.type("q", query + Keys.ENTER);
            browser.awaitText("#filters", "Clear");
            assertThat(browser.texts("tbody tr")).singleElement().asString().contains("Nightly build", "wanted-81");
        }
    }

    @Test
    void onAPhoneTheFilterIsFoldedAwayUntilItIsWantedOrSet() {
        String agent = admin.newAgent("{}");
        send(agent);
        send(admin.newAgent("{}"));

        browser.usePhone();
        browser.logIn("/ui/deliveries");
        browser.awaitTrue("document.querySelector('tbody tr').getBoundingClientRect().bottom < innerHeight");
        browser.driver().findElement(By.id("unfold")).click();
        browser.type("to", agent + Keys.ENTER);

        browser.awaitTexts("tbody .name", sender + " → " + agent);
        browser.awaitTrue("document.querySelector('[name=to]').checkVisibility()");
    }

    @Test
    void deliveriesAreFilteredByTime() {
        String agent = admin.newAgent("{}");
        send(agent, "'subject': 'Earlier'");
        rouse.advanceClock(Duration.ofSeconds(4));
        String between = Search.inField(rouse.now().minusSeconds(1));
        send(agent, "'subject': 'Later'");

        browser.logIn("/ui/deliveries?to=" + agent);
        browser.run("document.querySelector('[name=since]').value = '" + between + "'");
        browser.click("Filter");
        browser.awaitTexts("tbody .clamp", "Later");
        browser.open("/ui/deliveries?to=" + agent + "&until=" + between);
        browser.awaitTexts("tbody .clamp", "Earlier");
    }

    @Test
    void anAgentIsFoundByAPartOfItsName() {
        admin.put("agents/night-myra-2", json("{'description': 'Sorts the mail'}"))
                .expect(201);
        send("night-myra-2", "'subject': 'For Myra'");

        browser.logIn("/ui/agents");
        browser.type("name", "MYRA" + Keys.ENTER);
        browser.awaitTexts("tbody .name", "night-myra-2");
        browser.awaitText("tbody", "Sorts the mail");

        browser.open("/ui/deliveries?to=myra");
        browser.click("night-myra-2");
        browser.awaitText("tbody", "For Myra");
    }

    @Test
    void aNoticeLeadsToTheFailedDeliveryOrTheWorkflow() {
        String agent = agent(reply(400, "no such branch"));
        String id = sendAndAwait("failed", agent);
        String workflow = startWorkflow("{'tasks': [{'id': 'only', 'agent': '%s'}]}", agent);
        Eventually.await().until(() -> notices().size() == 2);

        browser.logIn("/ui/agents/" + sender + "/inbox");
        browser.click("Open the workflow");
        browser.awaitText("h1", workflow);
        browser.open("/ui/deliveries/" + notices().get(0).path("id").asString());
        browser.click("Open the delivery");
        browser.awaitText("main", id, "no such branch", "Delivery to " + agent);
    }

    @Test
    void theFailedOneOfFortyTasksIsInViewUnderItsWholeName() {
        String fine = agent(ok());
        String stem = "migrate-the-customer-table-of-region-";
        String tasks = IntStream.range(0, 40)
                .mapToObj(n -> json(
                        "{'id': '%s', 'agent': '%s', 'depends_on': [%s]}",
                        stem + n,
                        n == 39 ? agent(reply(400, "no such region")) : fine,
                        n < 36 ? "" : '"' + stem + (n - 1) + '"'))
                .collect(Collectors.joining(","));
        String id = startWorkflow("{'tasks': [%s]}", tasks);
        api.get("workflows/" + id + "?wait=60s").expect(200);

        browser.logIn("/ui/workflows/" + id);
        browser.awaitText(".graph .failed", stem + 39);
        browser.awaitTrue("""
                (() => {
                  const [name, box, frame] = [".failed text", ".failed rect", ""].map(part => document.querySelector(".graph " + part).getBoundingClientRect());
                  return name.right <= box.right && box.right <= frame.right && box.bottom <= frame.bottom && box.top >= frame.top;
                })()""");
        browser.click("failed");
        browser.awaitTexts("tbody b", stem + 39);
        browser.click("Open the delivery");
        browser.awaitText(".timeline", "no such region");
    }

    @Test
    void theOneFailureAmongManyInstancesIsOneClickAway() {
        String agent = agent(
                (call, exchange) -> (call.json().path("content").asString().equals("n137")
                                ? reply(400, "bad item")
                                : ok())
                        .answer(call, exchange));
        String id = startWorkflow(
                "{'tasks': [{'id': 'each', 'agent': '%s', 'for_each': %s, 'content': 'n${item}', 'execution': {'continue_on_error': true}}]}",
                agent, IntStream.range(0, 160).boxed().toList());
        api.get("workflows/" + id + "?wait=60s").expect(200);

        browser.logIn("/ui/workflows/" + id);
        browser.click("Only the failed");
        browser.awaitText("h1", "Instances of");
        assertThat(browser.texts("tbody tr")).singleElement().asString().contains("137", "bad item");
        assertThat(api.items("workflows/" + id + "/tasks/each/instances?state=failed"))
                .hasSize(1);
    }
}
