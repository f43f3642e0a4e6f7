package dev.rouse.dashboard;

import static dev.rouse.testing.Api.json;
import static dev.rouse.testing.Recipient.inTurn;
import static dev.rouse.testing.Recipient.ok;
import static dev.rouse.testing.Recipient.reply;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.json.Json;
import dev.rouse.testing.Recipient;
import dev.rouse.testing.Scratch;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;

class DashboardBrowserTest extends WithBrowser {

    @Test
    void anOperatorFindsAPendingRetryRetriesItAndSeesItDelivered() {
        var answer = new CountDownLatch(1);
        try (var recipient =
                new Recipient(inTurn(reply(502, "socket hang up"), Recipient.after(answer, reply(200, "Reviewed"))))) {
            String agent = admin.newAgent(recipient.agent(SLOW_RETRY));
            admin.awaitState(admin.send(json("{'to': '%s'}", agent)), "retrying");

            browser.logIn("/ui/retries");
            browser.type("to", agent + Keys.ENTER);
            browser.awaitText("#filters", "Clear");
            browser.awaitText("tbody", "attempt 1 of 3", "socket hang up");
            assertThat(browser.driver().findElement(By.tagName("time")).getText())
                    .matches("in (1h \\d+m|59m \\d+s)");
            browser.click("admin → " + agent);
            browser.awaitText(".timeline", "Attempt 1 failed", "HTTP 502");
            browser.click("Retry now");
            browser.awaitText(".timeline", "Attempt 2 is running");
            answer.countDown();

            browser.awaitText("h1", "delivered");
            browser.awaitText(".timeline", "Reviewed");
            assertThat(recipient.calls()).hasSize(2);
        }
    }

    @Test
    void markupInContentErrorsAndThreadKeysStaysText() {
        String markup = "\"><script>alert(1)</script><img src=x onerror=alert(2)>";
        String thread = markup + " &a=b+c#%41{x}" + Scratch.name("t");
        try (var recipient = new Recipient(reply(400, "refused " + markup))) {
            String agent = admin.newAgent(recipient.agent());
            String id = admin.send(Json.write(Map.of("to", agent, "content", "say " + markup, "thread_key", thread)));
            admin.awaitState(id, "failed");
            admin.post("agents/" + agent + "/pause", Json.write(Map.of("reason", "held " + markup)))
                    .expect(200);

            browser.logIn("/ui/deliveries/" + id);
            seeAsText("say " + markup, "refused " + markup, thread);
            browser.click(thread);
            browser.awaitText("h1", "Thread");
            seeAsText(thread, "say " + markup, "refused " + markup);
            browser.click("Its deliveries");
            browser.awaitText("tbody", agent);
            seeAsText(thread, "refused " + markup);
            browser.open("/ui/agents/" + agent);
            seeAsText("held " + markup);
            browser.click("Inbox");
            seeAsText("say " + markup, thread);
            admin.post("agents/" + agent + "/resume").expect(200);
        }
    }

    @Test
    void bulkActionsShowTheirCountFirstAndTouchOnlyWhatTheFilterMatches() {
        try (var recipient = new Recipient(reply(503, "overloaded"))) {
            String retried = admin.newAgent(recipient.agent(SLOW_RETRY));
            String canceled = admin.newAgent(recipient.agent(SLOW_RETRY));
            List<String> ids = Stream.of(retried, retried, canceled)
                    .map(agent -> admin.send(json("{'to': '%s'}", agent)))
                    .toList();
            ids.forEach(id -> admin.awaitState(id, "retrying"));
            recipient.behave(ok());

            browser.logIn("/ui/retries?to=" + retried);
            browser.click("Retry all…");
            browser.awaitText("h1", "Retry 2 deliveries?");
            assertThat(recipient.calls()).hasSize(3);
            browser.click("Retry 2 deliveries");
            browser.awaitText(".feedback", "Retried 2 deliveries to " + retried);
            ids.subList(0, 2).forEach(id -> admin.awaitState(id, "delivered"));

            browser.open("/ui/retries?to=" + canceled);
            browser.click("Cancel all…");
            browser.click("Cancel 1 delivery");
            browser.awaitText(".feedback", "Canceled 1 delivery");
            admin.awaitState(ids.get(2), "canceled");
        }
    }

