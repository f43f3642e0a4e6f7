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

    private final @Nullable Namespaces namespaces;
    private final int graceSeconds;
    // Null once it has been passed on, so that a late stop cannot reach the next command.
    private volatile @Nullable Process shell;
    private volatile @Nullable Long releasedAt;

    private Watchdog(@Nullable Process shell, @Nullable Namespaces namespaces, int graceSeconds) {
        this.shell = shell;
        this.namespaces = namespaces;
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
        var namespaces = Namespaces.take(isolation, directory, shell(String.valueOf(COMMAND_GRACE_SECONDS)), ISOLATING);
        return new Watchdog(namespaces.shell(), namespaces, COMMAND_GRACE_SECONDS);
    }

    private static Watchdog plain(String kind, int graceSeconds) throws IOException {
        return new Watchdog(
                Spawner.WINDOWS
                        ? null
                        : Spawner.inNewSession(shell(kind, String.valueOf(graceSeconds)), PLAIN)
                                .redirectOutput(Redirect.DISCARD)
                                .redirectError(Redirect.DISCARD)
                                .start(),
                null,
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
            // An isolating watchdog stops every process in its namespaces, and needs no process id.
            if (shell != null && namespaces == null) {
                tell(shell, String.valueOf(process.pid()));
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

    void coverReplacedFiles() {
        if (namespaces != null && shell != null) {
            namespaces.coverReplacedFiles();
        }
    }

    /** For when the watched process has exited: ends what it left, or else passes its namespaces on. */
    void finish() {
        if (namespaces != null && releasedAt == null && namespaces.areEmpty() && letGo()) {
            namespaces.passOn();
        }
        release();
    }

    private synchronized boolean letGo() {
        if (releasedAt == null) {
            shell = null;
        }
        return shell == null;
    }

    /** Tells the watchdog to end the tree. */
    synchronized void release() {
        releasedAt = Objects.requireNonNullElseGet(releasedAt, System::nanoTime);
        if (shell != null) {
            release(shell);
        }
    }

    static void release(Process shell) {
        try {
            shell.getOutputStream().close();
        } catch (IOException alreadyGone) {
            // ChildProcess kills what a dead watchdog leaves.
        }
    }

    static void tell(Process shell, String line) throws IOException {
        shell.getOutputStream().write((line + "\n").getBytes(UTF_8));
        shell.getOutputStream().flush();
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
