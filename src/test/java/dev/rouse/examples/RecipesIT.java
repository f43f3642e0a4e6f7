package dev.rouse.examples;

import static dev.rouse.testing.Api.json;
import static dev.rouse.testing.Checked.text;
import static dev.rouse.testing.Checked.texts;
import static dev.rouse.testing.Checked.time;
import static dev.rouse.testing.Eventually.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.stripe.net.Webhook;
import dev.rouse.testing.Api;
import dev.rouse.testing.GitHubEvents;
import dev.rouse.testing.Recipient;
import dev.rouse.testing.RouseJar;
import dev.rouse.testing.Scratch;
import dev.rouse.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.HmacAlgorithms;
import org.apache.commons.codec.digest.HmacUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Runs the recipes of the manual on the jar, all in one rouse.yaml, with one mock in place of every host. */
class RecipesIT {

    private record Seen(String request, Recipient.Received call) {}

    private static final String SECRET = "the-providers-secret";
    private static final Pattern RECIPE = Pattern.compile("```yaml\nrouse:\n(.*?)```", Pattern.DOTALL);
    private static final Pattern SECTION = Pattern.compile("^( {2}\\w+:\n)((?: {4}.*\n)+)", Pattern.MULTILINE);
    private static final Queue<Seen> SEEN = new ConcurrentLinkedQueue<>();

    private static Recipient hosts;
    private static TestDatabase database;
    private static RouseJar rouse;

    private final Api admin = rouse.admin();
    private final Api anyone = admin.withKey(null);

    @BeforeAll
    static void start() throws IOException {
        hosts = new Recipient((call, exchange) -> {
            String request = exchange.getRequestMethod() + " "
                    + exchange.getRequestURI().getPath().substring("/wake/".length());
            SEEN.add(new Seen(request, call));
            Recipient.reply(
                            request.contains("/pulls/4/") ? 405 : 200,
                            request.contains("/pulls/4/") ? "Not mergeable" : "Looks good")
                    .answer(call, exchange);
        });
        database = TestDatabase.create();
        Map<String, String> environment = new HashMap<>(Map.of("SLACK_WEBHOOK_URL", hosts.url() + "/alerts"));
        Stream.of("GITHUB_WEBHOOK_SECRET", "STRIPE_WEBHOOK_SECRET", "SLACK_SIGNING_SECRET")
                .forEach(name -> environment.put(name, SECRET));
        Stream.of("GITHUB_TOKEN", "SLACK_BOT_TOKEN").forEach(name -> environment.put(name, "dummy-token"));
        List<String> arguments = Stream.concat(database.arguments().stream(), Stream.of("--rouse.lease=3s", "-Xmx256m"))
                .toList();
        Path dataDir = Scratch.dataDir(recipes().replace("https://", hosts.url() + "/"));
        rouse = RouseJar.launch(dataDir, Scratch.freePort(), arguments, environment)
                .awaitReady();
    }

    @AfterAll
    static void stop() {
        rouse.close();
        hosts.close();
    }

    @Test
    void aBurstOfPushesWakesTheReviewerOnceForTheNewest() {
        IntStream.rangeClosed(1, 5).forEach(push -> push("pull-requests", 9, "sha" + push));
        pass(Duration.ofSeconds(31));

        await().until(() -> admin.items("deliveries?to=lumen&state=delivered").size() == 5);
        assertThat(texts(bodies("POST lumen.example.com/wake"), "/content")).containsExactly("Review pull/9 at sha5");
    }

    @Test
    void aBurstOfPushesLeadsToOneReviewAndAnApprovalToTheMerge() {
        List<String> workflows = IntStream.rangeClosed(1, 5)
                .mapToObj(push -> text(push("merge", 1, "sha" + push), "/workflow_id"))
                .toList();
        String question = awaitQuestion(1);
        assertThat(merges(1)).isEmpty();

        admin.as("maintainer")
                .post("deliveries/" + question + "/complete", json("{'result': 'Yes'}"))
                .expect(200);

        assertThat(workflows.stream().map(this::endOf))
                .containsExactly("canceled", "canceled", "canceled", "canceled", "completed");
        assertThat(texts(bodies("POST reviewer.example.com/wake"), "/content"))
                .filteredOn(content -> content.contains("pull/1 "))
                .containsExactly("Review pull/1 at sha5");
        assertThat(merges(1)).map(JsonNode::toString).containsExactly(json("{'sha':'sha5'}"));
    }

