package dev.rouse.database.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.rouse.process.Jvm;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.util.FileSystemUtils;

@DisabledOnOs(OS.WINDOWS)
class EmbeddedPostgresTest {
    private static final boolean LINUX_ROOT =
            OS.LINUX.isCurrentOs() && System.getProperty("user.name").equals("root");

    private final ConditionFactory patiently =
            await().atMost(Duration.ofMinutes(1)).pollInterval(Duration.ofMillis(10));

    @TempDir
    Path dataDir;

    @Test
    void isDurableAndPrivate() throws Exception {
        try (var database = EmbeddedPostgres.start(dataDir)) {
            assertThat(query(database, "show server_version")).startsWith(Binaries.MAJOR_VERSION + ".");
            assertThat(query(database, "show fsync")).isEqualTo("on");
            assertThat(query(database, "show synchronous_commit")).isEqualTo("on");
            assertThat(query(database, "show listen_addresses")).isEqualTo("127.0.0.1");
            assertThat(query(database, "show unix_socket_directories")).isEmpty();
            assertThat(query(database, "show max_connections")).isEqualTo("300");
            assertThat(query(database, "select string_agg(distinct auth_method, ',') from pg_hba_file_rules"))
                    .isEqualTo("scram-sha-256");
            query(database, "create database another");
            assertThat(query(
                            database,
                            "select pg_encoding_to_char(encoding) || ' ' || datcollate from pg_database"
                                    + " where datname = 'another'"))
                    .isEqualTo("UTF8 C");

            assertThatThrownBy(() -> DriverManager.getConnection(database.jdbcUrl(), database.username(), "wrong"))
                    .hasMessageContaining("password authentication failed");
            assertThat(Files.getPosixFilePermissions(dataDir.resolve("postgres/password")))
                    .isEqualTo(PosixFilePermissions.fromString("rw-------"));
        }
    }

    @Test
    void keepsItsDataAlwaysAndItsPortWhileItIsFree() throws Exception {
        Path folder = dataDir.resolve("Wren's data");
        String url;
        try (var database = EmbeddedPostgres.start(folder)) {
            query(database, "create table notes as select 'kept' as note");
            url = database.jdbcUrl();
        }
        assertThat(folder.resolve("postgres/server.log")).content(UTF_8).contains("database system is shut down");
        try (var database = EmbeddedPostgres.start(folder)) {
            assertThat(database.jdbcUrl()).isEqualTo(url);
        }
        int port = URI.create(url.substring("jdbc:".length())).getPort();
        try (var squatter = new ServerSocket(port, 1, InetAddress.getLoopbackAddress());
                var database = EmbeddedPostgres.start(folder)) {
            assertThat(database.jdbcUrl()).doesNotContain(":" + squatter.getLocalPort());
            assertThat(query(database, "select note from notes")).isEqualTo("kept");
        }
    }

    @Test
    void refusesASecondUserOfTheFolder() throws Exception {
        try (var database = EmbeddedPostgres.start(dataDir)) {
            assertThatThrownBy(() -> EmbeddedPostgres.start(dataDir))
                    .hasMessageContainingAll("Another Rouse", "ROUSE_DATA_DIR");
            try (var other = Jvm.start(Host.class, dataDir.toString())) {
                assertThat(other.readLine()).startsWith("Another Rouse");
            }
            assertThat(query(database, "select 1")).isEqualTo("1");
        }
    }

