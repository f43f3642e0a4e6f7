package dev.rouse.dashboard;

import static dev.rouse.testing.Api.json;
import static dev.rouse.testing.Recipient.inTurn;
import static dev.rouse.testing.Recipient.ok;
import static dev.rouse.testing.Recipient.reply;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.testing.Eventually;
import dev.rouse.testing.Recipient;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WindowType;

class ActionsBrowserTest extends WithBrowser {

    @Test
    void cancelAllActsOnWhatItCountedThoughMoreFailMeanwhile() {
        String agent = agent(reply(503, "overloaded"), SLOW_RETRY);
        List<String> counted = List.of(sendAndAwait("retrying", agent), sendAndAwait("retrying", agent));
        admin.post("agents/" + agent + "/pause").expect(200);
        List<String> later = List.of(send(agent), send(agent), send(agent));

        browser.logIn("/ui/retries?from=" + sender);
        browser.click("Cancel all…");
        browser.awaitText("#recipients", agent + ": 2");
        admin.post("agents/" + agent + "/resume").expect(200);
        later.forEach(id -> admin.awaitState(id, "retrying"));
        browser.click("Cancel 2 deliveries");

        browser.awaitText(".feedback", "Canceled 2 deliveries to " + agent);
        assertThat(counted).extracting(this::stateOf).containsOnly("canceled");
        assertThat(later).extracting(this::stateOf).containsOnly("retrying");
    }

    @Test
    void aBulkActionGoesByAFilterThatIsTypedButNotApplied() {
        String meant = agent(reply(503, "overloaded"), SLOW_RETRY);
        String id = sendAndAwait("retrying", meant);
        String other = sendAndAwait("retrying", agent(reply(503, "overloaded"), SLOW_RETRY));

        browser.logIn("/ui/retries");
        browser.type("to", meant);
        browser.click("Cancel all…");
        browser.click("Cancel 1 delivery");

        browser.awaitText("main", "Nothing matches");
        assertThat(List.of(id, other)).extracting(this::stateOf).containsExactly("canceled", "retrying");
    }

    @Test
    void aRetryThatMayRepeatWorkWarnsFirst() {
        String agent = agent((call, exchange) -> exchange.close(), "'rerun': 'never'");
        String id = sendAndAwait("failed", agent);
        String workflow = startWorkflow("{'tasks': [{'id': 'only', 'agent': '%s'}]}", agent);
        api.get("workflows/" + workflow + "?wait=60s").expect(200);
        admin.post("agents/" + agent + "/pause").expect(200);

        browser.logIn("/ui/workflows/" + workflow);
        browser.click("Retry");
        browser.awaitText(".callout", "may have been handled already");
        browser.click("Go back");
        browser.awaitText("h1", "failed");

        browser.open("/ui/failed?to=" + agent);
        browser.click("Retry");
        browser.awaitText(".callout", "may have been handled already");
        assertThat(stateOf(id)).isEqualTo("failed");
        browser.click("Retry anyway");
        browser.awaitText(".feedback", "Retried", "Its agent is paused");
        assertThat(stateOf(id)).isEqualTo("queued");
    }

    @Test
    void aDoubleClickMarksOneMessageAndThePageStaysWhereItWas() {
        String agent = admin.newAgent("{}");
        List<String> ids = IntStream.range(0, 30)
                .mapToObj(n -> send(agent, "'subject': 'Letter " + n + "'"))
                .toList();
        String button = "#m-" + ids.get(15) + " button";

        browser.logIn("/ui/agents/" + agent + "/inbox");
        browser.run("document.querySelector('" + button + "').scrollIntoView({block: 'center'})");
        browser.clickTooLate(button);
        browser.driver().findElement(By.cssSelector(button)).click();

        browser.awaitText(".feedback", "Marked read", "Letter 15");
        browser.awaitTrue("window.clickedTooLate && !document.body.ariaBusy && scrollY > 500");
        assertThat(unread(agent)).hasSize(29);
        browser.driver().findElement(By.cssSelector(".feedback a")).click();
        browser.awaitText("main", ids.get(15), "Timeline");
    }

