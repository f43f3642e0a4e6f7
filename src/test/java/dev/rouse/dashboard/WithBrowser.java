package dev.rouse.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.testing.Api;
import dev.rouse.testing.Scratch;
import dev.rouse.testing.TestDatabase;
import dev.rouse.testing.TestRouse;
import dev.rouse.testing.WithSender;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.RegisterExtension;

/** One browser and one Rouse for all the tests of the pages. No other test uses that Rouse, so its overview is theirs. */
abstract class WithBrowser extends WithSender {

    static final String SLOW_RETRY = "'retry': {'backoff': ['1h']}, 'outage_after': 0";
    static final Path SCRIPTS = Scratch.folder();
    static final Path DATA = Scratch.dataDir("""
            rouse:
              agents:
                printer:
                  transport: {type: command, argv: [sh, print.sh], directory: %1$s}
                coder:
                  transport: {type: command, cli: claude, program: %1$s/claude, directory: %1$s}
                  budget: {tokens: 6000, per: 24h}
            """.formatted(SCRIPTS));

    private static final TestRouse ROUSE = start();

    Browser browser;

    // Not before all, so that each test is reported as skipped where there is no browser. JUnit closes it at the end.
    @RegisterExtension
    final BeforeEachCallback opening = context -> browser = context.getRoot()
            .getStore(ExtensionContext.Namespace.GLOBAL)
            .computeIfAbsent(Browser.class, key -> Browser.on(admin), Browser.class);

    WithBrowser() {
        super(ROUSE);
    }

    @AfterEach
    void noScriptFailedAndNothingBreachedTheContentPolicy() {
        if (browser != null) {
            browser.rest();
            assertThat(browser.complaints()).isEmpty();
        }
    }

    String startWorkflow(String plan, Object... values) {
        return api.post("workflows", Api.json(plan, values))
                .expect(202)
                .path("id")
                .asString();
    }

    static void write(Path file, String text) {
        try {
            assertThat(Files.writeString(file, text).toFile().setExecutable(true))
                    .isTrue();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static TestRouse start() {
        write(DATA.resolve("admin.key"), TestRouse.ADMIN_KEY);
        return TestRouse.start(TestDatabase.create(), "", "--rouse.data-dir=" + DATA, "--rouse.admin-key=");
    }
}
