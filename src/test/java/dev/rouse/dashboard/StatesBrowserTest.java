package dev.rouse.dashboard;

import static dev.rouse.testing.Api.json;
import static dev.rouse.testing.Recipient.inTurn;
import static dev.rouse.testing.Recipient.ok;
import static dev.rouse.testing.Recipient.reply;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.testing.Recipient;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;

class StatesBrowserTest extends WithBrowser {

    @Test
    void theOverviewSaysWhatIsFailedNowWithTheLatestFailureFirst() {
        clearTheOverview();
        Recipient recipient = recipient(reply(400, "bad request"));
        String agent = admin.newAgent(recipient.agent("'pause_after': 0"));
        String first = sendAndAwait("failed", agent, "'subject': 'First'");
        sendAndAwait("failed", agent, "'subject': 'Second'");
        admin.post("deliveries/" + first + "/retry").expect(200);
        admin.awaitState(first, "failed");
        rouse.advanceClock(Duration.ofHours(2));

        browser.logIn("/");
        browser.awaitText("h1.warn", "2 deliveries have failed");
        browser.awaitTexts("#failed td:first-child .clamp", "First", "Second");

        recipient.behave(ok());
        admin.post("admin/deliveries/retry", json("{'filter': {'state': 'failed'}}"))
                .expect(200);
        browser.awaitText("h1.good", "Nothing is stuck");
    }

    @Test
    void everyStuckAgentIsCountedAndListed() {
        clearTheOverview();
        Recipient recipient = recipient(reply(503, "overloaded"));
        List<String> agents = Stream.generate(() -> admin.newAgent(recipient.agent(SLOW_RETRY)))
                .limit(11)
                .toList();
        agents.forEach(agent -> sendAndAwait("retrying", agent));
        admin.post("agents/" + agents.get(0) + "/pause").expect(200);

        browser.logIn("/");
        browser.awaitText("h1", "11 agents are stuck");
        browser.click("See all 11");
        browser.awaitText("h1", "11 stuck agents");
        assertThat(browser.texts(".trouble .name")).containsExactlyInAnyOrderElementsOf(agents);
    }

    @Test
    void anAgentWhoseFallbackWorksIsNotStuck() {
        clearTheOverview();
        Recipient second = recipient(ok());
        String agent = agent(
                reply(410, "The workspace is gone"), "'fallback': {'type': 'http', 'url': '" + second.url() + "'}");
        String id = sendAndAwait("delivered", agent);

        browser.logIn("/");
        browser.awaitText("h1", "Nothing is stuck");
        browser.awaitText("#fallbacks", agent, "The workspace is gone");
        browser.click(agent);
        browser.awaitText("#hold", "go by its fallback");
        browser.awaitText("#fallback", "active", second.url());
        browser.open("/ui/deliveries/" + id);
        browser.awaitText(".timeline", "via fallback");

        admin.post("agents/" + agent + "/pause").expect(200);
        browser.open("/");
        browser.awaitText("h1", "1 agent is held");
    }

    @Test
    void aThreadShowsEachMessagesStateAndTakesANewOne() {
        String agent = agent(inTurn(reply(400, "no such branch"), reply(200, "Looks <b>good</b>")));
        String thread = "'thread_key': 'talk-" + agent + "'";
        String failed = sendAndAwait("failed", agent, thread);
        String canceled = send(agent, thread, "'delay': '1h'");
        api.post("deliveries/" + canceled + "/cancel").expect(200);
        String delayed = send(agent, thread, "'delay': '1h'");

        browser.logIn("/ui/threads/messages?thread_key=talk-" + agent);
        browser.awaitText("#d-" + failed, "failed", "no such branch");
        browser.awaitText("#d-" + canceled, "canceled");
        browser.awaitText("#d-" + delayed, "queued", "Starts in");

        api.post("deliveries/" + delayed + "/cancel").expect(200);
        browser.type("content", "And <i>now</i>?");
        browser.click("Send");
        browser.awaitText(".message:last-child", "admin", "And <i>now</i>?", agent, "delivered", "Looks <b>good</b>");
        browser.awaitTrue("document.querySelector('textarea').value === ''");
    }