    @Test
    void explainsAFolderThatItCannotUse() throws Exception {
        Path file = Files.createFile(dataDir.resolve("file"));
        assertThatThrownBy(() -> EmbeddedPostgres.start(file))
                .hasMessageContainingAll(file.toString(), "ROUSE_DATA_DIR");

        EmbeddedPostgres.start(dataDir).close();
        Files.writeString(dataDir.resolve("postgres/data/postgresql.auto.conf"), "shared_bufers = 1GB");
        assertThatThrownBy(() -> EmbeddedPostgres.start(dataDir)).hasMessageContaining("shared_bufers");

        Files.writeString(dataDir.resolve("postgres/data/PG_VERSION"), "16\n");
        assertThatThrownBy(() -> EmbeddedPostgres.start(dataDir)).hasMessageContainingAll("PostgreSQL 16", "Dump it");

        Files.delete(dataDir.resolve("postgres/password"));
        assertThatThrownBy(() -> EmbeddedPostgres.start(dataDir)).hasMessageContainingAll("password", "backup");
    }

    @Test
    void ignoresAPidFileThatNamesAnotherProgram() throws Exception {
        EmbeddedPostgres.start(dataDir).close();
        var bystander = new ProcessBuilder("sleep", "600").start();
        Files.writeString(pidFile(), bystander.pid() + "\n\n\n\n\n\n\nready\n");
        try (var database = EmbeddedPostgres.start(dataDir)) {
            assertThat(query(database, "select 1")).isEqualTo("1");
            assertThat(bystander.isAlive()).isTrue();
        } finally {
            bystander.destroy();
        }
    }

    @Test
    void takesOverFromAServerThatWasLeftRunning() throws Exception {
        var binaries = Binaries.install(dataDir);
        var cluster = Cluster.open(dataDir.toRealPath(), binaries);
        var leftRunning = new Postmaster(binaries, cluster)
                .start(EmbeddedPostgres.freePort())
                .orElseThrow();
        try (var database = EmbeddedPostgres.start(dataDir)) {
            assertThat(query(database, "select 1")).isEqualTo("1");
            assertThat(leftRunning.exit().join()).isZero();
        } finally {
            leftRunning.stop();
        }
    }

    @Test
    void comesBackAfterItsServerIsKilled() throws Exception {
        try (var database = EmbeddedPostgres.start(dataDir)) {
            query(database, "create table notes as select 'kept' as note");
            long killed = serverPid();
            ProcessHandle.of(killed).orElseThrow().destroyForcibly();
            patiently
                    .ignoreExceptions()
                    .until(() -> serverPid() != killed && "kept".equals(query(database, "table notes")));
        }
    }

    @Test
    void outlastsASignalToTheJvmsGroupButNotTheJvm() throws Exception {
        try (var host = Jvm.start(Host.class, dataDir.toString())) {
            assertThat(host.readLine()).isEqualTo("ready");
            long server = serverPid();

            host.signalGroup("TERM");
            assertThat(host.readLine()).isEqualTo("still answers while draining");

            host.kill();
            patiently.until(() -> !Jvm.isRunning(server));
            assertThat(pidFile()).as("only a clean shutdown removes it").doesNotExist();
        }
    }

    @Test
    void startsRightAfterKillsDuringAndAfterTheFirstStart() throws Exception {
        try (var host = Jvm.start(Host.class, dataDir.toString())) {
            patiently.until(() -> unfinished().stream().anyMatch(folder -> Files.exists(folder.resolve("data/base")))
                    || Files.exists(pidFile()));
            host.kill();
        }
        try (var host = Jvm.start(Host.class, dataDir.toString())) {
            assertThat(host.readLine()).isEqualTo("ready");
        }
        try (var database = EmbeddedPostgres.start(dataDir)) {
            assertThat(query(database, "select 1")).isEqualTo("1");
        }
    }

    /** Every other test covers the user who runs the build. */
    @Test
    void runsAsAnOrdinaryUserWithoutAHome() throws Exception {
        assumeTrue(LINUX_ROOT);
        Files.setPosixFilePermissions(dataDir, PosixFilePermissions.fromString("rwxrwxrwx"));
        var nobody = List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups");
        Path folder = dataDir.resolve("nobody");
        try (var host = Jvm.start(nobody, readableClassPath(), Host.class, folder.toString())) {
            assertThat(host.readLine()).isEqualTo("ready");
            assertThat(Files.getAttribute(folder.resolve("postgres/data"), "unix:uid"))
                    .isEqualTo(65534);
        }
        patiently.until(() -> Files.notExists(folder.resolve("postgres/data/postmaster.pid")));
    }

