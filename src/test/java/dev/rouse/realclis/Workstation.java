package dev.rouse.realclis;

import static dev.rouse.testing.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.codingcli.Cli;
import dev.rouse.json.Json;
import dev.rouse.testing.Api;
import dev.rouse.testing.Eventually;
import dev.rouse.testing.RouseJar;
import dev.rouse.testing.Scratch;
import dev.rouse.testing.TestDatabase;
import dev.rouse.testing.Typed;
import java.io.IOException;
import java.net.NetworkInterface;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;
import org.springframework.util.FileSystemUtils;
import tools.jackson.databind.JsonNode;

/** A user's home folder with the four CLIs set up for a model server, a project, and the jar running there. */
final class Workstation implements AutoCloseable {

    final ModelServer model = new ModelServer();
    /** Codex's sandbox lets it write in /tmp, and the checkout is a Git repository. */
    final Path home = Files.createTempDirectory(Path.of("/var/tmp"), "rouse-test");

    final Path project = Files.createDirectories(home.resolve("src/project"));
    final Path temporary = Scratch.folder();

    /** The user's own files, by their paths in the home folder. Each CLI has a setting that shows in its requests. */
    final Map<String, String> ownFiles = Map.of(
            ".claude/settings.json", json("{'language': 'own-setting'}"),
            ".codex/config.toml", """
                    model_provider = "loopback"
                    developer_instructions = "own-setting"
                    analytics.enabled = false
                    features.plugins = false
                    [model_providers.loopback]
                    name = "loopback"
                    base_url = "%s/v1"
                    env_key = "DUMMY_KEY"
                    request_max_retries = 0
                    stream_max_retries = 0
                    [mcp_servers]
                    own.url = "%1$s/mcp"
                    rouse.url = "%1$s/outdated"
                    """.formatted(model.url(Cli.CODEX)),
            ".gemini/settings.json", json("""
                    {'security': {'auth': {'selectedType': 'gemini-api-key'}}, // A comment
                     'mcpServers': %s}""", ownServers(Cli.GEMINI, "http")),
            ".gemini/GEMINI.md", "own-setting",
            ".config/opencode/opencode.json", json("""
                    {'$schema': 'https://opencode.ai/config.json', 'model': 'anthropic/claude-sonnet-4-5',
                     'agent': {'build': {'prompt': 'own-setting'}}, 'mcp': %s,
                     'provider': {'anthropic': {'options': {'baseURL': '%s/v1', 'apiKey': 'dummy'}}}}""", ownServers(Cli.OPENCODE, "remote"), model.url(Cli.OPENCODE)),
            "src/project/notes.txt", "what the file holds");

    private final TestDatabase database = TestDatabase.create();
    private final int port = Scratch.freePort();
    private final Path dataDir;
    private RouseJar jar;

    Workstation(String yaml) throws IOException {
        assertThat(NetworkInterface.networkInterfaces().map(NetworkInterface::getName))
                .as("Real CLIs run only where there is no network: use ./mvnw -Pclis verify")
                .containsExactly("lo");
        for (var file : ownFiles.entrySet()) {
            Path path = home.resolve(file.getKey());
            Files.createDirectories(path.getParent());
            Files.writeString(path, file.getValue());
        }
        // Claude Code also keeps its state in this file.
        Files.writeString(home.resolve(".claude.json"), json("{'mcpServers': %s}", ownServers(Cli.CLAUDE, "http")));
        dataDir = Scratch.dataDir(yaml);
        start();
    }

    /** One of the user's own, and an entry for Rouse that the run's must take the place of. */
    private String ownServers(Cli cli, String type) {
        return json(
                "{'own': {'type': '%s', 'url': '%s/mcp'}, 'rouse': {'type': '%1$s', 'url': '%2$s/outdated'}}",
                type, model.url(cli));
    }

    Api admin() {
        return jar.admin();
    }

    /** Sends a message from the admin, and returns its delivery's id. */
    String send(String agent, String thread, String content) {
        return admin().send(json(
                "{'to': '%s', 'thread_key': %s, 'content': %s}",
                agent, Json.writeIfPresent(thread), Json.write(content)));
    }

    JsonNode ask(String agent, String thread, String content) {
        return awaitDelivered(send(agent, thread, content));
    }

    JsonNode awaitDelivered(String id) {
        JsonNode ended = awaitEnd(id);
        assertThat(ended.path("state").asString()).as(ended::toString).isEqualTo("delivered");
        return ended;
    }