    @Test
    void aMergedMessageLeadsToTheCallThatCarriedIt() {
        String agent = agent(reply(200, "Both done"), "'merge': {'max': 5}");
        admin.post("agents/" + agent + "/pause").expect(200);
        String first = send(agent, "'thread_key': 'merging'");
        String second = send(agent, "'thread_key': 'merging'");
        admin.post("agents/" + agent + "/resume").expect(200);
        admin.awaitState(first, "delivered");

        browser.logIn("/ui/threads/messages?thread_key=merging");
        browser.awaitTexts(".response pre", "Both done");
        browser.driver().findElement(By.partialLinkText("merged into")).click();
        browser.awaitText("main", second, "Timeline");
    }

    @Test
    void aTaskSaysWhyItWaits() {
        String agent = agent(ok());
        admin.post("agents/" + agent + "/pause").expect(200);
        String id = startWorkflow(
                "{'tasks': [{'id': 'one', 'agent': '%s'}, {'id': 'many', 'agent': '%1$s', 'for_each': [1, 2]}]}",
                agent);

        browser.logIn("/ui/workflows/" + id);
        browser.awaitText("#task-one", "Its agent is paused");
        browser.awaitText("#task-many", "Its agent is paused");
        browser.awaitText(".graph", "waiting · paused");
        browser.click("Instances");
        browser.awaitText("#instance-1", "Its agent is paused");
    }

    @Test
    void theTimelineHasEveryCancelAndEveryRetryByHand() {
        String agent = agent(
                inTurn(reply(503, "overloaded"), reply(400, "bad request"), reply(503, "overloaded"), ok()),
                SLOW_RETRY);
        String id = sendAndAwait("retrying", agent);
        for (String[] step : new String[][] {
            {"retry", "failed"}, {"retry", "retrying"}, {"cancel", "canceled"}, {"retry", "delivered"}
        }) {
            api.post("deliveries/" + id + "/" + step[0]).expect(200);
            api.awaitState(id, step[1]);
        }

        browser.logIn("/ui/deliveries/" + id);
        browser.awaitTexts(
                ".timeline h3",
                "Accepted",
                "Attempt 1 failed",
                "Retried by hand, without waiting",
                "Attempt 2 failed",
                "Rouse gave up",
                "Retried by hand, with fresh attempts",
                "Attempt 1 failed",
                "Canceled",
                "Retried by hand, with fresh attempts",
                "Attempt 1",
                "Delivered");
    }

    @Test
    void anAgentsPageHasItsWholePolicy() {
        String agent = agent(
                ok(),
                "'retry': {'backoff': {'initial': '30s', 'multiplier': 1}}",
                "'subscribes': ['invoice.*']",
                "'description': 'Pays invoices'");

        browser.logIn("/ui/agents/" + agent);
        browser.awaitText(".heading", "Pays invoices");
        browser.awaitText("#policy", "30s each time", "invoice.*");
        assertThat(browser.texts("#transport dt")).contains("url", "method", "async");
        assertThat(browser.texts("#policy dt"))
                .contains("max_attempts", "backoff", "outage_after", "pause_after")
                .containsAll(admin.get("agents/" + agent).json().path("effective").propertyNames().stream()
                        .filter(name -> !name.equals("retry"))
                        .toList());
    }

