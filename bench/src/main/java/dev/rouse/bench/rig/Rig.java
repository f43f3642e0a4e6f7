package dev.rouse.bench.rig;

import dev.rouse.bench.peer.Peer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;

/** One PostgreSQL and the services started on it. All of them are stopped when the benchmark's JVM exits. */
public final class Rig {
    /** A vacuum would tell the planner that the table is empty, and the peer's poll would then go quadratic. */
    private static final String PEER_UPKEEP = "truncate scheduled_tasks";

    private final Setup setup;
    private final Path folder;
    private final Postgres postgres;
    private final ProcessHandle postmaster;
    private final String adminKey = UUID.randomUUID().toString();
    private final List<Node> launched = new CopyOnWriteArrayList<>();

    public Rig(Setup setup) throws IOException {
        this.setup = setup;
        String now = DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss").format(LocalDateTime.now(ZoneId.systemDefault()));
        folder = Files.createDirectories(
                setup.runs().resolve(now + "-" + ProcessHandle.current().pid()));
        postgres = new Postgres(setup, folder);
        Runtime.getRuntime().addShutdownHook(new Thread(this::stop));
        postmaster = postgres.process();
    }

    public Path folder() {
        return folder;
    }

    public long postgresCpuMicros() {
        return Usage.treeCpuMicros(postmaster);
    }

    public Service startPeer() throws IOException {
        Database database = postgres.create("peer");
        List<String> program = List.of("-cp", System.getProperty("java.class.path"), Peer.class.getName());
        return new Service(
                List.of(launch(folder.resolve("peer"), program, database)), database, "unchecked", PEER_UPKEEP);
    }

    /** Rouse with its default settings, on an empty database. */
    public Service startRouse(String... jvmFlags) throws IOException {
        return startRouseWith("", jvmFlags);
    }

    public Service startRouseWith(String rouseYaml, String... jvmFlags) throws IOException {
        return startBuild(setup.jar(), rouseYaml, jvmFlags);
    }

    public Service startBuild(Path jar, String rouseYaml, String... jvmFlags) throws IOException {
        Database database = postgres.create("rouse_" + launched.size());
        Node node = launchRouse(jar, database, rouseYaml, jvmFlags);
        node.admin().putAgent(Service.SENDER, "{}");
        return new Service(List.of(node), database, node.admin().newKey(Service.SENDER), "vacuum");
    }

    /** The database of the first Rouse that an earlier run started on this cluster. */
    public Optional<Database> keptDatabase() {
        return postgres.find("rouse_0");
    }

    /** One more node on a database that Rouse already uses. */
    public Node addNode(Database database, String... jvmFlags) throws IOException {
        return launchRouse(setup.jar(), database, "", jvmFlags);
    }

    private Node launchRouse(Path jar, Database database, String rouseYaml, String... jvmFlags) throws IOException {
        Path home = Files.createDirectories(folder.resolve("rouse-" + launched.size()));
        if (!rouseYaml.isEmpty()) {
            Files.writeString(home.resolve("rouse.yaml"), rouseYaml);
        }
        var program = new ArrayList<>(List.of(jvmFlags));
        program.addAll(List.of("-jar", jar.toString()));
        return launch(home, program, database);
    }

    private Node launch(Path home, List<String> program, Database database) throws IOException {
        var arguments = new ArrayList<>(setup.jvmFlags());
        arguments.addAll(program);
        var node = new Node(home, arguments, database, adminKey);
        launched.add(node);
        node.awaitHealth();
        return node;
    }

    private void stop() {
        try (postgres) {
            launched.forEach(Node::close);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
