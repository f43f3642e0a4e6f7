package dev.rouse.output;

import static dev.rouse.testing.Checked.assertProblem;
import static dev.rouse.testing.Checked.text;
import static dev.rouse.testing.Checked.texts;
import static dev.rouse.testing.Eventually.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.concurrent.MemoryBudget;
import dev.rouse.json.Json;
import dev.rouse.testing.Scratch;
import dev.rouse.testing.TestDatabase;
import dev.rouse.testing.TestRouse;
import dev.rouse.testing.WithSender;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The agent runs each message as a shell script. A second node, which cannot run it, is the one that is read. */
class LiveOutputTest extends WithSender {

    private static final String TOKEN = "tok-5f2c9a17e4b8d306";
    private static final Path FOLDER = Scratch.folder();
    private static TestRouse own;
    private static TestRouse other;

    LiveOutputTest() {
        super(own);
    }

    @BeforeAll
    static void start() {
        own = TestRouse.start(TestDatabase.create(), """
                rouse:
                  agents:
                    shell:
                      transport: {type: command, argv: [sh], stdin: text, directory: %s, env: {API_TOKEN: %s}}
                      retry: {backoff: [10ms]}
                """.formatted(FOLDER, TOKEN));
        other = TestRouse.start(own.database(), "", "--rouse.node=other");
    }

    @AfterAll
    static void stop() {
        other.close();
        own.close();
    }

    @Test
    void aRunningCommandIsFollowedFromAnotherNodeUntilItEnds() throws IOException {
        String id = run("printf 'working'; until [ -e go ]; do sleep 0.02; done; echo done >&2");

        JsonNode first = output(id, "wait=30s");
        assertThat(first.path("ended").asBoolean()).isFalse();
        assertThat(lines(first)).containsExactly("1 stdout working");
        assertThat(output(id, "cursor=" + text(first, "/next_cursor")).path("next_cursor"))
                .isEqualTo(first.path("next_cursor"));

        Files.createFile(FOLDER.resolve("go"));
        JsonNode second = output(id, "wait=30s&cursor=" + text(first, "/next_cursor"));
        assertThat(lines(second)).containsExactly("1 stderr done\n");

        JsonNode last = output(id, "wait=60s&cursor=" + text(second, "/next_cursor"));
        assertThat(last.path("items")).isEmpty();
        assertThat(last.path("ended").asBoolean()).isTrue();
    }

    @Test
    void secretsAndCharactersThatComeInTwoPartsAreMaskedAndWhole() throws IOException {
        String id = run("""
                printf 'key %s\\ntoken %s' "$ROUSE_KEY" "$(echo "$API_TOKEN" | cut -c1-10)"
                until [ -e second ]; do sleep 0.02; done
                printf '%s nul \\000 \\360\\237' "$(echo "$API_TOKEN" | cut -c11-)"
                until [ -e third ]; do sleep 0.02; done
                printf '\\230\\200 \\377'
                """);

        awaitText(id, "token ");
        Files.createFile(FOLDER.resolve("second"));
        awaitText(id, "\0 ");
        Files.createFile(FOLDER.resolve("third"));

        assertThat(awaitText(id, "\uFFFD")).isEqualTo("key rouse_attempt_***\ntoken *** nul \0 😀 \uFFFD");
    }

    @Test
    void theLast256KiBOfEachAttemptAreKept() {
        String id = run("""
                [ "$ROUSE_ATTEMPT" = 2 ] && exec echo second
                seq 1 50000; until [ -e more ]; do sleep 0.02; done
                seq 50001 400000; exit 75
                """);
        awaitText(id, "\n50000\n");
        assertThat(FOLDER.resolve("more").toFile().mkdir()).isTrue();
        String printed =
                IntStream.rangeClosed(1, 400_000).mapToObj(n -> n + "\n").collect(Collectors.joining());

        assertThat(awaitText(id, "second\n")).isEqualTo(printed.substring(printed.length() - 256 * 1024) + "second\n");
        assertThat(texts(allPages(admin, "deliveries/" + id + "/output?limit=7"), "/attempt"))
                .startsWith("1")
                .endsWith("1", "2");
    }

    @Test
    void onlyTheRecipientAndTheAdminReadIt() {
        String id = run("echo private");
        String path = "deliveries/" + id + "/output?wait=30s";

        assertThat(texts(admin.as("shell").items(path), "/text")).containsExactly("private\n");
        assertProblem(api.get(path), 403, "forbidden");
        assertProblem(admin.as(admin.newAgent("{}")).get(path), 404, "not_found");
        assertProblem(admin.get(path + "&cursor=x"), 400, "invalid_cursor");
    }

    @Test
    void aCommandDoesNotWaitForOutputThatCannotBeStoredYet() throws SQLException {
        String id;
        try (Connection blocker = own.database().openWriteTransaction();
                Statement statement = blocker.createStatement()) {
            statement.execute("lock table attempt_output");
            id = run("seq 1 1000000");
            api.awaitState(id, "delivered");
        }

        assertThat(awaitText(id, "\n1000000\n")).hasSize(256 * 1024);
        await().until(() -> own.bean(MemoryBudget.class).used() == 0);
    }

    @Test
    void itIsDeletedWithItsDelivery() {
        String id = run("echo old");
        awaitText(id, "old\n");
        api.awaitState(id, "delivered");

        own.advanceClock(Duration.ofDays(31));
        other.advanceClock(Duration.ZERO);

        await().until(() -> admin.get("deliveries/" + id).status() == 404);
        assertThat(own.database()
                        .jdbc()
                        .sql("select count(*) from attempt_output where delivery_id = ?::uuid")
                        .param(id)
                        .query(Integer.class)
                        .single())
                .isZero();
    }

    private String run(String script) {
        return api.send(Json.write(Map.of("to", "shell", "content", script)));
    }

    private static JsonNode output(String id, String query) {
        return other.admin().get("deliveries/" + id + "/output?" + query).expect(200);
    }

    private static String awaitText(String id, String ending) {
        return await().until(
                        () -> String.join("", texts(output(id, "").path("items").values(), "/text")),
                        all -> all.endsWith(ending));
    }

    private static List<String> lines(JsonNode page) {
        return page.path("items").values().stream()
                .map(item -> text(item, "/attempt") + " " + text(item, "/stream") + " " + text(item, "/text"))
                .toList();
    }
}
