package dev.rouse.dashboard;

import static dev.rouse.testing.Api.json;
import static dev.rouse.testing.Recipient.ok;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.testing.Api;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class FeaturesBrowserTest extends WithBrowser {

    @Test
    void theOutputOfARunningAttemptAppearsAsItIsPrinted() {
        write(SCRIPTS.resolve("print.sh"), """
                echo 'Compiling <b>all</b>'
                until [ -e second ]; do sleep 0.05; done
                echo 'One warning' >&2
                until [ -e third ]; do sleep 0.05; done
                """);
        String id = send("printer");

        browser.logIn("/ui/deliveries/" + id);
        browser.awaitText("#output", "Attempt 1", "Compiling <b>all</b>");
        write(SCRIPTS.resolve("second"), "");
        browser.awaitText("#output .stderr", "One warning");
        assertThat(stateOf(id)).isEqualTo("running");

        write(SCRIPTS.resolve("third"), "");
        browser.awaitText("h1", "delivered");
        browser.awaitTexts("#output .stdout", "Compiling <b>all</b>");
    }

    @Test
    void aCodingAgentShowsItsSessionItsDeniedToolsAndWhatItSpent() {
        write(SCRIPTS.resolve("claude"), """
                #!/bin/sh
                read -r prompt
                echo '{"type": "system", "subtype": "init", "session_id": "5f0c1e52-7d1b-4c57-9a53-3c1f6f1d2a10"}'
                echo '{"type": "result", "subtype": "success", "is_error": false, "result": "Done", "total_cost_usd": 0.25,\
                 "usage": {"input_tokens": 1200, "output_tokens": 300}, "permission_denials": [{"tool_name": "Bash", "tool_use_id": "a"}]}'
                """);
        String id = sendAndAwait("delivered", "coder", "'content': 'Tidy up'");

        browser.logIn("/ui/deliveries/" + id);
        browser.awaitText(
                ".timeline",
                "session 5f0c1e52-7d1b-4c57-9a53-3c1f6f1d2a10",
                "Denied tool calls: Bash",
                "1,200 tokens in",
                "$0.25");
        browser.open("/ui/agents?name=coder");
        browser.awaitText("tbody", "1,500 of 6,000 tokens per 24h");
        browser.click("coder");
        browser.awaitText("#usage", "1,500 of 6,000 tokens", "$0.25", "1,200 tokens in, 300 out");
    }

    @Test
    void aScheduleShowsItsNextAndLastRunsAndIsRunAndPaused() {
        String agent = agent(ok());
        admin.put(
                        "schedules/report",
                        json("{'every': '30d', 'trigger': {'to': '%s', 'subject': 'Monthly report'}}", agent))
                .expect(201);

        browser.logIn("/ui/schedules");
        browser.awaitText("#schedule-report", "every 30d", "in ", "It has not run yet");
        browser.click("report");
        browser.awaitText("#settings", "Monthly report");
        assertThat(browser.texts("#runs dd p")).hasSize(5);
        browser.click("Run now");
        browser.awaitText("#runs", "Last ran");
        browser.click("Pause");
        browser.awaitText("h1", "paused");
        browser.click("Its deliveries");
        browser.awaitText("tbody", "Monthly report", "delivered");
    }

    @Test
    void aHookShowsItsLatestRequestsAndNotItsSecret() {
        String secret = "the-hooks-own-secret";
        admin.put(
                        "hooks/orders",
                        json(
                                "{'verify': 'token', 'secret': '%s', 'trigger': {'to': '%s', 'subject': 'Order ${body.order}'}}",
                                secret, agent(ok())))
                .expect(201);
        Api shop = admin.withKey(secret);
        shop.post("/hooks/orders", json("{'order': 7}"), "Idempotency-Key", "<i>event-1</i>");
        shop.post("/hooks/orders", "{}");

        browser.logIn("/ui/hooks");
        browser.awaitText("#hook-orders", "/hooks/orders", "failed");
        browser.click("orders");
        browser.awaitText("#requests", "<i>event-1</i>", "started", "failed", "body.order");
        assertThat(browser.driver().getPageSource()).doesNotContain(secret);
        browser.click("Its deliveries");
        browser.awaitText("tbody", "Order 7");
    }

    @Test
    void whatAwaitsAnAnswerIsApprovedOrRefused() {
        String person = admin.newAgent(json("{'transport': {'type': 'manual'}}"));
        String deploy = send(person, "'subject': 'Deploy <b>now</b>?'");
        String refund = send(
                admin.newAgent(json("{'transport': {'type': 'manual'}}")),
                "'subject': 'Refund it?'",
                "'payload': {'euros': 120}");
        rouse.advanceClock(Duration.ofMinutes(2));
        assertThat(admin.get("/ui/held").body()).doesNotContain("trouble-" + person + '"');

        browser.logIn("/ui/deliveries?to=" + person);
        browser.click("awaits an answer");
        browser.awaitTexts(".timeline h3", "Accepted", "Awaiting an answer");

        browser.open("/ui/answers");
        browser.awaitText("#d-" + refund, "euros", "120");
        browser.awaitTexts("main h3", "Deploy <b>now</b>?", "Refund it?");
        browser.click("Approve");
        browser.awaitTexts("main h3", "Refund it?");
        browser.type("note", "Too late");
        browser.click("Refuse");
        browser.awaitText("main", "Nothing awaits an answer");

        assertThat(admin.delivery(deploy).path("result").asString()).isEqualTo("approved");
        browser.open("/ui/deliveries/" + refund);
        browser.awaitText(".timeline", "refused", "Too late", "answered by admin");
    }
}