    @Test
    void aRefusalStopsTheMerge() {
        String workflow = text(push("merge", 2, "sha"), "/workflow_id");

        admin.as("maintainer")
                .post("deliveries/" + awaitQuestion(2) + "/fail", json("{'error': 'Not on a Friday'}"))
                .expect(200);

        assertThat(endOf(workflow)).isEqualTo("failed");
        assertThat(merges(2)).isEmpty();
        awaitAlert("merge-2 failed at task approve", "Not on a Friday");
    }

    @Test
    void twoDaysWithoutAnAnswerStopTheMerge() {
        String workflow = text(push("merge", 3, "sha"), "/workflow_id");
        String question = awaitQuestion(3);

        pass(Duration.ofDays(2));

        assertThat(endOf(workflow)).isEqualTo("failed");
        assertThat(text(admin.delivery(question), "/last_error/category")).isEqualTo("expired");
        assertThat(merges(3)).isEmpty();
        awaitAlert("merge-3 failed at task approve");
    }

    @Test
    void aFinalFailureReachesSlack() {
        String workflow = text(push("merge", 4, "sha"), "/workflow_id");

        admin.post("deliveries/" + awaitQuestion(4) + "/complete", json("{'result': 'Yes'}"))
                .expect(200);

        assertThat(endOf(workflow)).isEqualTo("failed");
        awaitAlert("merge-4 failed at task merge", "Not mergeable");
    }

    @Test
    void theReportIsAskedForOnTheNextWeekday() {
        Instant tick = await().until(() -> time(admin.get("schedules/report").json(), "/next/0"), now()::isBefore);

        pass(Duration.between(now(), tick));

        await().until(() -> texts(bodies("POST wren.example.com/wake"), "/content")
                .contains("Write the report for " + tick.toString().substring(0, 10)));
    }

    @Test
    void customersGetTheTopicsThatTheySubscribeTo() {
        Api shop = admin.as("shop");
        for (String topic : List.of("price.changed", "stock.low")) {
            admin.get("triggers/"
                    + text(shop.post("triggers", json("{'topic': '%s'}", topic)).expect(202), "/id") + "?wait=30s");
        }

        assertThat(texts(bodies("POST acme.example.com/webhook"), "/type"))
                .containsExactly("price.changed", "stock.low");
        assertThat(texts(bodies("POST globex.example.com/webhook"), "/type")).containsExactly("stock.low");
        admin.as("acme").post("triggers", json("{'to': 'globex'}")).expect(403);
    }

    @Test
    void aFailedPaymentGoesToBilling() throws Exception {
        for (String type : List.of("invoice.paid", "invoice.payment_failed")) {
            String body = json("{'id': 'evt_%s', 'type': '%s', 'data': {'object': {'customer': 'cus_1'}}}", type, type);
            long time = now().getEpochSecond();
            anyone.post(
                            "/hooks/stripe",
                            body,
                            "Stripe-Signature",
                            "t=" + time + ",v1=" + Webhook.Util.computeHmacSha256(SECRET, time + "." + body))
                    .expect(type.endsWith("failed") ? 202 : 200);
        }

        assertThat(texts(awaitBodies("POST billing.example.com/wake"), "/thread_key"))
                .containsExactly("cus_1");
    }

    @Test
    void aMentionInSlackIsAnsweredInItsThread() {
        String body = json(
                "{'event_id': 'Ev1', 'event': {'type': 'app_mention', 'text': 'Is ${ask.result} ok?', 'channel': 'C1', 'ts': '17.10'}}");
        String time = "" + now().getEpochSecond();
        String signature =
                "v0=" + new HmacUtils(HmacAlgorithms.HMAC_SHA_256, SECRET).hmacHex("v0:" + time + ":" + body);

        anyone.post("/hooks/mentions", body, "X-Slack-Request-Timestamp", time, "X-Slack-Signature", signature)
                .expect(200);

        assertThat(awaitBodies("POST slack.com/api/chat.postMessage"))
                .map(JsonNode::toString)
                .containsExactly(json("{'channel':'C1','thread_ts':'17.10','text':'Looks good'}"));
        assertThat(texts(bodies("POST helper.example.com/wake"), "/content")).containsExactly("Is ${ask.result} ok?");
    }

