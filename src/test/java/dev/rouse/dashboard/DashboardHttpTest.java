package dev.rouse.dashboard;

import static dev.rouse.testing.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.dashboard.page.Links;
import dev.rouse.testing.Api;
import dev.rouse.testing.Recipient;
import dev.rouse.testing.TestRouse;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DashboardHttpTest {

    private static final String FORM = "application/x-www-form-urlencoded";

    private final Api admin = TestRouse.shared().admin();
    private final Api stranger = admin.withKey(null);

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/",
                "/?period=WEEK",
                "/ui/retries?to=&from=&category=",
                "/ui/failed",
                "/ui/deliveries?state=Queued",
                "/ui/bulk/cancel?state=queued&to=nobody",
                "/ui/agents",
                "/ui/agents/admin",
                "/ui/agents/admin/inbox",
                "/ui/workflows?state=failed",
                "/ui/threads",
                "/ui/schedules",
                "/ui/hooks",
                "/ui/answers",
                "/ui/agents?name=no%25such",
                "/ui/failed?since=2020-01-31T09:00&q=none",
                "/ui/threads/messages?thread_key=none"
            })
    void aPageOpensToTheAdminKeyAloneAndStartsNoSession(String path) {
        Api.Reply page = admin.get(path);
        assertThat(page.status()).as(page.body()).isEqualTo(200);
        assertThat(page.headers().firstValue("Content-Security-Policy").orElseThrow())
                .contains("default-src 'none'")
                .doesNotContain("unsafe");
        assertThat(page.headers().allValues("Set-Cookie")).noneMatch(cookie -> cookie.contains("session"));

        for (Api other : List.of(stranger, admin.as(admin.newAgent("{}")))) {
            assertThat(location(other.get(path))).startsWith("/login");
        }
    }

    @Test
    void aPageWithALongTextKeepsItsSecurityHeaders() {
        String id = admin.send(Api.json("{'to': '%s', 'content': '%s'}", admin.newAgent("{}"), "語".repeat(19_000)));

        assertThat(admin.get("/ui/deliveries/" + id).headers().firstValue("Content-Security-Policy"))
                .isPresent();
    }

    @ParameterizedTest
    @CsvSource({
        "/ui/nowhere, 404, There is no page",
        "/ui/deliveries/nonsense, 404, There is no delivery",
        "/ui/workflows/nonsense, 404, There is no workflow",
        "/ui/agents/nobody, 404, There is no agent",
        "/ui/schedules/none, 404, There is no schedule",
        "/ui/hooks/none, 404, There is no hook",
        "/ui/bulk/cancel?state=queued&q=word, 400, empty the search box",
        "/ui/deliveries?since=today, 400, since:",
        "/ui/retries?category=weather, 400, category:",
        "/ui/failed?cursor=nonsense, 400, cursor:",
        "/ui/bulk/retry, 400, filter.state",
        "/ui/threads/messages, 400, thread_key",
        "/?period=year, 400, period:"
    })
    void anErrorOnAPageIsAPageThatNamesTheCause(String path, int status, String cause) {
        Api.Reply page = admin.get(path);

        assertThat(page.status()).isEqualTo(status);
        assertThat(page.headers().firstValue("Content-Type").orElseThrow()).startsWith("text/html");
        assertThat(page.headers().firstValue("Content-Security-Policy")).isPresent();
        assertThat(page.body()).contains(cause);
    }

    @Test
    void nothingChangesWithoutBothASessionAndTheFormsToken() {
        String agent = admin.newAgent("{}");
        String pause = "/ui/agents/" + agent + "/pause";
        Api.Reply form = stranger.get("/login");
        String session = cookies(logIn(form, "/"), "rouse_session");

        Api.Reply tokenless = stranger.post(pause, "", "Content-Type", FORM, "Cookie", session);
        Api.Reply sessionless =
                admin.post(pause, token(form), "Content-Type", FORM, "Cookie", cookies(form, "rouse_csrf"));

        assertThat(tokenless.status()).isEqualTo(403);
        assertThat(tokenless.body()).contains("nothing was changed");
        assertThat(location(sessionless)).startsWith("/login");
        assertThat(admin.get("agents/" + agent).json().at("/status/state").asString())
                .isEqualTo("active");
    }

    @Test
    void theApiKnowsNothingOfSessions() {
        String session = cookies(logIn(stranger.get("/login"), "/"), "rouse_session");

        stranger.call("GET", "admin/summary", null, "Cookie", session).expect(401);
        assertThat(admin.get("admin/summary").headers().map())
                .doesNotContainKeys("set-cookie", "content-security-policy");
    }

    @ParameterizedTest
    @CsvSource({
        "/ui/failed?to=a, /ui/failed?to=a",
        "//example.invalid, /",
        "https://example.invalid, /",
        "/api/v1/agents, /"
    })
    void theLoginLeadsOnlyToTheDashboardsOwnPages(String next, String reached) {
        assertThat(location(logIn(stranger.get("/login"), next))).isEqualTo(reached);
    }

    @Test
    void aHeldAgentIsShownWithItsReasonAndItsRemedy() {
        try (var recipient = new Recipient(Recipient.reply(410, "The workspace was archived"))) {
            String agent = admin.newAgent(recipient.agent());
            admin.awaitState(admin.send(json("{'to': '%s'}", agent)), "failed");

            assertThat(find(
                            "(?s)id=\"trouble-" + agent + "(.*?)</li>",
                            admin.get("/ui/held").body()))
                    .contains("paused", "The workspace was archived", agent + "/resume");
            assertThat(admin.get("/").body()).contains("verdict bad", "/resume");
            admin.post("agents/" + agent + "/resume").expect(200);
        }
    }

    @Test
    void aLongListContinuesOnItsNextPageUnderTheSameFilter() {
        String agent = admin.newAgent("{}");
        String trigger = json("{'to': '%s'}", agent);
        String oldest = admin.send(trigger);
        admin.post("triggers/batch", json("{'triggers': [%s]}", String.join(",", Collections.nCopies(50, trigger))))
                .expect(202);

        String first = admin.get("/ui/deliveries?to=" + agent).body();
        String second = admin.get(find("rel=\"next\" href=\"([^\"]+)", first).replace("&amp;", "&"))
                .body();

        assertThat(first).doesNotContain(oldest);
        assertThat(second).contains(oldest).containsOnlyOnce("<tr id=").doesNotContain("rel=\"next\"");
    }

    private Api.Reply logIn(Api.Reply form, String next) {
        String fields = token(form) + "&"
                + Links.to("", "key", admin.key(), "next", next).substring(1);
        return stranger.post("/login", fields, "Content-Type", FORM, "Cookie", cookies(form, "rouse_csrf"));
    }

    private static String token(Api.Reply page) {
        return "_csrf=" + find("name=\"_csrf\" value=\"([^\"]+)", page.body());
    }

    private static String cookies(Api.Reply reply, String name) {
        return find(
                "(" + name + "=[^;]+)", reply.headers().allValues("Set-Cookie").toString());
    }

    private static String location(Api.Reply reply) {
        assertThat(reply.status()).isEqualTo(303);
        return reply.headers().firstValue("Location").orElseThrow();
    }

    private static String find(String pattern, String text) {
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
    }
}