    @Test
    void aTestTriggerWaitsWhileItsAgentIsPausedAndRunsOnResume() {
        try (var recipient = new Recipient(ok())) {
            String agent = admin.newAgent(recipient.agent());

            browser.logIn("/ui/agents/" + agent);
            browser.type("reason", "Déploiement" + Keys.ENTER);
            browser.awaitText("#hold", "Déploiement");
            browser.click("Send");
            browser.click("Its agent is paused");
            assertThat(recipient.calls()).isEmpty();
            browser.click("Resume");

            browser.awaitText("#latest", "delivered");
            assertThat(recipient.calls().get(0).json().path("type").asString()).isEqualTo("test");
        }
    }

    @Test
    void aPageUpdatesItselfWithoutTakingFocusTypedTextOrASelection() {
        String agent = admin.newAgent("{}");
        browser.logIn("/ui/agents/" + agent);
        browser.type("reason", "half a thou");

        admin.send(json("{'to': '%s', 'thread_key': 'first-%1$s'}", agent));
        browser.awaitText("#latest", "first-");
        assertThat(browser.run("return document.activeElement.value")).isEqualTo("half a thou");

        browser.run("getSelection().selectAllChildren(document.querySelector('td .sub a'))");
        admin.send(json("{'to': '%s', 'thread_key': 'second-%1$s'}", agent));
        browser.awaitText("#pulse", "Paused");
        assertThat(browser.run("return getSelection().toString().trim()")).isEqualTo("first-" + agent);

        browser.run("getSelection().removeAllRanges()");
        browser.awaitText("#latest", "second-");
    }

    @Test
    void aWorkflowsGraphFollowsItsTasksAndMarksAContinuedFailure() {
        var answer = new CountDownLatch(1);
        try (var linter = new Recipient(reply(422, "no lint configuration"));
                var shipper = new Recipient(Recipient.after(answer, inTurn(reply(400, "no such target"), ok())))) {
            String id = admin.post(
                            "workflows", json("""
                            {'tasks': [{'id': 'lint', 'agent': '%s', 'execution': {'continue_on_error': true}},
                                       {'id': 'ship', 'agent': '%s', 'depends_on': ['lint']}]}
                            """, admin.newAgent(linter.agent()), admin.newAgent(shipper.agent())))
                    .expect(202)
                    .path("id")
                    .asString();

            browser.logIn("/ui/workflows");
            browser.click("workflow " + id);
            browser.awaitText(".graph .continued", "lint", "failed, continued");
            browser.awaitText(".graph .running", "ship");
            answer.countDown();
            browser.awaitText(".graph .failed", "ship");
            browser.awaitText(".callout", "no such target");
            browser.click("Retry");

            browser.awaitText("h1", "completed");
        }
    }

    @Test
    void aMessageIsReadOnlyWhenItIsMarked() {
        String agent = admin.newAgent("{}");
        String id = admin.send(json("{'to': '%s', 'content': 'For later'}", agent));

        browser.logIn("/ui/agents/" + agent + "/inbox");
        browser.awaitText("main", "For later");
        assertThat(admin.delivery(id).path("read").asBoolean()).isFalse();
        browser.click("Mark read");

        browser.awaitText("main", "No unread messages");
        assertThat(admin.delivery(id).path("read").asBoolean()).isTrue();
    }

    @Test
    void anOpenPageReturnsToTheLoginOnceItsSessionHasEnded() {
        browser.logIn("/ui/threads");
        var session = browser.driver().manage().getCookieNamed("rouse_session");
        assertThat(session.isHttpOnly()).isTrue();
        assertThat(session.getSameSite()).isEqualTo("Lax");

        browser.driver().findElement(By.cssSelector(".top button")).click();
        browser.awaitText("form", "Admin key");
        browser.driver().manage().addCookie(session);
        browser.open("/ui/threads");
        browser.type("key", "not the key" + Keys.ENTER);
        browser.awaitText("form", "That is not the admin key");
        browser.type("key", " " + admin.key() + " " + Keys.ENTER);
        browser.awaitText("h1", "Threads");

        browser.driver().manage().deleteCookieNamed("rouse_session");
        browser.awaitText("form", "Admin key");
    }

    private void seeAsText(String... texts) {
        browser.awaitText("main", texts);
        assertThat(browser.driver().findElements(By.cssSelector("main script, main img")))
                .isEmpty();
    }
}