    /** The heap is 256 MB. Those that lack what the hook refers to are kept whole in notices. */
    @Test
    void aCrowdOfTheLargestRequestsIsTakenOrToldToComeAgain() {
        String filler = "größer ≥ x ".repeat(550_000);
        List<CompletableFuture<Api.Reply>> replies = IntStream.range(0, 8)
                .mapToObj(i -> {
                    String body = json("{'action': '%s', 'filler': '%s'}", i % 2 == 0 ? "opened" : "closed", filler);
                    return anyone.callAsync(
                            "POST",
                            "/hooks/merge",
                            body,
                            GitHubEvents.headers(SECRET, "pull_request", "large-" + i, body));
                })
                .toList();

        assertThat(replies)
                .map(reply -> reply.join().status())
                .isSubsetOf(200, 503)
                .contains(200);
        assertThat(rouse.log()).doesNotContain("OutOfMemoryError");
    }

    private static String recipes() throws IOException {
        Map<String, String> sections = new LinkedHashMap<>();
        RECIPE.matcher(Files.readString(Path.of("docs/recipes.md")))
                .results()
                .flatMap(recipe -> SECTION.matcher(recipe.group(1)).results())
                .forEach(section -> sections.merge(section.group(1), section.group(2), String::concat));
        return sections.entrySet().stream()
                .map(section -> section.getKey() + section.getValue())
                .collect(Collectors.joining("", "rouse:\n", ""));
    }

    private JsonNode push(String hook, int number, String sha) {
        String body = json(
                "{'action': 'synchronize', 'number': %d, 'pull_request': {'html_url': 'pull/%d', 'head': {'sha': '%s'}}}",
                number, number, sha);
        return anyone.post(
                        "/hooks/" + hook,
                        body,
                        GitHubEvents.headers(
                                SECRET, "pull_request", UUID.randomUUID().toString(), body))
                .expect(202);
    }

    /** Lets the workflow's pause pass, and with it the ten minutes in which an alert would be held back. */
    private String awaitQuestion(int number) {
        await().until(() -> database.jdbc()
                .sql(
                        "select not exists(select from workflow where ended_at is null and id not in (select workflow_id from workflow_task))")
                .query(Boolean.class)
                .single());
        pass(Duration.ofMinutes(11));
        return await().until(
                        () -> admin.items("agents/maintainer/inbox").stream()
                                .filter(item -> text(item, "/content").equals("Merge pull/" + number + "? Looks good"))
                                .findFirst(),
                        Optional::isPresent)
                .map(item -> text(item, "/id"))
                .orElseThrow();
    }

    private void awaitAlert(String... words) {
        await().untilAsserted(() -> assertThat(bodies("POST alerts")).anySatisfy(alert -> {
            assertThat(alert.propertyNames()).containsExactly("text");
            assertThat(text(alert, "/text")).contains(words);
        }));
    }

    private String endOf(String workflow) {
        return text(admin.get("workflows/" + workflow + "?wait=30s").expect(200), "/state");
    }

    private List<JsonNode> merges(int number) {
        return bodies("PUT api.github.com/repos/acme/shop/pulls/" + number + "/merge");
    }

    private List<JsonNode> awaitBodies(String request) {
        return await().until(() -> bodies(request), bodies -> !bodies.isEmpty());
    }

    private static List<JsonNode> bodies(String request) {
        return SEEN.stream()
                .filter(seen -> seen.request().equals(request))
                .map(seen -> seen.call().json())
                .toList();
    }

    /** Returns once the node has noticed. */
    private void pass(Duration time) {
        database.advanceClock(time);
        Instant reached = now();
        await().until(() -> time(
                        admin.post("schedules/preview", json("{'every': '1s'}")).json(), "/times/0")
                .isAfter(reached));
    }

    private static Instant now() {
        return database.jdbc()
                .sql("select rouse_now()")
                .query(OffsetDateTime.class)
                .single()
                .toInstant();
    }
}