    @Test
    void aDoubleClickPausesOnceAndSendsOnce() {
        String agent = admin.newAgent("{}");

        browser.logIn("/ui/agents?name=" + agent);
        browser.clickTooLate("#agent-" + agent + " button");
        browser.doubleClick("Pause");
        browser.awaitTrue("window.clickedTooLate && !document.body.ariaBusy");
        browser.awaitText(".feedback", "Paused " + agent, "Now paused");

        browser.open("/ui/agents/" + agent);
        browser.awaitText("h1", "paused");
        browser.doubleClick("Send");
        browser.awaitText("h1", "Delivery to");
        assertThat(unread(agent)).hasSize(1);
    }

    @Test
    void aTapThatMeetsARefreshCancelsNoOtherRow() {
        String agent = agent(ok());
        String meant = send(agent, "'delay': '1h'", "'subject': 'Meant'");

        browser.usePhone();
        browser.logIn("/ui/deliveries?to=" + agent);
        String button = "#d-" + meant + " button";
        // Scrolling would otherwise keep the row under the finger, as Chromium's does and Safari's does not.
        browser.run("document.body.style.overflowAnchor = 'none'; document.querySelector('" + button
                + "').scrollIntoView({block: 'center'})");
        browser.clickTooLate(button);
        String newer = send(agent, "'delay': '1h'", "'subject': 'Newer'");

        browser.awaitText(".feedback", "nothing was done");
        browser.awaitTrue("!document.querySelector('[aria-disabled]')");
        browser.run("document.querySelector('" + button + "').scrollIntoView({block: 'center'})");
        browser.driver().findElement(By.cssSelector(button)).click();
        browser.awaitText(".feedback", "Canceled", "Meant");
        assertThat(List.of(meant, newer)).extracting(this::stateOf).containsExactly("canceled", "queued");
    }

    @Test
    void aRefreshLeavesTheBannerForThePageThatItIsMeantFor() {
        String agent = admin.newAgent("{}");
        browser.logIn("/ui/agents/" + agent);

        browser.run(
                "const form = document.querySelector('#pause form');"
                        + "fetch(form.action, {method: 'POST', body: new URLSearchParams(new FormData(form)), redirect: 'manual'})");
        browser.awaitText("h1", "paused");
        browser.open("/ui/threads");

        browser.awaitText(".feedback", "Paused " + agent);
    }

    @Test
    void theBannerOfARetryFollowsItsDelivery() {
        var answer = new CountDownLatch(1);
        String agent = agent(inTurn(reply(400, "bad once"), Recipient.after(answer, reply(400, "bad twice"))));
        sendAndAwait("failed", agent);

        browser.logIn("/ui/failed?to=" + agent);
        browser.click("Retry");
        browser.awaitText(".feedback", "Retried", "Now running");
        answer.countDown();
        browser.awaitText(".feedback.failed", "Now failed", "bad twice");
    }

    @Test
    void anActionAfterTheLoginHasEndedSaysThatNothingWasDone() {
        String id = send(agent(ok()), "'delay': '1h'");
        browser.logIn("/ui/bulk/cancel?state=queued&from=" + sender);
        rouse.database()
                .jdbc()
                .sql("update login set used_at = used_at - interval '13 hours'")
                .update();

        browser.click("Cancel 1 delivery");
        browser.awaitText("form", "nothing was done");
        browser.type("key", admin.key() + Keys.ENTER);

        browser.awaitText(".feedback", "nothing was done");
        assertThat(stateOf(id)).isEqualTo("queued");
    }

    @Test
    void twoTabsLogInAndTheHintNamesTheKeysFile() {
        browser.driver().executeCdpCommand("Network.clearBrowserCookies", Map.of());
        browser.open("/ui/threads");
        browser.awaitText("main", DATA.resolve("admin.key").toString());
        String first = browser.driver().getWindowHandle();

        browser.driver().switchTo().newWindow(WindowType.TAB);
        browser.open("/ui/workflows");
        browser.type("key", admin.key() + Keys.ENTER);
        browser.awaitText("h1", "Workflows");
        browser.driver().close();

        browser.driver().switchTo().window(first);
        browser.type("key", admin.key() + Keys.ENTER);
        browser.awaitText("h1", "Threads");
    }

