package dev.rouse.clients;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.testing.Program;
import dev.rouse.testing.RouseJar;
import dev.rouse.testing.Scratch;
import java.io.IOException;
import java.net.NetworkInterface;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Other people's clients against the jar. The profile "clis" runs it, in a network of loopback alone. */
class OutsideClientsIT {

    private static final Path INSTALLED = Path.of(".ci/clients").toAbsolutePath();
    private static final Path SCRIPTS =
            Path.of("src/test/resources/dev/rouse/clients").toAbsolutePath();
    private static final Path GENERATOR = INSTALLED.resolve("openapi-generator-cli-7.27.0.jar");

    private static RouseJar rouse;

    private final Path folder = Scratch.folder();

    @BeforeAll
    static void start() throws IOException {
        assertThat(NetworkInterface.networkInterfaces())
                .map(NetworkInterface::getName)
                .containsExactly("lo");
        rouse = RouseJar.start(
                Scratch.dataDir(
                        "rouse: {agents: {counter: {transport: {type: command, argv: [wc, -w], stdin: text}}}}"),
                List.of());
    }

    @AfterAll
    static void stop() {
        rouse.close();
    }

    @Test
    void theGeneratedTypeScriptClientDoesTheMainJob() throws IOException {
        generate("typescript-fetch");
        Files.copy(SCRIPTS.resolve("main.ts"), folder.resolve("main.ts"));

        run(
                fromNpm("tsc"),
                "--strict",
                "--target",
                "es2020",
                "--module",
                "commonjs",
                "--esModuleInterop",
                "--skipLibCheck",
                "--typeRoots",
                INSTALLED.resolve("node_modules/@types").toString(),
                "--outDir",
                "out",
                "main.ts");

        assertThat(run("node", "out/main.js")).contains("All went well");
    }

    @Test
    void theGeneratedPythonClientDoesTheMainJob() throws IOException {
        generate("python");
        Files.copy(SCRIPTS.resolve("main.py"), folder.resolve("client/main.py"));

        assertThat(run(INSTALLED.resolve("python/bin/python").toString(), "client/main.py"))
                .contains("All went well");
    }

    @ParameterizedTest
    @ValueSource(strings = {"server-initialize", "ping", "tools-list", "dns-rebinding-protection"})
    void theMcpServerPassesAConformanceScenario(String scenario) throws IOException {
        try (Program proxy = start("node", SCRIPTS.resolve("with-key.js").toString())) {
            String url = "http://127.0.0.1:" + proxy.awaitOutput("Listening on (\\d+)\\.") + "/mcp";

            assertThat(run(fromNpm("conformance"), "server", "--url", url, "--scenario", scenario))
                    .containsPattern("Passed: ([1-9])/\\1, 0 failed");
        }
    }

    private void generate(String language) throws IOException {
        Files.writeString(
                folder.resolve("api.json"), rouse.admin().get("/v3/api-docs").body());
        run(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-jar",
                GENERATOR.toString(),
                "generate",
                "-i",
                "api.json",
                "-g",
                language,
                "-o",
                "client",
                "--global-property",
                "apiTests=false,modelTests=false,apiDocs=false,modelDocs=false");
    }

    private static String fromNpm(String program) {
        return INSTALLED.resolve("node_modules/.bin/" + program).toString();
    }

    private String run(String... command) throws IOException {
        try (Program program = start(command)) {
            assertThat(program.awaitExit()).as(program::output).isZero();
            return program.output();
        }
    }

    private Program start(String... command) throws IOException {
        List<String> cleared = List.of(
                "env",
                "-i",
                "-C",
                folder.toString(),
                "PATH=" + System.getenv("PATH"),
                "HOME=" + folder,
                "ROUSE_URL=" + rouse.admin().url(),
                "ROUSE_KEY=" + rouse.admin().key(),
                "DOWN_URL=http://127.0.0.1:" + Scratch.freePort() + "/wake");
        return Program.start(
                Map.of(), Stream.concat(cleared.stream(), Stream.of(command)).toList());
    }
}
