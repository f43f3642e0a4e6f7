package dev.rouse.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.rouse.access.AdminKey;
import dev.rouse.access.Caller;
import dev.rouse.agent.DeclaredAgents;
import dev.rouse.agent.Policies;
import dev.rouse.json.Durations;
import dev.rouse.testing.Scratch;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.WebApplicationType;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.security.util.matcher.InetAddressMatchers;

/** Starts only the parts that read the settings. */
class ConfigFileTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            rouse: {lese: 5s}                                   | rouse.lese: is not a known field; the fields here are
            rouse: {lease: 30}                                  | rouse.lease: 30 needs a unit, as in "30s"
            rouse: {retries: {enabled: maybe}}                  | rouse.retries.enabled: must be true or false
            rouse: {retention: 0s}                              | rouse.retention: must be longer than zero
            agents: {a: {}}                                     | indented under "rouse:"
            rouse: [a]                                          | rouse: must have settings indented below it
            rouse: {agents: [a]}                                | rouse.agents: must be one object
            rouse: {defaults: {retry: {max-attempts: 2}}}       | rouse.defaults.retry.max-attempts: is not a known field; the fields here are backoff, max_attempts
            rouse: {agents: {a: {timeout: 30}}}                 | rouse.agents.a.timeout: 30 needs a unit
            rouse: {agents: {a: {retry: {max_attempts: 101}}}}  | rouse.agents.a.retry.max_attempts: must be from 1 to 100
            rouse: {agents: {admin: {}}}                        | "admin" is reserved
            rouse: {agents: {a: {}, A: {}}}                     | rouse.agents.A: is declared twice
            rouse: {agents: {a: {}, a: {}}}                     | line 1, column 25: found duplicate key a
            rouse: {agents: {a: {transport: {type: command, argv: [sh, [-c], hush]}}}}  | rouse.agents.a.transport.argv[1]: must be text
            rouse: {agents: {a: {transport: {type: command, argv: sh hush}}}}           | rouse.agents.a.transport.argv: must be a list
            rouse: {agents: {a: {transport: {type: http, url: '${NEVER_SET_HERE}'}}}}   | rouse.agents.a.transport.url: the environment variable NEVER_SET_HERE is not set
            rouse: {agents: {a: {transport: {type: http, url: "hush}}}}                 | line 1
            rouse: {lease:\u00a05s}                             | line 1: has a no-break space
            rouse: &all {agents: *all}                          | refers to itself
            spring: {datasource: {uri: hush}}                   | spring.datasource.uri: is not a known field
            spring.datasource.url: mysql://me:hush@db/rouse  | jdbc:postgresql://HOST:5432/DATABASE
            spring.datasource.url: jdbc:postgresql://me:hush@db/rouse  | SPRING_DATASOURCE_PASSWORD
            """)
    void aMistakeStopsTheStartAndIsNamedWithoutQuotingASecret(String yaml, String message) {
        assertThat(refusal(Scratch.dataDir(yaml))).contains(message).doesNotContain("hush");
    }

    @Test
    void aFileThatWouldNotBeReadStopsTheStart() throws IOException {
        Path dataDir =
                Files.writeString(Scratch.folder().resolve("rouse.yml"), "").getParent();

        assertThat(refusal(dataDir)).contains("Rename it to rouse.yaml");
        assertThat(refusal(dataDir, "--rouse.config=" + dataDir.resolve("absent.yaml")))
                .contains("absent.yaml", "ROUSE_CONFIG");
    }

    @Test
    void aFileIsReadAsEditorsSaveIt() {
        Path dataDir = Scratch.dataDir(
                "\uFEFF---\r\nrouse:\r\n  lease: 20S # a comment\r\n  retries.enabled: False\r\n  agents:\r\nserver:\r\n  port: 9\r\n");

        try (var context = start(
                dataDir, "--spring.datasource.url=jdbc:postgresql://[::1]:5432,db/rouse?ssl=true&password=a@b/c")) {
            assertThat(context.getBean(Settings.class).lease()).hasSeconds(20);
            assertThat(context.getBean(Settings.class).retriesEnabled()).isFalse();
            assertThat(context.getEnvironment().getProperty("server.port")).isEqualTo("9");
        }
    }

    @Test
    void anyNumberOfAgentsMayShareAnAnchor() {
        String others = IntStream.range(1, 200)
                .mapToObj(i -> "  a%d: {<<: *base}\n".formatted(i))
                .collect(Collectors.joining());

        try (var context = start(Scratch.dataDir("rouse.agents:\n  a0: &base {concurrency: 2}\n" + others))) {
            assertThat(context.getBean(DeclaredAgents.class).storable().values())
                    .hasSize(200)
                    .allMatch(spec -> spec.concurrency() == 2);
        }
    }

    @Test
    void withoutSettingsTheDefaultsHoldAndTheAdminKeyIsMadeOnceForItsOwnerAlone() throws IOException {
        Path dataDir = Scratch.folder();
        start(dataDir).close();
        Path file = dataDir.resolve("admin.key");
        String key = Files.readString(file).strip();

        try (var context = start(dataDir)) {
            Settings settings = context.getBean(Settings.class);
            assertThat(Stream.of(settings.lease(), settings.retention(), settings.grace())
                            .map(Durations::format))
                    .containsExactly("15s", "30d", "30s");
            assertThat(context.getEnvironment().getProperty("server.address")).isEqualTo("127.0.0.1");
            assertThat(context.getBean(AdminKey.class).identify(key)).contains(Caller.ADMIN);
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                    .isEqualTo("rw-------");
        }
    }

    /** Compares literals: nothing is looked up or connected to. */
    @ParameterizedTest
    @CsvSource({
        "169.254.169.254, true",
        "::ffff:169.254.0.1, true",
        "fe80::1, true",
        "fd00:ec2::254, true",
        "100.100.100.200, true",
        "127.0.0.1, false",
        "::1, false",
        "10.0.0.1, false",
        "192.168.1.1, false"
    })
    void theDefaultRangesDenyLinkLocalAndMetadataAddressesOnly(String literal, boolean denied) throws IOException {
        InetAddress address = InetAddress.getByName(literal);
        var settings = Settings.read(Locations.of(Scratch.folder().toString(), null));

        assertThat(settings.deniedRanges().stream()
                        .anyMatch(range ->
                                InetAddressMatchers.fromIpAddress(range).matches(address)))
                .isEqualTo(denied);
    }

    private static String refusal(Path dataDir, String... arguments) {
        Throwable cause = NestedExceptionUtils.getMostSpecificCause(
                catchThrowable(() -> start(dataDir, arguments).close()));
        assertThat(cause).isInstanceOf(StartFailure.class);
        return cause.getMessage();
    }

    private static ConfigurableApplicationContext start(Path dataDir, String... arguments) {
        var application = new SpringApplication(DeclaredAgents.class, Policies.class, AdminKey.class);
        application.setWebApplicationType(WebApplicationType.NONE);
        application.setRegisterShutdownHook(false);
        // These starts fail on purpose, and their reports would fill the tests' output.
        String quiet = "--logging.level.org.springframework.boot.diagnostics=off";
        return application.run(Stream.concat(
                        Stream.of("--rouse.data-dir=" + dataDir, "--spring.main.lazy-initialization=false", quiet),
                        Stream.of(arguments))
                .toArray(String[]::new));
    }
}
