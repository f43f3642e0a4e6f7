import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Map;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** A tour of Rouse through its public API, which ./demo runs. It fails if something does not happen as it says. */
public final class Demo {

    private static final Duration PATIENCE = Duration.ofMinutes(1);
    private static final Path WORKFLOW = Path.of("examples/workflow.json");

    private final Client admin;
    private final Client wren;

    private Demo(Client admin) {
        this.admin = admin;
        this.wren = new Client(
                admin.url(), admin.post("agents/wren/keys", "").path("key").asString());
    }

    /** The arguments are the jar, a scratch folder, and "stay" or "exit". */
    public static void main(String[] arguments) throws IOException {
        System.out.println("Starting Rouse, with backoffs of 2s and 3s in place of 2m and 10m...");
        var service = new Service(Path.of(arguments[0]), Path.of(arguments[1]));
        try {
            Client admin = service.awaitReady();
            welcome(admin.url(), service.keyFile());
            Endpoints.register(admin);
            new Demo(admin).tour();
            if (arguments[2].equals("stay")) {
                System.out.printf(
                        "%nRouse is still running at %s. Ctrl-C stops it and deletes its data.%n", admin.url());
                service.awaitExit();
            }
            System.exit(0);
        } catch (IOException | InterruptedException | RuntimeException e) {
            if (!service.isStopping()) {
                System.err.println("\nThe demo failed. " + e.getMessage());
            }
            System.exit(1);
        }
    }

    private static void welcome(String url, Path keyFile) {
        System.out.printf("""

                  Dashboard   %1$s
                  Admin key   %2$s
                  Try         curl -H "Authorization: Bearer $(cat '%2$s')" %1$s/api/v1/deliveries
                """, url, keyFile);
    }

    private void tour() throws IOException, InterruptedException {
        String trigger = send();
        showPendingRetries();
        showOutcomes(trigger);
        showNotice();
        runWorkflow();
    }

    private String send() {
        heading("1. wren sends one trigger to four agents", "POST /api/v1/triggers");
        row("lumen", "is healthy");
        row("flaky", "drops the connection twice, then recovers");
        row("broken", "answers 503 for ever");
        row("counter", "is a command: wc -w");
        return wren.post("triggers", """
                {"to": ["lumen", "flaky", "broken", "counter"], "thread_key": "pr:32", "content": "Please review PR 32"}
                """).path("id").asString();
    }

    private void showPendingRetries() throws InterruptedException {
        Instant deadline = Instant.now().plus(PATIENCE);
        JsonNode retries = admin.get("admin/retries").path("items");
        while (retries.size() < 2) {
            expect(Instant.now().isBefore(deadline), "two pending retries", retries);
            Thread.sleep(100);
            retries = admin.get("admin/retries").path("items");
        }
        heading("2. Two of them fail, and wait for a retry", "GET /api/v1/admin/retries");
        for (JsonNode retry : retries) {
            row(
                    text(retry, "/to"),
                    "attempt %s of %s, %s: %s"
                            .formatted(
                                    text(retry, "/attempt"),
                                    text(retry, "/max_attempts"),
                                    text(retry, "/last_error/category"),
                                    text(retry, "/last_error/message")));
        }
    }

    private void showOutcomes(String trigger) {
        heading("3. Each delivery ends on its own", "GET /api/v1/triggers/{id}?wait=60s");
        JsonNode deliveries = wren.get("triggers/" + trigger + "?wait=60s").path("deliveries");
        deliveries
                .valueStream()
                .sorted(Comparator.comparingInt(
                        delivery -> delivery.path("attempt").asInt()))
                .forEach(delivery -> row(
                        text(delivery, "/to"),
                        outcome(delivery) + (delivery.hasNonNull("result") ? ": " + delivery.path("result") : "")));
        Map<String, String> expected = Map.of(
                "lumen", "delivered on attempt 1",
                "counter", "delivered on attempt 1",
                "flaky", "delivered on attempt 3",
                "broken", "failed on attempt 3");
        Map<String, String> outcomes =
                deliveries.valueStream().collect(Collectors.toMap(delivery -> text(delivery, "/to"), Demo::outcome));
        expect(outcomes.equals(expected), expected.toString(), deliveries);
    }

    private void showNotice() {
        heading("4. wren hears only of the one that was given up", "GET /api/v1/agents/wren/inbox");
        JsonNode inbox = wren.get("agents/wren/inbox").path("items");
        inbox.forEach(notice -> row(text(notice, "/from"), text(notice, "/content")));
        expect(inbox.size() == 1 && text(inbox, "/0/content").contains("after 3 attempts"), "one notice", inbox);
    }

    private void runWorkflow() throws IOException {
        heading("5. " + WORKFLOW + " runs", "POST /api/v1/workflows");
        String id =
                admin.post("workflows", Files.readString(WORKFLOW)).path("id").asString();
        JsonNode workflow = admin.get("workflows/" + id + "?wait=60s");
        workflow.path("tasks").forEachEntry((name, task) -> row(name, text(task, "/state") + instances(task)));
        expect(
                text(workflow, "/state").equals("completed")
                        && text(workflow, "/continued_failures").equals("0"),
                "a workflow that completes",
                workflow);
    }

    private static String instances(JsonNode task) {
        JsonNode result = task.path("result");
        return result.isArray() ? ", once for each of " + result.size() + " pull requests" : "";
    }

    private static String outcome(JsonNode delivery) {
        return text(delivery, "/state") + " on attempt " + text(delivery, "/attempt");
    }

    private static String text(JsonNode json, String pointer) {
        return json.at(pointer).asString("");
    }

    private static void heading(String title, String request) {
        System.out.printf("%n%-52s%s%n", title, request);
    }

    private static void row(String name, String text) {
        System.out.printf("   %-11s%s%n", name, text);
    }

    private static void expect(boolean happened, String expectation, JsonNode seen) {
        if (!happened) {
            throw new IllegalStateException("It expected " + expectation + ", and got " + seen.toPrettyString());
        }
    }
}
