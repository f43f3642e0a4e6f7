package dev.rouse.bench.rig;

import dev.rouse.bench.load.Api;
import dev.rouse.bench.load.Time;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** One process under test. Its folder is its working directory and data folder, and takes its log. */
public final class Node implements AutoCloseable {
    private static final Duration LONGEST_START = Duration.ofMinutes(3);

    private final long launchedAt = Time.now();
    private final Path folder;
    private final Process process;
    private final Api admin;
    private double startSeconds = Double.NaN;
    private volatile boolean paused;

    Node(Path folder, List<String> command, Map<String, String> environment, String adminKey) throws IOException {
        this.folder = Files.createDirectories(folder);
        admin = new Api(Programs.freePort(), adminKey);
        var builder = new ProcessBuilder(command).directory(folder.toFile());
        builder.environment().keySet().removeIf(name -> name.matches("(ROUSE|SPRING|SERVER)_.*"));
        builder.environment()
                .putAll(Map.of(
                        "ROUSE_ADMIN_KEY", adminKey,
                        "ROUSE_DATA_DIR", folder.toString(),
                        "SERVER_PORT", Integer.toString(admin.port())));
        builder.environment().putAll(environment);
        process =
                builder.redirectErrorStream(true).redirectOutput(log().toFile()).start();
    }

    void awaitHealth() {
        Time.await("a start; see " + log(), LONGEST_START, () -> !process.isAlive() || admin.isHealthy());
        checkAlive();
        startSeconds = Time.secondsSince(launchedAt);
    }

    public void checkAlive() {
        if (!process.isAlive()) {
            throw new IllegalStateException("The service exited with " + process.exitValue() + "; see " + log());
        }
    }

    public Api admin() {
        return admin;
    }

    /** The time from launching the JVM to its first healthy answer. */
    public double startSeconds() {
        return startSeconds;
    }

    public Path folder() {
        return folder;
    }

    /** With that of its commands, and of its embedded database. */
    public long cpuMicros() {
        return Usage.treeCpuMicros(process.toHandle());
    }

    boolean isAncestorOf(ProcessHandle other) {
        return process.descendants().anyMatch(other::equals);
    }

    void setPaused(boolean pause) {
        if (pause != paused && process.isAlive()) {
            Programs.run(List.of("sh", "-c", "kill -s " + (pause ? "STOP " : "CONT ") + process.pid()));
            paused = pause;
        }
    }

    public long residentBytes() {
        return Usage.residentBytes(process.toHandle());
    }

    /** The heap in use after a full collection, which this forces. */
    public long liveHeapBytes() {
        String histogram = jcmd("GC.class_histogram");
        return Long.parseLong(histogram.substring(histogram.lastIndexOf(' ') + 1));
    }

    public void startRecording() {
        jcmd("JFR.start name=bench settings=profile");
    }

    public Path stopRecording(String name) {
        Path file = folder.resolve(name + ".jfr");
        jcmd("JFR.stop name=bench filename=\"" + file + "\"");
        return file;
    }

    private String jcmd(String command) {
        return Programs.run(List.of(Programs.jdk("jcmd"), Long.toString(process.pid()), command));
    }

    private Path log() {
        return folder.resolve("output.log");
    }

    /** Asks first, so that recordings and logs are written out. */
    @Override
    public void close() {
        setPaused(false);
        process.destroy();
        process.onExit().completeOnTimeout(process, 10, TimeUnit.SECONDS).join();
        process.destroyForcibly().onExit().join();
    }
}
