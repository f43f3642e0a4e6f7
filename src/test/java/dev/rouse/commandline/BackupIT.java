package dev.rouse.commandline;

import static dev.rouse.testing.Api.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

import dev.rouse.database.embedded.Backup;
import dev.rouse.process.Isolation;
import dev.rouse.testing.Api;
import dev.rouse.testing.Eventually;
import dev.rouse.testing.Recipient;
import dev.rouse.testing.RouseJar;
import dev.rouse.testing.Scratch;
import dev.rouse.testing.TestDatabase;
import dev.rouse.testing.Typed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.util.FileSystemUtils;

class BackupIT {

    private static final String AGENTS = """
            rouse:
              agents:
                archive:
                careful: {transport: {type: pull}}
                repeatable: {transport: {type: pull}, rerun: always}
                later: {transport: {type: pull}}
                next-task: {transport: {type: pull}}
                idle: {transport: {type: pull}}
            """;

    private final Path backup = Scratch.folder().resolve("backups/monday");

    private static Map<String, String> local(Path dataDir) {
        return Map.of("ROUSE_DATA_DIR", dataDir.toString());
    }

    private static Api adminOf(RouseJar rouse, Path dataDir) throws IOException {
        return rouse.admin()
                .withKey(Files.readString(dataDir.resolve("admin.key")).strip());
    }

    private static RouseJar start(Path dataDir) {
        return RouseJar.launch(dataDir, Scratch.freePort(), List.of(), Map.of("ROUSE_ADMIN_KEY", ""))
                .awaitReady();
    }

    @Test
    void aBackupTakenUnderLoadRestoresWholeAndPausesWhatMayHaveRun() throws Exception {
        Path dataDir = Scratch.dataDir(AGENTS);
        Set<String> accepted = ConcurrentHashMap.newKeySet();
        Set<String> beforeBackup;
        try (var recipient = new Recipient(Recipient.ok())) {
            try (var rouse = start(dataDir)) {
                Api admin = adminOf(rouse, dataDir);
                admin.put("agents/web", recipient.agent("'retry': {'backoff': ['10ms']}"))
                        .expect(201);
                admin.send(json("{'to': ['careful', 'repeatable']}"));
                admin.send(json("{'to': 'later', 'delay': '1d'}"));
                admin.post(
                                "workflows",
                                json(
                                        "{'tasks': [{'id': 'a', 'agent': 'repeatable'}, {'id': 'b', 'agent': 'next-task', 'depends_on': ['a']}]}"))
                        .expect(202);
                var done = new AtomicBoolean();
                var load =
                        CompletableFuture.runAsync(() -> send(admin, accepted, done), task -> new Thread(task).start());
                var checkpoints =
                        CompletableFuture.runAsync(() -> recycleLog(dataDir, done), task -> new Thread(task).start());
                Eventually.patiently().until(() -> accepted.size() >= 500);

                beforeBackup = Set.copyOf(accepted);
                Typed.inThisJvm(local(dataDir), "", "backup", backup.toString()).expect(0);
                int duringBackup = accepted.size() - beforeBackup.size();
                done.set(true);
                CompletableFuture.allOf(load, checkpoints).join();

                assertThat(duringBackup).isPositive();
                assertThat(Typed.inThisJvm(local(dataDir), "", "backup", backup.toString())
                                .refusal(1))
                        .contains("Nothing is overwritten");
            }
            try (Stream<Path> files = Files.walk(backup)) {
                assertThat(files)
                        .allSatisfy(
                                file -> assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                                        .endsWith("------"));
            }

            try (var restored = start(backup)) {
                Api admin = adminOf(restored, dataDir);
                assertThat(admin.get("admin/summary").json().path("held").findValuesAsString("name"))
                        .containsExactly("careful", "next-task");
                assertThat(restored.log()).contains("This is the backup of", "careful");
                Eventually.patiently()
                        .until(() -> Stream.of("queued", "running", "retrying")
                                .allMatch(state -> admin.items("deliveries?to=web&state=" + state)
                                        .isEmpty()));
                assertWhole(beforeBackup);
                admin.post("agents/careful/resume").expect(200);
                restored.terminate();
            }
        }
        assertThat(Backup.markIn(backup)).doesNotExist();
    }

