package dev.rouse.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * The namespaces that an isolating watchdog holds, for one command at a time. Making them takes eight programs, so a
 * quick command that leaves them empty passes them on to the next.
 */
final class Namespaces {

    // They are a copy of the machine's mounts and keep their directory busy, so only young ones are passed on.
    private static final Executor WHEN_TOO_OLD = CompletableFuture.delayedExecutor(1_000, MILLISECONDS, Runnable::run);
    private static final long ANSWER_MILLIS = 1_000;

    // Its monitor also guards tooOld.
    private static final List<Namespaces> SPARE = new ArrayList<>();

    /** What they were made of. It differs once a hidden path or the directory has been replaced. */
    private record Origin(
            Isolation isolation,
            List<String> hiddenFiles,
            @Nullable Object directoryKey,
            @Nullable File directory) {}

    private final Process shell;
    private final BufferedReader answers;
    private final Origin origin;
    private List<String> covered;
    private boolean tooOld;

    private Namespaces(Process shell, Origin origin) {
        this.shell = shell;
        this.answers = shell.inputReader(UTF_8);
        this.origin = origin;
        this.covered = origin.hiddenFiles();
    }

    /** Returns once they are ready for a command to join them. */
    static Namespaces take(
            Isolation isolation, @Nullable File directory, List<String> watchdog, Map<String, String> environment)
            throws IOException {
        Object directoryKey = directory == null
                ? null
                : Files.readAttributes(directory.toPath(), BasicFileAttributes.class)
                        .fileKey();
        var origin = new Origin(isolation, isolation.filesNow(), directoryKey, directory);
        for (Namespaces spare = takeSpare(origin); spare != null; spare = takeSpare(origin)) {
            // Its watchdog may have been signalled while it was idle.
            if (spare.areEmpty()) {
                return spare;
            }
            spare.close();
        }
        Process shell = Spawner.inNewSession(isolation.create(watchdog), environment)
                .directory(directory)
                .redirectErrorStream(true)
                .start();
        var made = new Namespaces(shell, origin);
        made.awaitReady();
        WHEN_TOO_OLD.execute(made::retire);
        return made;
    }

    Process shell() {
        return shell;
    }

    /** An editor that saves by renaming takes a file's cover away with the old file. This has the new one covered. */
    void coverReplacedFiles() {
        List<String> now = origin.isolation().filesNow();
        if (!now.equals(covered)) {
            covered = now;
            tell("");
        }
    }

    /** Whether the watchdog says that it is the only process here, and has had no SIGTERM. */
    boolean areEmpty() {
        return tell("?")
                && CompletableFuture.supplyAsync(() -> "empty".equals(nextAnswer()), ChildProcess.THREADS)
                        .completeOnTimeout(false, ANSWER_MILLIS, MILLISECONDS)
                        .exceptionally(gone -> false)
                        .join();
    }

    /** Offers them to the next command. The caller has seen that they are empty. */
    void passOn() {
        synchronized (SPARE) {
            if (!tooOld) {
                SPARE.add(this);
                return;
            }
        }
        close();
    }

    private static @Nullable Namespaces takeSpare(Origin origin) {
        synchronized (SPARE) {
            Namespaces found = SPARE.stream()
                    .filter(each -> each.origin.equals(origin))
                    .findFirst()
                    .orElse(null);
            SPARE.remove(found);
            return found;
        }
    }

    private void retire() {
        synchronized (SPARE) {
            tooOld = true;
            if (SPARE.remove(this)) {
                close();
            }
        }
    }

    private void awaitReady() throws IOException {
        var complaints = new StringJoiner(" ");
        for (String line = answers.readLine(); !"ready".equals(line); line = answers.readLine()) {
            if (line == null) {
                throw new IOException("The command cannot be isolated: " + complaints);
            }
            complaints.add(line.strip());
        }
    }

    private @Nullable String nextAnswer() {
        try {
            return answers.readLine();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private boolean tell(String line) {
        try {
            Watchdog.tell(shell, line);
            return true;
        } catch (IOException released) {
            return false;
        }
    }

    private void close() {
        Watchdog.release(shell);
    }
}
