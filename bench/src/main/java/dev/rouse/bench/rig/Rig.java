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
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import org.springframework.util.FileSystemUtils;

/** One PostgreSQL and the services started on it. All of them are stopped when the benchmark's JVM exits. */
public final class Rig {

    private final Setup setup;
    private final Path folder;
    private final Postgres postgres;
    private final String adminKey = UUID.randomUUID().toString();
    private final List<Node> launched = new CopyOnWriteArrayList<>();

    public Rig(Setup setup) throws IOException {
        this.setup = setup;
        String now = DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss").format(LocalDateTime.now(ZoneId.systemDefault()));
        folder = Files.createDirectories(setup.root()
                .resolve("bench/target/runs/" + now + "-"
                        + ProcessHandle.current().pid()));
        postgres = new Postgres(setup, folder);
        Runtime.getRuntime().addShutdownHook(new Thread(this::stop));
    }

    public Path folder() {
        return folder;
    }

    public Service startPeer(Kind peer) throws IOException {
        Database database = postgres.create(peer.option().replace('-', '_'));
        List<String> command = peer.runsOnJvm()
                ? java(List.of("-cp", System.getProperty("java.class.path"), Peer.class.getName()))
                : List.of(
                        "node",
                        setup.root()
                                .resolve("bench/peers/" + peer.option() + ".js")
                                .toString());
        Node node = launch(folder.resolve(peer.option()), command, database.environment());
        return new Service(List.of(node), database, "unchecked", peer);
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
        return withSender(launchRouse(jar, database.environment(), rouseYaml, jvmFlags), database, Kind.ROUSE);
    }

    /** Rouse as users get it, on the database that it starts for itself. */
    public Service startEmbedded(String rouseYaml) throws IOException {
        Node node = launchRouse(setup.jar(), Map.of(), rouseYaml);
        return withSender(node, Database.embeddedIn(node.folder()), Kind.EMBEDDED);
    }

    private static Service withSender(Node node, Database database, Kind kind) {
        node.admin().putAgent(Service.SENDER, "{}");
        return new Service(List.of(node), database, node.admin().newKey(Service.SENDER), kind);
    }

    /** The database of the first Rouse that an earlier run started on this cluster. */
    public Optional<Database> keptDatabase() {
        return postgres.find("rouse_0");
    }

    /** One more node on a database that Rouse already uses. */
    public Node addNode(Database database, String... jvmFlags) throws IOException {
        return launchRouse(setup.jar(), database.environment(), "", jvmFlags);
    }

    private Node launchRouse(Path jar, Map<String, String> environment, String rouseYaml, String... jvmFlags)
            throws IOException {
        Path home = Files.createDirectories(folder.resolve("rouse-" + launched.size()));
        if (!rouseYaml.isEmpty()) {
            Files.writeString(home.resolve("rouse.yaml"), rouseYaml);
        }
        var program = new ArrayList<>(List.of(jvmFlags));
        program.addAll(List.of("-jar", jar.toString()));
        return launch(home, java(program), environment);
    }

    private List<String> java(List<String> program) {
        var command = new ArrayList<>(List.of(Programs.jdk("java")));
        command.addAll(setup.jvmFlags());
        command.addAll(program);
        return command;
    }

    private Node launch(Path home, List<String> command, Map<String, String> environment) throws IOException {
        var node = new Node(home, command, environment, adminKey);
        launched.add(node);
        node.awaitHealth();
        return node;
    }

    private void stop() {
        try (postgres) {
            for (Node node : launched) {
                node.close();
                FileSystemUtils.deleteRecursively(node.folder().resolve("postgres/data"));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
