package dev.rouse.process;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** A running program and all that it starts. None of it outlives the program or the JVM, except a daemon of one that is not isolated. */
public final class ChildProcess {
    private static final long LONGEST_PAUSE_MILLIS = 50;
    private static final int SMALLEST_PIPE = 4096;
    private static final long LONGEST_SIGNAL_LAG_MILLIS = 300;
    static final Executor THREADS = Executors.newCachedThreadPool(task -> {
        var thread = new Thread(task, "child-process");
        thread.setDaemon(true);
        return thread;
    });

    private final Process process;
    private final InputStream output;
    private final Watchdog watchdog;
    private final Sink stdout;
    private final Sink stderr;
    private final byte[] buffer = new byte[16 * 1024];
    private final CompletableFuture<Integer> exit = new CompletableFuture<>();
    private volatile boolean cutShort;

    /**
     * Runs {@code argv} with exactly this environment, whose {@code PATH} finds the program. Standard input gets
     * {@code input} and is then closed.
     */
    public static ChildProcess start(
            List<String> argv,
            @Nullable Path directory,
            Map<String, String> environment,
            byte[] input,
            Sink stdout,
            Sink stderr)
            throws IOException {
        return start(argv, directory, environment, null, input, stdout, stderr);
    }

    /** Likewise, and in namespaces that it has to itself unless {@code isolation} is null. */
    public static ChildProcess start(
            List<String> argv,
            @Nullable Path directory,
            Map<String, String> environment,
            @Nullable Isolation isolation,
            byte[] input,
            Sink stdout,
            Sink stderr)
            throws IOException {
        return start(argv, directory, environment, isolation, input, stdout, stderr, false);
    }

    /**
     * @param spooled whether standard output goes through a deleted file, which unlike a pipe is never full. That is for
     *     a program that exits without waiting until its output has been read
     */
    public static ChildProcess start(
            List<String> argv,
            @Nullable Path directory,
            Map<String, String> environment,
            @Nullable Isolation isolation,
            byte[] input,
            Sink stdout,
            Sink stderr,
            boolean spooled)
            throws IOException {
        check(directory, environment);
        File folder = directory == null ? null : directory.toFile();
        Watchdog watchdog = isolation == null ? Watchdog.forCommand() : Watchdog.isolating(isolation, folder);
        Path spool = null;
        try {
            List<String> command = isolation == null ? argv : isolation.join(watchdog.pid(), argv);
            ProcessBuilder builder = Spawner.inNewSession(command, environment).directory(folder);
            if (spooled) {
                spool = Files.createTempFile("rouse-output-", null);
                builder.redirectOutput(Redirect.appendTo(spool.toFile()));
            }
            Process process = watchdog.start(builder);
            InputStream output =
                    spool == null ? process.getInputStream() : Files.newInputStream(spool, DELETE_ON_CLOSE);
            return new ChildProcess(process, output, watchdog, stdout, stderr).run(input);
        } catch (IOException | RuntimeException e) {
            watchdog.release();
            if (spool != null) {
                Files.deleteIfExists(spool);
            }
            throw e;
        }
    }

    /** Runs a server that stops its own workers: {@link #stop} sends SIGINT to it alone, and allows it a minute. */
    public static ChildProcess startServer(List<String> argv, Path directory, Map<String, String> environment, Sink log)
            throws IOException {
        check(directory, environment);
        ProcessBuilder builder = Spawner.inNewSession(argv, environment).directory(directory.toFile());
        Watchdog watchdog = Watchdog.forServer();
        Process process = watchdog.start(builder);
        return new ChildProcess(process, process.getInputStream(), watchdog, log, log).run(new byte[0]);
    }

    private static void check(@Nullable Path directory, Map<String, String> environment) throws IOException {
        if (directory != null && !Files.isDirectory(directory)) {
            throw new IOException("The directory " + directory + " does not exist");
        }
        for (var variable : environment.entrySet()) {
            if (variable.getKey().contains("=") || (variable.getKey() + variable.getValue()).contains("\0")) {
                throw new IOException("The environment variable " + variable.getKey()
                        + " cannot be set: it holds a NUL character, or its name holds \"=\"");
            }
        }
    }

    private ChildProcess(Process process, InputStream output, Watchdog watchdog, Sink stdout, Sink stderr) {
        this.process = process;
        this.output = output;
        this.watchdog = watchdog;
        this.stdout = stdout;
        this.stderr = stderr;
    }

