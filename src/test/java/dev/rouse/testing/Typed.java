package dev.rouse.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

import dev.rouse.commandline.RouseCommand;
import dev.rouse.commandline.terminal.Terminal;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** A subcommand that was typed, in this JVM or as a process of its own. */
public record Typed(CompletableFuture<Integer> exit, Supplier<String> stdout, Supplier<String> stderr, Runnable stop)
        implements AutoCloseable {

    public static Typed against(Api api, String input, String... arguments) {
        return inThisJvm(Map.of("ROUSE_URL", api.url(), "ROUSE_KEY", api.key()), input, arguments);
    }

    public static Typed inThisJvm(Map<String, String> environment, String input, String... arguments) {
        var out = new Pipe();
        var err = new Pipe();
        var terminal = new Terminal(environment, new ByteArrayInputStream(input.getBytes(UTF_8)), out, err, false);
        return new Typed(
                CompletableFuture.supplyAsync(
                        () -> RouseCommand.execute(terminal, arguments), task -> new Thread(task).start()),
                out::toString,
                err::toString,
                out::close);
    }

    public static Typed onJar(Map<String, String> environment, String... arguments) {
        return asProcess(environment, RouseJar.subcommand(arguments));
    }

    /** Closing it is a {@code kill -9}. */
    public static Typed asProcess(Map<String, String> environment, List<String> command) {
        File out = Scratch.folder().resolve("out").toFile();
        File err = new File(out + ".err");
        var builder = new ProcessBuilder(command).redirectOutput(out).redirectError(err);
        builder.environment().putAll(environment);
        try {
            Process process = builder.start();
            process.getOutputStream().close();
            return new Typed(
                    process.onExit().thenApply(Process::exitValue),
                    () -> contentOf(out, UTF_8),
                    () -> contentOf(err, UTF_8),
                    process::destroyForcibly);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Its standard output, once it has exited with this code. */
    public String expect(int exitCode) {
        Eventually.patiently().pollInterval(Duration.ofMillis(20)).until(exit::isDone);
        assertThat(exit.join()).as(() -> stdout.get() + stderr.get()).isEqualTo(exitCode);
        return stdout.get();
    }

    /** Its standard error, once it has failed with this code and without a stack trace. */
    public String refusal(int exitCode) {
        expect(exitCode);
        assertThat(stderr.get()).doesNotContain("\tat ");
        return stderr.get();
    }

    public void awaitOutput(String text) {
        Eventually.patiently().until(() -> exit.isDone() || (stdout.get() + stderr.get()).contains(text));
        assertThat(stdout.get() + stderr.get()).contains(text);
    }

    @Override
    public void close() {
        stop.run();
    }

    /** Breaks once it is closed, as when the reader has gone. */
    private static final class Pipe extends OutputStream {
        private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        private volatile boolean closed;

        @Override
        public void write(int value) throws IOException {
            if (closed) {
                throw new IOException("Broken pipe");
            }
            bytes.write(value);
        }

        @Override
        public void close() {
            closed = true;
        }

        @Override
        public String toString() {
            return bytes.toString(UTF_8);
        }
    }
}
