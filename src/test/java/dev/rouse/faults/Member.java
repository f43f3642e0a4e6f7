package dev.rouse.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.json.Durations;
import dev.rouse.testing.Api;
import dev.rouse.testing.Eventually;
import dev.rouse.testing.PgBouncer;
import dev.rouse.testing.RouseJar;
import dev.rouse.testing.Scratch;
import dev.rouse.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.condition.OS;

/** One place in a fleet: a name, a port, a data folder and a way to the database, and the process that holds them. */
final class Member implements AutoCloseable {

    /** A node whose setup needs a program that is missing is a plain one. */
    enum Setup {
        PLAIN,
        MOVABLE_CLOCK,
        BEHIND_POOLER
    }

    private static final int MAX_STARTS = 3;
    // So low that the suite's load moves a node in and out of batching.
    private static final int LOAD_THRESHOLD = 500;
    // Linux shares the processors out by session. In that of the load, a node takes over a minute to start.
    private static final List<String> OWN_SESSION = OS.LINUX.isCurrentOs() ? List.of("setsid") : List.of();

    final String name;
    final Proxy network;
    /** Null unless the setup asks for it, like the clock. It stands before the network. */
    final PgBouncer pooler;

    final ProcessClock clock;
    private final Path dataDir;
    private final int port = Scratch.freePort();
    private final List<String> arguments = new ArrayList<>();
    private final List<RouseJar> lives = new CopyOnWriteArrayList<>();

    /** Returns before the node is ready. */
    Member(String name, Setup setup, TestDatabase database, String yaml, Duration lease) {
        this.name = name;
        this.dataDir = Scratch.dataDir(yaml);
        this.network = new Proxy(database);
        this.clock = setup == Setup.MOVABLE_CLOCK ? Fleet.ifInstalled(ProcessClock::new) : null;
        // By default it would refuse its clients for 15 s after each failed connection.
        this.pooler = setup == Setup.BEHIND_POOLER
                ? Fleet.ifInstalled(() ->
                        PgBouncer.inSessionMode(network.database(), "default_pool_size = 40", "server_login_retry = 1"))
                : null;
        arguments.addAll((pooler == null ? network.database() : pooler.database()).arguments());
        arguments.addAll(List.of(
                "-Xmx256m",
                "--dispatch.load-threshold=" + LOAD_THRESHOLD,
                "--rouse.node=" + name,
                "--rouse.lease=" + Durations.format(lease)));
        launch();
    }

    RouseJar jar() {
        return lives.get(lives.size() - 1);
    }

    Api api() {
        return jar().admin();
    }

    void launch() {
        lives.add(
                RouseJar.launch(OWN_SESSION, dataDir, port, arguments, clock == null ? Map.of() : clock.environment()));
    }

    /** Like a supervisor, it tries again if the start fails, as it may while peers hold locks. */
    void awaitReady() {
        for (int starts = 1; starts < MAX_STARTS; starts++) {
            Eventually.patiently()
                    .until(() -> !jar().process().isAlive() || jar().log().contains("Rouse is ready"));
            if (!jar().process().isAlive()) {
                launch();
            }
        }
        jar().awaitReady();
    }

    void restart() {
        launch();
        awaitReady();
    }

    void signal(String signal) throws IOException, InterruptedException {
        assertThat(kill(signal, Stream.of(jar().process().toHandle()))).isZero();
    }

    /** SIGTERM to the node and all its commands in one call, as systemd sends it. Waits for the node's exit. */
    void terminateWithCommands() throws IOException, InterruptedException {
        Process node = jar().process();
        // Its status is of no use: a command may have ended meanwhile.
        kill("TERM", Stream.concat(Stream.of(node.toHandle()), node.descendants()));
        Eventually.patiently().until(() -> !node.isAlive());
    }

    /** Makes a node that still runs write its threads' stacks to its log. */
    void logThreads() throws IOException, InterruptedException {
        if (jar().process().isAlive()) {
            signal("QUIT");
            Eventually.await().until(() -> jar().log().contains("JNI global refs"));
        }
    }

    boolean runsCommand() {
        return jar().process()
                .children()
                .anyMatch(child -> !child.info().commandLine().orElse("").contains("rouse-watchdog"));
    }

    /** The sum of a counter's series, since this process started. */
    double count(String metric) {
        return api().get("/actuator/prometheus")
                .body()
                .lines()
                .filter(line -> line.startsWith(metric))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                .sum();
    }

    String logs() {
        return lives.stream().map(RouseJar::log).collect(Collectors.joining());
    }

    @Override
    public void close() throws IOException {
        jar().kill();
        network.close();
        if (pooler != null) {
            pooler.close();
        }
    }

    private static int kill(String signal, Stream<ProcessHandle> processes) throws IOException, InterruptedException {
        String pids = processes.map(process -> String.valueOf(process.pid())).collect(Collectors.joining(" "));
        return new ProcessBuilder("sh", "-c", "kill -" + signal + " " + pids)
                .start()
                .waitFor();
    }
}
