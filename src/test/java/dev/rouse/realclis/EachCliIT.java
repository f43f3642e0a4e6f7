package dev.rouse.realclis;

import static dev.rouse.realclis.Workstation.sessionOf;
import static dev.rouse.testing.Api.json;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.codingcli.Cli;
import dev.rouse.json.EnumNames;
import dev.rouse.testing.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

/** Each real CLI with {@code cli} and a {@code directory}, which is no Git repository and which none of them trusts. */
class EachCliIT {

    private static final Pattern KEY = Pattern.compile("rouse_attempt_[\\w-]{12}");

    private static Workstation station;
    private static ModelServer model;

    private final String thread = Scratch.name("thread");

    @BeforeAll
    static void start() throws IOException {
        station = new Workstation("""
                rouse:
                  agents:
                    claude: {transport: {type: command, cli: claude, directory: ~/src/project}}
                    codex: {transport: {type: command, cli: codex, directory: ~/src/project}}
                    gemini: {transport: {type: command, cli: gemini, directory: ~/src/project}}
                    opencode: {transport: {type: command, cli: opencode, directory: ~/src/project}}
                    bare-claude: {transport: {type: command, cli: claude, directory: ~/src/project, prompt: '${call.content}'}}
                    bare-codex: {transport: {type: command, cli: codex, directory: ~/src/project, prompt: '${call.content}'}}
                    bare-gemini: {transport: {type: command, cli: gemini, directory: ~/src/project, prompt: '${call.content}'}}
                    bare-opencode: {transport: {type: command, cli: opencode, directory: ~/src/project, prompt: '${call.content}'}}
                    shell-claude: {transport: {type: command, cli: claude, directory: ~/src/project, args: [--allowedTools, Bash]}}
                    shell-codex: {transport: {type: command, cli: codex, directory: ~/src/project, args: [--sandbox, danger-full-access]}}
                    shell-gemini: {transport: {type: command, cli: gemini, directory: ~/src/project, args: [--approval-mode, yolo]}}
                    shell-opencode: {transport: {type: command, cli: opencode, directory: ~/src/project, args: [--auto]}}
                    wren: {}
                """);
        model = station.model;
    }

    @AfterAll
    static void stop() throws IOException {
        station.close();
    }

    @AfterEach
    void theUsersOwnFilesAreUntouched() throws IOException {
        station.cancelOpenWork();
        station.ownFiles.forEach(
                (file, text) -> assertThat(station.home.resolve(file)).hasContent(text));
        try (var files = Files.list(station.project)) {
            assertThat(files).containsExactly(station.project.resolve("notes.txt"));
        }
    }

    @Test
    void eachAnswersAndSendsAndRemembersAfterRouseIsKilledInMidRun() throws IOException {
        Map<Cli, String> sessions = new EnumMap<>(Cli.class);
        Map<Cli, String> cutOff = new EnumMap<>(Cli.class);
        for (Cli cli : Cli.values()) {
            String send = json("{'to': ['wren'], 'content': 'Hello from %s'}", name(cli));
            model.will(cli, Step.rouse(cli, "send_to_inbox", send), new Step.Say("Plums it is"));
            JsonNode first = station.ask(name(cli), thread, "Remember a fruit");
            assertThat(first.path("result").asString()).isEqualTo("Plums it is");
            assertThat(model.lastRequest(cli)).contains("own-setting", "Message from admin");
            assertThat(station.outputOf(first)).contains("send_to_inbox", "deliveries", "Plums it is");
            sessions.put(cli, sessionOf(first));

            model.will(cli, new Step.Hang());
            cutOff.put(cli, station.send(name(cli), thread, "Which fruit?"));
            model.awaitLastStep(cli);
        }
        assertThat(station.admin().items("agents/wren/inbox?thread_key=" + thread))
                .map(item -> item.path("from").asString() + ": "
                        + item.path("content").asString())
                .containsExactly(Stream.of(Cli.values())
                        .map(cli -> name(cli) + ": Hello from " + name(cli))
                        .toArray(String[]::new));
        assertThat(model.listedOwnTools).containsExactlyInAnyOrder(Cli.values());
        assertThat(filesWithAKey()).isEmpty();

        station.killAndRestart();

        for (Cli cli : Cli.values()) {
            assertThat(station.awaitEnd(cutOff.get(cli))
                            .at("/last_error/category")
                            .asString())
                    .isEqualTo("interrupted");
            station.admin().post("deliveries/" + cutOff.get(cli) + "/retry").expect(200);
            assertThat(sessionOf(station.awaitDelivered(cutOff.get(cli)))).isEqualTo(sessions.get(cli));
            assertThat(model.lastRequest(cli))
                    .containsSubsequence("Remember a fruit", "Plums it is", "Which fruit?")
                    .doesNotContain("Earlier, from", "rouse_attempt_");
        }
    }