    @Test
    void onAPhoneAnErrorIsWholeAndNothingIsWiderThanTheScreen() {
        String agent = agent(reply(
                400,
                "The request to the upstream service was refused by its gateway ".repeat(3)
                        + "since the branch is gone"));
        String id = sendAndAwait("failed", agent, "'thread_key': '" + "k".repeat(100) + "'");
        String workflow = startWorkflow("{'tasks': [{'id': '%s', 'agent': '%s'}]}", "t".repeat(64), agent);

        browser.usePhone();
        browser.logIn("/ui/failed?to=" + agent);
        browser.awaitText(".reason", "since the branch is gone");
        for (String page : List.of(
                "/ui/failed?to=" + agent,
                "/",
                "/ui/workflows",
                "/ui/workflows/" + workflow,
                "/ui/deliveries/" + id,
                "/ui/agents/" + agent,
                "/ui/agents/" + sender + "/inbox",
                "/ui/threads/messages?thread_key=" + "k".repeat(100))) {
            browser.open(page);
            assertThat(browser.run("""
                    return [...document.querySelectorAll("body *:not(.graph *, .unseen)")]
                        .filter(each => each.getBoundingClientRect().right > innerWidth).map(each => each.cloneNode().outerHTML).join()
                    """)).as(page).isEqualTo("");
            browser.awaitTrue(
                    "[...document.querySelectorAll('.reason')].every(error => error.scrollHeight <= error.clientHeight + 1)");
            browser.awaitTrue("[...document.querySelectorAll('.tabs a')].every(tab => tab.offsetHeight < 36)");
        }
    }

    @Test
    void failedNowLeavesOutWhatWasDismissedRefusedOrContinued() {
        clearTheOverview();
        String agent = agent(reply(400, "bad request"), "'pause_after': 0");
        sendAndAwait("failed", agent, "'subject': 'Unresolved'");
        String dismissed = sendAndAwait("failed", agent, "'subject': 'Dismissed'");
        String refused = send(admin.newAgent(json("{'transport': {'type': 'manual'}}")));
        admin.post("deliveries/" + refused + "/fail").expect(200);
        String workflow = startWorkflow(
                "{'tasks': [{'id': 'lint', 'agent': '%s', 'execution': {'continue_on_error': true}}]}", agent);
        api.get("workflows/" + workflow + "?wait=60s").expect(200);
        browser.logIn("/ui/deliveries/" + dismissed);
        browser.click("Mark read");
        browser.awaitText(".feedback", "Marked read");

        browser.open("/");

        browser.awaitText("h1", "1 delivery has failed");
        browser.awaitTexts("#failed td:first-child .clamp", "Unresolved");
        assertThat(browser.texts("#failed tbody tr")).hasSize(1);
        browser.click("Failed now 1");
        browser.awaitText("h1", "Failed now");
        assertThat(browser.texts("tbody tr")).hasSize(1);
        browser.click("all failed deliveries");
        browser.awaitTrue("document.querySelectorAll('tbody tr').length === 4");
        browser.open("/ui/bulk/retry?state=failed");
        browser.awaitText("h1", "Retry 1 delivery?");
        assertThat(browser.texts("#recipients p")).containsExactly(agent + ": 1");
        browser.open("/ui/bulk/retry?state=failed&category=refused");
        browser.awaitText("h1", "Retry 1 delivery?");
    }

    @Test
    void aPausedManualAgentIsNotHeld() {
        clearTheOverview();
        String person = admin.newAgent(json("{'transport': {'type': 'manual'}}"));
        admin.post("agents/" + person + "/pause").expect(200);

        browser.logIn("/");

        browser.awaitText("h1", "Nothing is stuck");
        browser.open("/ui/agents/" + person);
        browser.awaitText("#hold", "no effect on a manual agent");
        assertThat(admin.get("admin/summary").json().path("held")).isEmpty();

        browser.open("/ui/agents?name=" + person);
        browser.awaitText("#agent-" + person, "no effect on a manual agent");
        browser.click("Resume");
        browser.awaitTexts("#agent-" + person + " .actions", "Inbox");
    }

    private void clearTheOverview() {
        for (String state : List.of("queued", "running", "retrying")) {
            admin.post("admin/deliveries/cancel", json("{'filter': {'state': '%s'}}", state))
                    .expect(200);
        }
        admin.get("admin/summary")
                .json()
                .path("held")
                .forEach(held -> admin.post("agents/" + held.path("name").asString() + "/resume")
                        .expect(200));
        rouse.database()
                .jdbc()
                .sql("delete from ended_delivery where state = 'failed'")
                .update();
    }
}