    @Test
    void aCopyInTheDataFoldersPlaceHasTheNodesConfigurationAndFollowsIt() throws IOException {
        Path dataDir = Scratch.folder();
        String kept =
                "rouse:\n  agents: {archive: {}}\n  schedules:\n    kept: {cron: '@yearly', trigger: {to: archive}}\n";
        String all = kept + "    gone: {cron: '@yearly', trigger: {to: archive}}\n"
                + "  hooks:\n    gone: {verify: token, secret: a-long-enough-secret-1, trigger: {to: archive}}\n";
        Path config = Files.writeString(Scratch.folder().resolve("first.yaml"), all);
        Map<String, String> environment = Map.of("ROUSE_ADMIN_KEY", "", "ROUSE_CONFIG", config.toString());
        try (var rouse = RouseJar.launch(dataDir, Scratch.freePort(), List.of(), environment)
                .awaitReady()) {
            adminOf(rouse, dataDir)
                    .put("schedules/by-api", json("{'cron': '@yearly', 'trigger': {'to': 'archive'}}"))
                    .expect(201);
            Typed.inThisJvm(local(dataDir), "", "backup", backup.toString()).expect(0);
            assertThat(backup.resolve("rouse.yaml")).hasContent(all);

            Files.delete(config);
            assertThat(Typed.inThisJvm(
                                    local(dataDir),
                                    "",
                                    "backup",
                                    Scratch.folder().toString())
                            .refusal(0))
                    .contains("no configuration", "first.yaml");
            if (Isolation.obstacle().isEmpty()) {
                assertThat(backUpIntoMountPoint(dataDir).refusal(1)).contains("mount point", "a new folder inside it");
            }
            rouse.terminate();
        }

        FileSystemUtils.deleteRecursively(dataDir);
        Files.move(backup, dataDir);
        Files.writeString(dataDir.resolve("rouse.yaml"), kept);

        try (var restored = start(dataDir)) {
            Typed.inThisJvm(local(dataDir), "", "status").expect(0);
            Api admin = adminOf(restored, dataDir);
            admin.get("schedules/gone").expect(404);
            admin.get("hooks/gone").expect(404);
            admin.delete("schedules/kept").expect(409);
            admin.delete("schedules/by-api").expect(204);
            restored.terminate();
        }
    }

    /** The mount is seen only by that one process. */
    private static Typed backUpIntoMountPoint(Path dataDir) {
        String folder = Scratch.folder().toString();
        Stream<String> mounted = Stream.of(
                "unshare",
                "--map-root-user",
                "--mount",
                "sh",
                "-c",
                "mount -t tmpfs none \"$0\" && exec \"$@\"",
                folder);
        return Typed.asProcess(
                local(dataDir),
                Stream.concat(mounted, RouseJar.subcommand("backup", folder).stream())
                        .toList());
    }

    @Test
    void anExternalDatabaseAndAnotherMachineAreRefused() {
        Path dataDir = Scratch.folder();
        assertThat(Typed.inThisJvm(local(dataDir), "", "backup", backup.toString())
                        .refusal(1))
                .contains("No Rouse runs");
        try (var rouse = RouseJar.start(dataDir, TestDatabase.create().arguments())) {
            assertThat(Typed.inThisJvm(local(dataDir), "", "backup", backup.toString())
                            .refusal(1))
                    .contains("external database", "pg_dump");
            Map<String, String> remote = Map.of(
                    "ROUSE_DATA_DIR",
                    Scratch.folder().toString(),
                    "ROUSE_URL",
                    rouse.admin().url());
            assertThat(Typed.inThisJvm(remote, "", "backup", backup.toString()).refusal(1))
                    .contains("on Rouse's machine");
        }
        assertThat(backup).doesNotExist();
    }

    private static void send(Api admin, Set<String> accepted, AtomicBoolean done) {
        String trigger = json("{'to': ['archive', 'web'], 'content': '%s'}", "text ".repeat(100));
        String batch = "{\"triggers\": [" + String.join(",", Collections.nCopies(20, trigger)) + "]}";
        Eventually.patiently().pollInterval(Duration.ofMillis(20)).until(() -> {
            admin.post("triggers/batch", batch)
                    .expect(202)
                    .path("items")
                    .forEach(item -> accepted.add(item.path("id").asString()));
            return done.get();
        });
    }

    /** So that files are written, and the log's old parts reused, while they are being copied. */
    private static void recycleLog(Path dataDir, AtomicBoolean done) {
        JdbcClient database = databaseIn(dataDir);
        Eventually.patiently().pollInterval(Duration.ofMillis(500)).until(() -> {
            database.sql("select pg_switch_wal()").query().singleRow();
            database.sql("checkpoint").update();
            return done.get();
        });
    }

    private void assertWhole(Set<String> acceptedBefore) {
        JdbcClient database = databaseIn(backup);
        List<String> kept = database.sql("select id::text from trigger where length(content) = 500")
                .query(String.class)
                .list();
        assertThat(Set.copyOf(kept).containsAll(acceptedBefore)).isTrue();
        assertThat(kept.size() % 20).as("no batch is there in part").isZero();
        for (String state : List.of("stored", "delivered")) {
            assertThat(database.sql("select count(*) from ended_delivery where state = ?")
                            .param(state)
                            .query(Integer.class)
                            .single())
                    .as(state)
                    .isEqualTo(kept.size());
        }
        // It fails on an index that lacks a row of its table.
        database.sql("create extension amcheck").update();
        assertThat(database.sql("""
                select bt_index_check(c.oid, true) from pg_class as c join pg_am as a on a.oid = c.relam
                where c.relkind = 'i' and a.amname = 'btree' and c.relnamespace = 'public'::regnamespace
                """).query().listOfRows()).isNotEmpty();
    }

    private static JdbcClient databaseIn(Path dataDir) {
        return JdbcClient.create(new DriverManagerDataSource(
                "jdbc:postgresql://127.0.0.1:%s/postgres"
                        .formatted(contentOf(dataDir.resolve("postgres/port").toFile())
                                .strip()),
                "rouse",
                contentOf(dataDir.resolve("postgres/password").toFile()).strip()));
    }
}