    /**
     * The exit code: 128 plus the number of a fatal signal, 127 for a missing program, 126 for one that cannot be
     * executed. It completes once the whole tree is gone and the sinks have had all its output.
     */
    public CompletableFuture<Integer> exit() {
        return exit;
    }

    /** Sends the tree SIGTERM, and SIGKILL five seconds later. Returns at once, and may be called again. */
    public void stop() {
        if (process.isAlive()) {
            cutShort = true;
        }
        watchdog.release();
    }

    /** Whether {@link #stop} reached the program itself, and not merely what it left behind on exiting. */
    public boolean wasCutShort() {
        return cutShort;
    }

    /**
     * Whether SIGTERM went to every process of the service, as systemd sends it by default. The program has then been
     * told to stop, whatever it exited with. Known once it has exited.
     */
    public boolean wasSignalledWithService() {
        return watchdog.wasSignalled();
    }

    private ChildProcess run(byte[] input) {
        THREADS.execute(this::supervise);
        if (input.length <= SMALLEST_PIPE) {
            feed(input);
        } else {
            THREADS.execute(() -> feed(input));
        }
        return this;
    }

    private void feed(byte[] input) {
        try (var stdin = process.getOutputStream()) {
            stdin.write(input);
        } catch (IOException brokenPipe) {
            // A program need not read its input.
        }
    }

    private void supervise() {
        try (var out = output;
                var err = process.getErrorStream()) {
            // The JDK closes each pipe, under its monitor, when the root exits. The rest of the tree may still write.
            synchronized (out) {
                synchronized (err) {
                    relayUntilGone(out, err);
                }
            }
        } catch (IOException | InterruptedException | RuntimeException e) {
            stop();
            exit.completeExceptionally(e);
            return;
        }
        exit.complete(process.exitValue());
    }

    /** Polls, because a blocking read cannot be abandoned when a daemon keeps the pipe open. */
    private void relayUntilGone(InputStream out, InputStream err) throws IOException, InterruptedException {
        long pause = 0;
        long startedAt = System.nanoTime();
        long coveredAt = startedAt;
        Long releaseAt = null;
        boolean gone;
        do {
            if (process.waitFor(pause, MILLISECONDS)) {
                long now = System.nanoTime();
                releaseAt = releaseAt != null ? releaseAt : now + signalLag(now - startedAt);
                if (now - releaseAt >= 0) {
                    watchdog.finish();
                }
                watchdog.await(now - releaseAt >= 0 ? pause : 1);
            } else if (cutShort && watchdog.hasGivenUp()) {
                process.descendants().forEach(ProcessHandle::destroyForcibly);
                process.toHandle().destroyForcibly();
            }
            // The coming pause counts too, so that two looks are never further apart than the longest one.
            if (System.nanoTime() - coveredAt >= MILLISECONDS.toNanos(LONGEST_PAUSE_MILLIS - pause - 1)) {
                coveredAt = System.nanoTime();
                watchdog.coverReplacedFiles();
            }
            gone = !process.isAlive() && !watchdog.isAlive();
            int relayed = relay(out, stdout) + relay(err, stderr);
            // A little output does not fill the pipe, so it is no reason to poll faster.
            boolean flowing = relayed >= buffer.length || (relayed > 0 && pause == 0);
            pause = flowing ? 0 : Math.min(pause + 1, LONGEST_PAUSE_MILLIS);
        } while (!gone);
    }

    /**
     * The nanoseconds for which the watchdog stays after the program, since a signal to every process may reach the
     * program first. A quick program is seldom the one that such a signal meets, and is hardly slowed.
     */
    private long signalLag(long ranNanos) {
        return process.exitValue() == Watchdog.SIGTERM_EXIT
                ? MILLISECONDS.toNanos(LONGEST_SIGNAL_LAG_MILLIS)
                : Math.min(ranNanos / 10, MILLISECONDS.toNanos(LONGEST_SIGNAL_LAG_MILLIS));
    }

    private int relay(InputStream pipe, Sink sink) throws IOException {
        int waiting = pipe.available();
        for (int left = waiting; left > 0; ) {
            int length = Math.min(left, buffer.length);
            sink.append(buffer, 0, pipe.readNBytes(buffer, 0, length));
            left -= length;
        }
        return waiting;
    }
}