    @Test
    void aConfirmationDoesNotCoverWorkThatWasDeliveredMeanwhile() {
        String id =
                sendAndAwait("failed", agent(inTurn((call, exchange) -> exchange.close(), ok()), "'rerun': 'never'"));
        browser.logIn("/ui/deliveries/" + id + "/retry");
        browser.awaitText(".callout", "may have been handled already");
        api.post("deliveries/" + id + "/retry").expect(200);
        api.awaitState(id, "delivered");

        browser.click("Retry anyway");

        browser.awaitText(".callout", "It was delivered");
        assertThat(api.delivery(id).path("attempts")).hasSize(2);
        browser.click("Retry anyway");
        browser.awaitText(".feedback", "Retried");
    }

    @Test
    void aWorkflowsRetryCountsAllThatMayHaveRun() {
        String agent = agent((call, exchange) -> exchange.close(), SLOW_RETRY, "'rerun': 'always'", "'pause_after': 0");
        String workflow = startWorkflow(
                "{'tasks': [{'id': 'each', 'agent': '%s', 'for_each': %s, 'max_parallel': 12}]}",
                agent, IntStream.range(0, 12).boxed().toList());
        Eventually.await()
                .until(() ->
                        admin.items("deliveries?state=retrying&to=" + agent).size() == 12);
        api.post("workflows/" + workflow + "/cancel").expect(200);
        admin.call("PATCH", "agents/" + agent, json("{'rerun': 'never'}")).expect(200);

        browser.logIn("/ui/workflows/" + workflow + "/retry");

        browser.awaitText("main", "and 2 more", "12 deliveries may have been handled already");
        browser.click("Retry anyway");
        browser.awaitText(".feedback", "Retried");
    }

    @Test
    void retryAllSaysWhatItWouldRepeat() {
        sendAndAwait("delivered", agent(ok()));
        String reader = agent(ok());
        String read = send(reader, "'wake': false");
        browser.logIn("/ui/agents/" + reader + "/inbox");
        browser.click("Mark read");
        browser.awaitText(".feedback", "Marked read");

        for (var wording : Map.of("delivered", "1 already delivered", "stored", "1 already read")
                .entrySet()) {
            browser.open("/ui/bulk/retry?from=" + sender + "&state=" + wording.getKey());
            browser.awaitText("#recipients", wording.getValue());
            assertThat(browser.texts("main").get(0)).doesNotContain("may have run", "may have been handled");
        }
        assertThat(stateOf(read)).isEqualTo("stored");
    }

    @Test
    void theInboxOffersToMarkOnlyWhatCanBeMarked() {
        String agent = agent(ok());
        admin.post("agents/" + agent + "/pause").expect(200);
        String plain = send(agent);
        send(agent, "'reply': true");
        startWorkflow("{'tasks': [{'id': 'only', 'agent': '%s'}]}", agent);

        browser.logIn("/ui/agents/" + agent + "/inbox");

        browser.awaitTrue("document.querySelectorAll('.message').length === 3");
        assertThat(browser.texts(".message button")).hasSize(1);
        browser.awaitText("#m-" + plain, "Mark read, do not run");
    }

    @Test
    void aMessageThatIsBeingTypedKeepsItsRecipient() {
        String first = admin.newAgent("{}");
        String second = admin.newAgent("{}");

        admin.send(json("{'to': '%s', 'thread_key': 'typing'}", first));
        browser.logIn("/ui/threads/messages?thread_key=typing");
        browser.type("content", "For the first");

        admin.send(json("{'to': '%s', 'thread_key': 'typing'}", second));

        browser.awaitTrue("document.querySelector('#members option').value === '" + second + "'");
        assertThat(browser.run("return document.querySelector('[name=to]').value"))
                .isEqualTo(first);
    }

    @Test
    void theIndicatorSaysThatATouchHasPausedUpdates() {
        browser.logIn("/ui/threads");
        browser.awaitText("#pulse", "Live");

        browser.run(
                "window.touching = setInterval(() => dispatchEvent(new PointerEvent('pointerdown', {pointerType: 'touch'})), 100)");

        browser.awaitText("#pulse", "Paused");
        browser.run(
                "clearInterval(window.touching); dispatchEvent(new PointerEvent('pointermove', {pointerType: 'mouse'}))");
        browser.awaitText("#pulse", "Live");
    }
}
