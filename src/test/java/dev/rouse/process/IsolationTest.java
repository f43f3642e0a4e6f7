package dev.rouse.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.rouse.testing.Eventually;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.util.FileSystemUtils;

class IsolationTest {

    private static final boolean ROOT = System.getProperty("user.name").equals("root");
    private static final List<String> AS_NOBODY =
            List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups");
    private static final Map<String, String> PATH = Map.of("PATH", System.getenv("PATH"));

    /** A length that tells this test's sleeping processes from all others. */
    private final String seconds = "600." + ThreadLocalRandom.current().nextInt(1_000_000_000);

    private final ByteArrayOutputStream printed = new ByteArrayOutputStream();
    private String owner = "";

    @TempDir
    Path folder;

    @BeforeEach
    void needsNamespaces() throws IOException {
        assumeTrue(
                Isolation.obstacle().isEmpty(),
                () -> "No isolation here: " + Isolation.obstacle().orElseThrow());
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxrwxrwx"));
        Files.writeString(folder.resolve("admin.key"), "top-secret");
        Files.writeString(Files.createDirectory(folder.resolve("postgres")).resolve("password"), "top-secret");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void readsNoHiddenPathByFileOrThroughProcAndOwnsWhatItWrites(boolean asNobody) throws IOException {
        String script = """
                read_all() {
                  cat admin.key postgres/password "$PWD/admin.key" /proc/*/environ /proc/*/cwd/admin.key \\
                    /proc/*/root"$PWD"/admin.key | tr '\\0' '\\n' | grep top-secre[t]
                }
                { umount admin.key; umount postgres; umount /proc; read_all; } 2>/dev/null
                unshare -rm sh -c 'umount admin.key; cat admin.key' 2>/dev/null
                echo edited > notes; cat notes
                """;

        assertThat(linesInJvm(asNobody ? nobody() : List.of(), script)).containsExactly("edited");
        assertThat(Files.getOwner(folder.resolve("notes")).getName())
                .isEqualTo(asNobody ? "nobody" : System.getProperty("user.name"));
    }

    @Test
    void rootStillEditsAnotherUsersFolder() throws IOException {
        assumeTrue(ROOT, "Needs root");

        assertThat(run("mkdir -m 700 theirs && chown 1234 theirs && touch theirs/notes && stat -c %u theirs"))
                .isZero();
        assertThat(printed.toString(UTF_8)).isEqualTo("1234\n");
    }

    @Test
    void sshAcceptsRootsIncludedFilesForAnOrdinaryUser() throws IOException {
        assumeTrue(Files.isDirectory(Path.of("/etc/ssh/ssh_config.d")), "Needs OpenSSH");
        String withRootsFile =
                "cd /etc/ssh; mount -n -t tmpfs test ssh_config.d; echo Port 2201 > ssh_config.d/a.conf; exec \"$@\"";
        var wrapper = new ArrayList<>(List.of("unshare", "--mount", "sh", "-ec", withRootsFile, "sh"));
        wrapper.addAll(nobody());

        assertThat(linesInJvm(wrapper, "ssh -G localhost 2>&1")).contains("port 2201");
    }

    @Test
    void findsAnObstacleWhereNamespacesAreForbidden() throws IOException {
        assumeTrue(ROOT, "Needs root");
        var withoutPrivilege = List.of("setpriv", "--bounding-set=-sys_admin");

        assertThat(linesInJvm(withoutPrivilege, "true"))
                .singleElement()
                .asString()
                .contains("unshare failed");
    }

    @Test
    void getsExactlyItsEnvironmentAndInput() throws IOException {
        var environment = Map.of("odd.name-1", "a b=c", "IFS", "x");

        assertThat(start(List.of("/usr/bin/env"), environment).exit().join()).isZero();
        assertThat(run("cat")).isZero();

        assertThat(printed.toString(UTF_8).lines()).containsExactlyInAnyOrder("odd.name-1=a b=c", "IFS=x", "input");
    }

    @Test
    void endsWithItsOwnExitCodeAndNothingAddedToItsOutput() throws IOException {
        assertThat(run("exit 75")).isEqualTo(75);
        assertThat(run("kill -s KILL $$")).isEqualTo(137);
        assertThat(run("kill -s KILL -- -$$")).isEqualTo(137);
        assertThat(printed.size()).isZero();
        assertThat(start(List.of("--no-such-program"), PATH).exit().join()).isEqualTo(127);
    }

    @Test
    void aDaemonIsAskedToStopAndDoesNotOutliveIt() throws IOException {
        int exitCode = run("""
                (setsid sh -c 'trap "echo saved; exit" TERM; sleep %s & touch ready; wait' &)
                until [ -e ready ]; do sleep 0.01; done
                """.formatted(seconds));

        assertThat(exitCode).isZero();
        assertThat(printed.toString(UTF_8)).isEqualTo("saved\n");
        assertThat(sleepers()).isZero();
    }

    @Test
    void quickCommandsPassTheirNamespacesOnUntilThoseAreTooOld() {
        Eventually.await().until(() -> namespacesOf("").equals(namespacesOf("")));

        Eventually.await().until(() -> ProcessHandle.current().children().noneMatch(this::runsInFolder));
    }

    @Test
    void namespacesInWhichSomethingWasLeftOrSignalledAreNotPassedOn() throws IOException {
        assertThat(namespacesOf("(setsid sleep %s &)".formatted(seconds))).isNotEqualTo(namespacesOf(""));
        assertThat(sleepers()).isZero();

        ChildProcess signalled = start(List.of("sh", "-c", "kill -s TERM 1"), PATH);
        signalled.exit().join();
        ChildProcess next = start(List.of("true"), PATH);
        next.exit().join();

        assertThat(signalled.wasSignalledWithService()).isTrue();
        assertThat(next.wasSignalledWithService()).isFalse();
    }

    @Test
    void namespacesAreNotPassedOnToAnotherOwner() throws IOException {
        Set<String> seen = new HashSet<>();
        for (int i = 0; i < 5; i++) {
            owner = "agent " + i;
            seen.add(namespacesOf(""));
        }

        assertThat(seen).hasSize(5);
    }

    @Test
    void aLateStopDoesNotReachTheNextCommand() throws IOException {
        ChildProcess earlier = start(List.of("true"), PATH);
        earlier.exit().join();
        ChildProcess next = start(List.of("sh", "-c", "touch begun; until [ -e go ]; do sleep 0.01; done"), PATH);
        Eventually.await().until(() -> Files.exists(folder.resolve("begun")));

        earlier.stop();
        Files.createFile(folder.resolve("go"));

        assertThat(next.exit().join()).isZero();
    }

    @Test
    void theNextCommandGetsTheNewDirectoryAndNoHiddenPathThatIsNew() throws IOException {
        Path work = Files.createDirectory(folder.resolve("work"));
        Path key = folder.resolve("admin.key");
        Path later = folder.resolve("later");
        var isolation = new Isolation(List.of(key, later));
        List<Path> changed = List.of(work, key, later);
        for (Path path : changed) {
            run(work, isolation, "true");
            if (Files.exists(path)) {
                Files.move(path, folder.resolve("old-" + path.getFileName()));
            }
            Files.writeString(
                    path.equals(key) ? key : Files.createDirectory(path).resolve("notes"),
                    path.equals(work) ? "new " : "top-secret");
            run(work, isolation, "cat notes ../admin.key ../later/notes 2>/dev/null");
        }

        assertThat(printed.toString(UTF_8)).isEqualTo("new new new ");
    }

    @Test
    void orphansAreReapedWhileItRuns() throws IOException {
        assertThat(run("orphan=$(sleep 0.05 >/dev/null & echo $!); while kill -0 $orphan; do sleep 0.01; done"))
                .isZero();
    }

    @Test
    void oneThatIsSuspendedAndIgnoresSigtermIsStillStopped() throws IOException {
        ChildProcess child = start(List.of("sh", "-c", "trap '' TERM; sleep " + seconds + " & kill -s STOP $$"), PATH);
        Eventually.await().until(() -> sleepers() == 1);

        child.stop();

        Eventually.patiently().until(child.exit()::isDone);
        assertThat(sleepers()).isZero();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void nothingOutlivesAKilledJvm(boolean asNobody) throws IOException {
        try (var jvm = inJvm(asNobody ? nobody() : List.of(), "(setsid sleep %1$s &); sleep %1$s".formatted(seconds))) {
            Eventually.patiently().until(() -> sleepers() == 2);

            jvm.kill();

            Eventually.patiently().until(() -> sleepers() == 0);
        }
    }

    @Test
    void aCommandThatCannotBeIsolatedIsNotRun() {
        var uncoverable = new Isolation(List.of(Path.of("/proc/self/ns/net")));

        assertThatThrownBy(() -> ChildProcess.start(
                        List.of("true"), null, PATH, uncoverable, new byte[0], printed::write, printed::write))
                .hasMessageContaining("cannot be isolated: mount");
    }

    /** Runs the script, and tells its namespaces by their number and by when their first process began. */
    private String namespacesOf(String script) throws IOException {
        printed.reset();
        assertThat(run("readlink /proc/self/ns/pid; cut -d ' ' -f 22 /proc/1/stat; " + script))
                .isZero();
        return printed.toString(UTF_8);
    }

    private boolean runsInFolder(ProcessHandle process) {
        try {
            return Files.isSameFile(Path.of("/proc/" + process.pid() + "/cwd"), folder);
        } catch (IOException gone) {
            return false;
        }
    }

    private void run(Path directory, Isolation isolation, String script) throws IOException {
        ChildProcess.start(
                        List.of("sh", "-c", script),
                        directory,
                        PATH,
                        isolation,
                        new byte[0],
                        printed::write,
                        printed::write)
                .exit()
                .join();
    }

    private long sleepers() {
        return ProcessHandle.allProcesses()
                .filter(process -> process.info().commandLine().orElse("").matches("\\S*sleep " + seconds))
                .count();
    }

    private int run(String script) throws IOException {
        return start(List.of("sh", "-c", script), PATH).exit().join();
    }

    private ChildProcess start(List<String> argv, Map<String, String> environment) throws IOException {
        return ChildProcess.start(
                argv,
                folder,
                environment,
                new Isolation(List.of()).ownedBy(owner),
                "input".getBytes(UTF_8),
                printed::write,
                printed::write);
    }

    private static List<String> nobody() {
        assumeTrue(ROOT, "Needs root, to become another user");
        return AS_NOBODY;
    }

    private List<String> linesInJvm(List<String> wrapper, String script) throws IOException {
        try (var jvm = inJvm(wrapper, script)) {
            var lines = new ArrayList<String>();
            for (String line = jvm.readLine(); line != null; line = jvm.readLine()) {
                lines.add(line);
            }
            return lines;
        }
    }

    /** Copies the classes, since root's build folder may be closed to other users. */
    private Jvm inJvm(List<String> wrapper, String script) throws IOException {
        Path classes = folder.resolve("classes");
        for (String built : List.of("classes", "test-classes")) {
            FileSystemUtils.copyRecursively(
                    Path.of("target", built, "dev/rouse/process"), classes.resolve("dev/rouse/process"));
        }
        var argv = new ArrayList<>(wrapper);
        argv.addAll(List.of("env", "ROUSE_ADMIN_KEY=top-secret"));
        return Jvm.start(argv, classes.toString(), Service.class, folder.toString(), script);
    }

    static final class Service {
        public static void main(String[] arguments) throws IOException {
            Path folder = Path.of(arguments[0]);
            if (Isolation.obstacle().isPresent()) {
                System.out.println(Isolation.obstacle().get());
                return;
            }
            var isolation = new Isolation(
                    List.of(folder.resolve("admin.key"), folder.resolve("postgres"), folder.resolve("absent")));
            var environment = Map.of("PATH", System.getenv("PATH"));
            ChildProcess.start(
                            List.of("sh", "-c", arguments[1]),
                            folder,
                            environment,
                            isolation,
                            new byte[0],
                            System.out::write,
                            System.out::write)
                    .exit()
                    .join();
            System.out.flush();
        }
    }
}