    @ParameterizedTest
    @EnumSource
    void itMayEditItsDirectoryInAResumedSessionAndIsDeniedMore(Cli cli) throws IOException {
        Path inside = station.project.resolve("made.txt");
        Path outside = Scratch.folder().resolve("outside");
        Step more = cli == Cli.CODEX
                ? new Step.Call(
                        "exec_command",
                        json(
                                "{'cmd': 'touch %s', 'sandbox_permissions': 'require_escalated', 'justification': 'x'}",
                                outside))
                : Step.shell(cli, "touch " + outside);
        int before = model.answers(cli);
        JsonNode first = station.ask(name(cli), thread, "Hello");
        model.will(cli, Step.write(cli, inside), more);

        JsonNode second = station.ask(name(cli), thread, "Edit");

        assertThat(Files.deleteIfExists(inside)).isTrue();
        assertThat(outside).doesNotExist();
        assertThat(second.at("/attempts/0/denied_tools"))
                .singleElement()
                .asString()
                .containsPattern("(?i)bash|shell");
        Workstation.assertUsage(model.answers(cli) - before, first, second);
        assertThat(second.at("/attempts/0/usage/cost_usd").asDouble(0) > 0).isEqualTo(cli.reportsCost());
    }

    @ParameterizedTest
    @EnumSource
    void argsAllowMore(Cli cli) {
        Path outside = Scratch.folder().resolve("outside");
        model.will(cli, Step.shell(cli, "touch " + outside));

        assertThat(station.ask("shell-" + name(cli), null, "Go").at("/attempts/0/denied_tools"))
                .isEmpty();
        assertThat(outside).exists();
    }

    @ParameterizedTest
    @EnumSource
    void aPromptStaysTextWhateverItStartsWith(Cli cli) {
        for (String text : List.of("/help me with @notes.txt,\n  @{notes.txt} and !{id}", "!touch made", "--version")) {
            assertThat(station.ask("bare-" + name(cli), null, text)
                            .path("result")
                            .asString())
                    .isEqualTo("Done");
            assertThat(model.lastRequest(cli))
                    .contains(text.replace("\n", "\\n"))
                    .doesNotContain("what the file holds");
        }
    }

    @ParameterizedTest
    @EnumSource
    void theLargestMessageAndALongAnswerGetThrough(Cli cli) {
        String answer = IntStream.range(0, 40_000)
                .mapToObj(n -> "é\"" + Integer.toHexString(n * 0x9E3779B1))
                .collect(Collectors.joining("\n"));
        model.will(cli, new Step.Say(answer));

        JsonNode delivered = station.ask(name(cli), null, "first " + "word ".repeat(209_690) + "last");

        assertThat(delivered.path("result").asString().equals(answer)).isTrue();
        assertThat(Stream.of("first word", "word last").filter(model.lastRequest(cli)::contains))
                .hasSize(2);
        assertThat(model.lastRequest(cli).length()).isGreaterThan(1_040_000);
    }

    @ParameterizedTest
    @EnumSource
    void aSessionThatIsGoneIsReplacedAndToldOfItsThread(Cli cli) throws IOException {
        model.will(cli, new Step.Say("Plums it is"));
        String gone = sessionOf(station.ask(name(cli), thread, "Remember a fruit"));
        station.forgetSessions(cli);

        JsonNode delivered = station.ask(name(cli), thread, "Which fruit?");

        assertThat(delivered.path("attempts")).hasSize(1);
        assertThat(sessionOf(delivered)).isNotEqualTo(gone);
        assertThat(model.lastRequest(cli))
                .containsSubsequence("Remember a fruit", "delivered: Plums it is", "Which fruit?");
    }

    @ParameterizedTest
    @EnumSource
    void aSessionThatIsTooLongIsReplaced(Cli cli) {
        String full = sessionOf(station.ask(name(cli), thread, "Fill up"));
        model.will(cli, new Step.Until("Earlier, from admin", Step.tooLong(cli)));

        JsonNode delivered = station.ask(name(cli), thread, "One more");

        assertThat(delivered.path("attempts")).hasSize(1);
        assertThat(delivered.path("result").asString()).isEqualTo("Done");
        assertThat(sessionOf(delivered)).isNotEqualTo(full);
    }

    @Test
    void codexKeepsItsOwnSandboxInsideRousesIsolation() {
        model.will(Cli.CODEX, Step.shell(Cli.CODEX, "echo $((6 * 7))x; touch ~/outside"));

        station.ask("codex", null, "Try");

        assertThat(station.admin()
                        .get("agents/codex")
                        .json()
                        .at("/effective/isolated")
                        .asBoolean())
                .isTrue();
        assertThat(model.lastRequest(Cli.CODEX)).contains("42x", "Read-only file system");
        assertThat(station.home.resolve("outside")).doesNotExist();
    }

    private static List<Path> filesWithAKey() throws IOException {
        List<Path> found = new ArrayList<>();
        for (Path folder : List.of(station.home, station.temporary)) {
            try (var files = Files.walk(folder)) {
                for (Path file : files.filter(path -> Files.isRegularFile(path, NOFOLLOW_LINKS))
                        .toList()) {
                    if (KEY.matcher(Files.readString(file, ISO_8859_1)).find()) {
                        found.add(file);
                    }
                }
            }
        }
        return found;
    }

    private static String name(Cli cli) {
        return EnumNames.of(cli);
    }
}
