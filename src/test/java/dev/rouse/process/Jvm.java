package dev.rouse.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A second JVM, in a process group of its own, for tests that signal or kill one. */
public final class Jvm implements AutoCloseable {
    private final Process process;
    private final BufferedReader output;

    private Jvm(Process process) {
        this.process = process;
        this.output = process.inputReader(UTF_8);
    }

    public static Jvm start(Class<?> main, String... arguments) throws IOException {
        return start(List.of(), System.getProperty("java.class.path"), main, arguments);
    }

    /** Starts the JVM through a wrapper such as {@code env}. */
    public static Jvm start(List<String> wrapper, String classPath, Class<?> main, String... arguments)
            throws IOException {
        var argv = new ArrayList<>(wrapper);
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        argv.addAll(List.of(java, "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", classPath, main.getName()));
        argv.addAll(List.of(arguments));
        return new Jvm(Spawner.inNewSession(argv, System.getenv())
                .redirectError(Redirect.INHERIT)
                .start());
    }

    public String readLine() throws IOException {
        return output.readLine();
    }

    /** Signals the JVM's whole group, as a terminal does. */
    public void signalGroup(String signal) throws IOException, InterruptedException {
        var kill = new ProcessBuilder("sh", "-c", "kill -s " + signal + " -- -" + process.pid());
        assertThat(kill.start().waitFor()).isZero();
    }

    public void kill() {
        process.destroyForcibly().onExit().join();
    }

    @Override
    public void close() {
        kill();
    }

    /** Unlike {@link ProcessHandle#isAlive}, this is false for a zombie. */
    public static boolean isRunning(long pid) {
        return ProcessHandle.of(pid)
                .flatMap(process -> process.info().command())
                .isPresent();
    }
}
