package dev.rouse.process;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Linux namespaces for one command at a time, made with util-linux: it sees only its own processes, cannot open the hidden paths,
 * and leaves nothing running. The watchdog creates the namespaces, and the command joins them. So no shell stands
 * between Rouse and the command, and a failure to isolate is never taken for the command's own.
 *
 * @param hidden files and folders; those that do not exist are passed over
 * @param owner namespaces pass only between commands of one owner, since a keyring or a mount can outlast a process
 */
public record Isolation(List<Path> hidden, String owner) {

    /** With these, root could uncover a path or reach into another process. */
    private static final String DROPPED_CAPABILITIES = "-sys_admin,-sys_ptrace,-dac_read_search,-sys_module,-sys_rawio";

    private static final String SEARCH_PATH = System.getenv().getOrDefault("PATH", "") + ":" + Spawner.SEARCH_PATH;

    /** Looked up once, so that a command cannot put a program of its own in their place. */
    private static final Map<String, Optional<String>> TOOLS = new ConcurrentHashMap<>();

    public Isolation(List<Path> hidden) {
        this(hidden, "");
    }

    public Isolation ownedBy(String other) {
        return new Isolation(hidden, other);
    }

    /** Why commands cannot be isolated on this machine. The first call tries it. */
    public static Optional<String> obstacle() {
        return Trial.OBSTACLE;
    }

    /** Runs {@code watchdog} as the first process of new namespaces. */
    List<String> create(List<String> watchdog) throws IOException {
        var argv = new ArrayList<>(List.of(tool("unshare")));
        // Root needs no user namespace, and in one it would lose its access to other users' files.
        argv.addAll(isRoot() ? List.of() : List.of("--map-current-user", "--keep-caps"));
        argv.addAll(List.of("--mount", "--propagation=slave", "--pid", "--fork", "--mount-proc", "--"));
        argv.addAll(watchdog);
        hidden.forEach(path -> argv.add(path.toAbsolutePath().toString()));
        return argv;
    }

    /** Runs {@code command} in the namespaces and the directory of the {@code unshare} with this process id. */
    List<String> join(long creator, List<String> command) throws IOException {
        var argv = new ArrayList<>(List.of(tool("nsenter"), "--target=" + creator, "--mount", "--wd"));
        argv.add("--pid=/proc/" + creator + "/ns/pid_for_children");
        argv.addAll(
                isRoot()
                        ? List.of(
                                "--",
                                tool("setpriv"),
                                "--bounding-set=" + DROPPED_CAPABILITIES,
                                "--inh-caps=" + DROPPED_CAPABILITIES)
                        : List.of("--user", "--preserve-credentials"));
        argv.addAll(List.of("--", tool("setsid"), "--"));
        argv.addAll(command);
        return argv;
    }

    /** It differs once a hidden path has been replaced or made, which leaves the new one uncovered. */
    List<String> filesNow() {
        return hidden.stream().map(Isolation::identity).toList();
    }

    private static String identity(Path path) {
        try {
            var attributes = Files.readAttributes(path, BasicFileAttributes.class);
            // A new file may be given the number of the one that was just deleted.
            return attributes.fileKey() + " " + attributes.lastModifiedTime();
        } catch (IOException absent) {
            return "";
        }
    }

    private static boolean isRoot() throws IOException {
        return Files.readAllLines(Path.of("/proc/self/status"), ISO_8859_1).stream()
                .anyMatch(line -> line.startsWith("Uid:\t0\t"));
    }

    private static String tool(String name) throws IOException {
        return TOOLS.computeIfAbsent(name, absent -> Spawner.find(name, SEARCH_PATH))
                .orElseThrow(() -> new IOException(name + ", from util-linux, is not installed"));
    }

    private static final class Trial {
        static final Optional<String> OBSTACLE = run();

        /** Hides a file and a folder that every Linux has, and looks that they are gone. */
        private static Optional<String> run() {
            var errors = new ByteArrayOutputStream();
            try {
                int exitCode = ChildProcess.start(
                                List.of("/bin/sh", "-c", "[ ! -f /proc/version ] && [ ! -e /proc/sys/kernel ]"),
                                null,
                                Map.of(),
                                new Isolation(List.of(Path.of("/proc/version"), Path.of("/proc/sys"))),
                                new byte[0],
                                errors::write,
                                errors::write)
                        .exit()
                        .join();
                return exitCode == 0
                        ? Optional.empty()
                        : Optional.of(("A trial exited with " + exitCode + ". " + errors.toString(UTF_8)).strip());
            } catch (IOException e) {
                return Optional.of(String.valueOf(e.getMessage()));
            }
        }
    }
}
