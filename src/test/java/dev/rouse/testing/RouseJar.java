package dev.rouse.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A copy of target/rouse.jar, in an empty folder and a process of its own, for tests named *IT. */
public final class RouseJar implements AutoCloseable {

    private static final Path JAR = copyOfJar();

    private final Process process;
    private final Path log;
    private final Api admin;

    private RouseJar(Process process, Path log, int port) {
        this.process = process;
        this.log = log;
        this.admin = new Api("http://127.0.0.1:" + port, TestRouse.ADMIN_KEY);
    }

    /** Arguments that begin with two dashes are Rouse's, and the others the JVM's. Returns without waiting. */
    public static RouseJar launch(Path dataDir, int port, List<String> arguments) {
        return launch(dataDir, port, arguments, Map.of());
    }

    public static RouseJar launch(Path dataDir, int port, List<String> arguments, Map<String, String> environment) {
        return launch(List.of(), dataDir, port, arguments, environment);
    }

    /** @param wrapper a program that replaces itself with the JVM, such as {@code setsid} */
    public static RouseJar launch(
            List<String> wrapper, Path dataDir, int port, List<String> arguments, Map<String, String> environment) {
        List<String> command = new ArrayList<>(wrapper);
        command.addAll(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC"));
        arguments.stream().filter(argument -> !argument.startsWith("--")).forEach(command::add);
        command.addAll(List.of("-jar", JAR.toString()));
        arguments.stream().filter(argument -> argument.startsWith("--")).forEach(command::add);
        Path log = Scratch.folder().resolve("rouse.log");
        var builder = new ProcessBuilder(command)
                .directory(dataDir.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.environment()
                .putAll(Map.of(
                        "ROUSE_DATA_DIR",
                        dataDir.toString(),
                        "ROUSE_ADMIN_KEY",
                        TestRouse.ADMIN_KEY,
                        "SERVER_PORT",
                        String.valueOf(port)));
        builder.environment().putAll(environment);
        try {
            return new RouseJar(builder.start(), log, port);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static RouseJar start(Path dataDir, List<String> arguments) {
        return launch(dataDir, Scratch.freePort(), arguments).awaitReady();
    }

    private static Path copyOfJar() {
        try {
            return Files.copy(
                    Path.of(System.getProperty("rouse.jar", "target/rouse.jar")),
                    Scratch.folder().resolve("rouse.jar"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The command line that runs a subcommand of this jar. */
    public static List<String> subcommand(String... arguments) {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-jar",
                JAR.toString()));
        command.addAll(List.of(arguments));
        return command;
    }

    public RouseJar awaitReady() {
        Eventually.patiently().until(() -> !process.isAlive() || log().contains("Rouse is ready"));
        assertThat(process.isAlive()).as(this::log).isTrue();
        return this;
    }

    /** What the start printed, once it is known to have failed briefly and without a stack trace. */
    public String awaitRefusal() {
        Eventually.patiently().until(() -> !process.isAlive() || log().contains("Rouse is ready"));
        assertThat(log()).doesNotContain("Rouse is ready", "\tat ", "Exception").hasSizeLessThan(1_000);
        assertThat(process.exitValue()).isNotZero();
        return log();
    }

    /** Waits until the probe, {@code readiness} or {@code liveness}, answers with this status. */
    public void awaitProbe(String probe, int status) {
        Eventually.await().until(() -> admin.get("/actuator/health/" + probe).status() == status);
    }

    public Api admin() {
        return admin;
    }

    public Process process() {
        return process;
    }

    public String log() {
        try {
            return new String(Files.readAllBytes(log), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** SIGTERM, and waits for the exit. */
    public void terminate() {
        process.destroy();
        process.onExit().join();
    }

    /** {@code kill -9}, and waits for the exit. */
    public void kill() {
        process.destroyForcibly().onExit().join();
    }

    @Override
    public void close() {
        kill();
    }
}