    @Test
    void tellsRootWhatToDoWhereUserNamespacesAreForbidden() throws Exception {
        assumeTrue(LINUX_ROOT);
        Path unshare = Files.writeString(
                dataDir.resolve("unshare"), "#!/bin/sh\necho 'unshare failed: Operation not permitted' >&2; exit 1");
        Files.setPosixFilePermissions(unshare, PosixFilePermissions.fromString("rwx------"));
        var forbidden = List.of("env", "PATH=" + dataDir + ":" + System.getenv("PATH"));
        try (var host = Jvm.start(forbidden, System.getProperty("java.class.path"), Host.class, dataDir.toString())) {
            assertThat(host.readLine()).contains("initdb exited");
            assertThat(host.readLine()).contains("Operation not permitted");
            assertThat(host.readLine()).contains("ordinary user", "SPRING_DATASOURCE_URL");
        }
    }

    @Test
    void boundsItsLog() throws Exception {
        var log = new ServerLog(dataDir.resolve("server.log"));
        var chunk = new byte[ServerLog.FILE_BYTES / 4];
        for (int i = 0; i < 13; i++) {
            log.append(chunk, 0, chunk.length);
        }
        assertThat(dataDir.resolve("server.log")).hasSize(chunk.length);
        assertThat(dataDir.resolve("server.log.old")).hasSize(ServerLog.FILE_BYTES);
    }

    /** Root's Maven repository is closed to other users. */
    private String readableClassPath() throws IOException {
        var copies = new ArrayList<String>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            if (entry.matches(
                    ".*(classes|binaries-linux.*|/commons-.*|/xz-.*|slf4j-api.*|spring-core.*|/postgresql-.*)")) {
                Path copy = dataDir.resolve(Path.of(entry).getFileName());
                FileSystemUtils.copyRecursively(Path.of(entry), copy);
                copies.add(copy.toString());
            }
        }
        return String.join(File.pathSeparator, copies);
    }

    private List<Path> unfinished() throws IOException {
        try (var entries = Files.list(dataDir)) {
            return entries.filter(entry -> entry.toString().contains(".incomplete-"))
                    .toList();
        }
    }

    private Path pidFile() {
        return dataDir.resolve("postgres/data/postmaster.pid");
    }

    private long serverPid() throws IOException {
        return Long.parseLong(Files.readAllLines(pidFile()).get(0));
    }

    private static String query(EmbeddedPostgres database, String sql) throws SQLException {
        return Host.query(database, sql);
    }

    /** Stands for Rouse: it holds a database, and still needs it while shutting down. */
    static final class Host {
        public static void main(String[] arguments) throws Exception {
            try (var database = EmbeddedPostgres.start(Path.of(arguments[0]))) {
                Runtime.getRuntime().addShutdownHook(new Thread(() -> drain(database)));
                System.out.println(query(database, "select 'ready'"));
                System.in.transferTo(System.out);
            } catch (EmbeddedPostgresException e) {
                System.out.println(e.getMessage());
            }
        }

        private static void drain(EmbeddedPostgres database) {
            try {
                System.out.println(query(database, "select 'still answers while draining'"));
            } catch (SQLException e) {
                System.out.println(e.getMessage());
            }
        }

        static String query(EmbeddedPostgres database, String sql) throws SQLException {
            try (var connection =
                            DriverManager.getConnection(database.jdbcUrl(), database.username(), database.password());
                    var statement = connection.createStatement()) {
                return statement.execute(sql) && statement.getResultSet().next()
                        ? statement.getResultSet().getString(1)
                        : "";
            }
        }
    }
}