    JsonNode awaitEnd(String id) {
        return await().until(() -> admin().delivery(id), delivery -> delivery.hasNonNull("ended_at"));
    }

    static ConditionFactory await() {
        return Eventually.patiently().atMost(Duration.ofSeconds(60));
    }

    String outputOf(JsonNode delivery) {
        return admin().items("deliveries/" + delivery.path("id").asString() + "/output").stream()
                .map(item -> item.path("text").asString())
                .collect(Collectors.joining());
    }

    /** So that what one failed test leaves running does not hold up the next. */
    void cancelOpenWork() {
        admin().items("deliveries").stream()
                .filter(delivery -> !delivery.hasNonNull("ended_at"))
                .forEach(delivery ->
                        admin().post("deliveries/" + delivery.path("id").asString() + "/cancel"));
        Stream.of(Cli.values()).forEach(model::will);
    }

    static String sessionOf(JsonNode delivery) {
        JsonNode attempts = delivery.path("attempts");
        String session = attempts.path(attempts.size() - 1).path("session_id").asString("");
        assertThat(session).isNotEmpty();
        return session;
    }

    /** Checks that the attempts of these deliveries together used the tokens of this many answers. */
    static void assertUsage(int answers, JsonNode... deliveries) {
        List<JsonNode> attempts = Stream.of(deliveries)
                .flatMap(delivery -> delivery.path("attempts").valueStream())
                .toList();
        assertThat(Stream.of("/usage/input_tokens", "/usage/output_tokens")
                        .map(figure -> attempts.stream()
                                .mapToInt(attempt -> attempt.at(figure).asInt(0))
                                .sum()))
                .as(attempts::toString)
                .containsExactly(answers * ModelApis.INPUT_TOKENS, answers * ModelApis.OUTPUT_TOKENS);
    }

    /** As on another machine, or after the CLI's own clean-up. */
    void forgetSessions(Cli cli) throws IOException {
        FileSystemUtils.deleteRecursively(home.resolve(
                switch (cli) {
                    case CLAUDE -> ".claude/projects";
                    case CODEX -> ".codex/sessions";
                    case GEMINI -> ".gemini/tmp";
                    case OPENCODE -> ".local/share/opencode";
                }));
    }

    Instant now() {
        return database.jdbc()
                .sql("select rouse_now()")
                .query(OffsetDateTime.class)
                .single()
                .toInstant();
    }

    void advanceClock(Duration by) {
        database.advanceClock(by);
    }

    void kill() {
        jar.kill();
    }

    void killAndRestart() {
        jar.kill();
        start();
    }

    void start() {
        List<String> arguments = new ArrayList<>(database.arguments());
        arguments.addAll(
                List.of("-Duser.home=" + home, "-Djava.io.tmpdir=" + temporary, "--rouse.defaults.retry.backoff=1ms"));
        jar = RouseJar.launch(dataDir, port, arguments, environment()).awaitReady();
    }

    /** Starts {@code rouse run} in the project, as the user would. */
    Typed run(String agent, String... options) {
        Map<String, String> environment = new HashMap<>(environment());
        environment.putAll(Map.of(
                "ROUSE_URL",
                admin().url(),
                "ROUSE_KEY",
                admin().as(agent).key(),
                "ROUSE_DATA_DIR",
                dataDir.toString()));
        return Typed.onJar(
                environment,
                Stream.concat(Stream.of("run", agent, "--directory", project.toString()), Stream.of(options))
                        .toArray(String[]::new));
    }

    private Map<String, String> environment() {
        return Map.of(
                "HOME",
                home.toString(),
                "PATH",
                Path.of(".ci/clis/node_modules/.bin").toAbsolutePath() + ":" + System.getenv("PATH"),
                "ANTHROPIC_BASE_URL",
                model.url(Cli.CLAUDE),
                "CLAUDE_CODE_OAUTH_TOKEN",
                "dummy",
                "CLAUDE_CODE_MAX_RETRIES",
                "0",
                "CLAUDE_CODE_DISABLE_NONSTREAMING_FALLBACK",
                "1",
                "DUMMY_KEY",
                "dummy",
                "GOOGLE_GEMINI_BASE_URL",
                model.url(Cli.GEMINI),
                "GEMINI_API_KEY",
                "dummy");
    }

    @Override
    public void close() throws IOException {
        jar.terminate();
        model.close();
        FileSystemUtils.deleteRecursively(home);
    }
}
