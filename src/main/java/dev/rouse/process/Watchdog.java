package dev.rouse.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A small shell process that ends a process tree when its pipe from the JVM closes. A deliberate stop and a
 * {@code kill -9} of the JVM therefore take the same path. Windows has no such shell, and there it does nothing.
 */
final class Watchdog {

    static final int SIGTERM_EXIT = 143;

    private static final int COMMAND_GRACE_SECONDS = 5;
    private static final int SERVER_GRACE_SECONDS = 60;
    private static final Map<String, String> PLAIN = environmentWith("watchdog.sh");
    private static final Map<String, String> ISOLATING = environmentWith("isolating-watchdog.sh");

    private final @Nullable Process shell;
    private final int graceSeconds;
    private volatile @Nullable Long releasedAt;
    private Supplier<List<String>> hiddenFiles = List::of;
    private List<String> covered = List.of();

    private Watchdog(@Nullable Process shell, int graceSeconds) {
        this.shell = shell;
        this.graceSeconds = graceSeconds;
    }

    static Watchdog forCommand() throws IOException {
        return plain("command", COMMAND_GRACE_SECONDS);
    }

    static Watchdog forServer() throws IOException {
        return plain("server", SERVER_GRACE_SECONDS);
    }

    /** Returns once the namespaces are ready for a command to join them. */
    static Watchdog isolating(Isolation isolation, @Nullable File directory) throws IOException {
        List<String> before = isolation.filesNow();
        Process shell = Spawner.inNewSession(isolation.create(shell(String.valueOf(COMMAND_GRACE_SECONDS))), ISOLATING)
                .directory(directory)
                .redirectErrorStream(true)
                .start();
        var complaints = new StringJoiner(" ");
        try (var output = shell.inputReader(UTF_8)) {
            for (String line = output.readLine(); line != null; line = output.readLine()) {
                if (line.equals("ready")) {
                    var watchdog = new Watchdog(shell, COMMAND_GRACE_SECONDS);
                    watchdog.hiddenFiles = isolation::filesNow;
                    watchdog.covered = before;
                    return watchdog;
                }
                complaints.add(line.strip());
            }
        }
        throw new IOException("The command cannot be isolated: " + complaints);
    }

    private static Watchdog plain(String kind, int graceSeconds) throws IOException {
        return new Watchdog(
                Spawner.WINDOWS
                        ? null
                        : Spawner.inNewSession(shell(kind, String.valueOf(graceSeconds)), PLAIN)
                                .redirectOutput(Redirect.DISCARD)
                                .redirectError(Redirect.DISCARD)
                                .start(),
                graceSeconds);
    }

    long pid() {
        return Objects.requireNonNull(shell).pid();
    }

    /** Starts the process to watch. The watchdog is already running, so the process is unwatched for one write. */
    Process start(ProcessBuilder builder) throws IOException {
        Process process = null;
        try {
            process = builder.start();
            if (shell != null) {
                shell.getOutputStream().write((process.pid() + "\n").getBytes(UTF_8));
                shell.getOutputStream().flush();
            }
            return process;
        } catch (IOException e) {
            if (process != null) {
                process.destroyForcibly();
            }
            release();
            throw e;
        }
    }

    /** An editor that saves by renaming takes a file's cover away with the old file. This has the new one covered. */
    void coverReplacedFiles() {
        List<String> now = hiddenFiles.get();
        if (shell != null && !now.equals(covered)) {
            covered = now;
            try {
                shell.getOutputStream().write('\n');
                shell.getOutputStream().flush();
            } catch (IOException released) {
                // The command is being stopped.
            }
        }
    }

    /** Tells the watchdog to end the tree. */
    void release() {
        releasedAt = Objects.requireNonNullElseGet(releasedAt, System::nanoTime);
        try {
            if (shell != null) {
                shell.getOutputStream().close();
            }
        } catch (IOException alreadyGone) {
            // ChildProcess kills what a dead watchdog leaves.
        }
    }

    boolean isAlive() {
        return shell != null && shell.isAlive();
    }

    /** Whether it is dead or overdue. It cannot end its namespaces while nsenter is suspended along with the command. */
    boolean hasGivenUp() {
        Long since = releasedAt;
        return !isAlive() || (since != null && System.nanoTime() - since > SECONDS.toNanos(graceSeconds + 2L));
    }

    /** Whether it has exited, and got a SIGTERM before that. */
    boolean wasSignalled() {
        return shell != null && !shell.isAlive() && shell.exitValue() == SIGTERM_EXIT;
    }

    /** Waits until the tree is gone, or the time is up. */
    void await(long millis) throws InterruptedException {
        if (shell != null) {
            shell.waitFor(millis, MILLISECONDS);
        }
    }

    private static List<String> shell(String... arguments) {
        return Stream.concat(Stream.of("/bin/sh", "-c", "eval \"$SCRIPT\"", "rouse-watchdog"), Stream.of(arguments))
                .toList();
    }

    /** The script travels in the environment, which keeps it out of process listings. */
    private static Map<String, String> environmentWith(String script) {
        try (var in = Objects.requireNonNull(Watchdog.class.getResourceAsStream(script))) {
            return Map.of("PATH", Spawner.SEARCH_PATH, "SCRIPT", new String(in.readAllBytes(), UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
