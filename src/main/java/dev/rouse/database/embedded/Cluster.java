package dev.rouse.database.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.rouse.process.ChildProcess;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.HexFormat;

/** The folder that holds one database: PostgreSQL's files, and beside them its password, port and log. */
record Cluster(Path folder) {
    static final String USER = "rouse";

    /** Written to postgresql.conf once, so the user can change them. */
    private static final String[] TUNING = {
        "max_connections=300",
        "shared_buffers=256MB",
        "max_wal_size=1GB",
        "checkpoint_timeout=15min",
        // A queue turns its rows over quickly.
        "autovacuum_naptime=10s",
        "autovacuum_vacuum_cost_limit=1000",
        "random_page_cost=1.1",
        "jit=off",
        "timezone=UTC",
        "log_timezone=UTC",
        "log_checkpoints=off",
        // Statements and error details can quote users' text.
        "log_min_error_statement=panic",
        "log_error_verbosity=terse",
    };

    static Cluster in(Path dataDir) {
        return new Cluster(dataDir.resolve("postgres"));
    }

    /** Opens the cluster in a locked data folder, creating it at the first start. */
    static Cluster open(Path dataDir, Binaries binaries) throws IOException {
        Cluster cluster = in(dataDir);
        if (!Files.exists(cluster.folder)) {
            Staging.build(cluster.folder, staging -> new Cluster(staging).initialize(binaries));
            syncEntries(cluster.folder);
            syncEntries(dataDir);
        }
        cluster.verify();
        // A restored copy may have lost its modes.
        restrict(cluster.folder, "rwx------");
        restrict(cluster.data(), "rwx------");
        restrict(cluster.passwordFile(), "rw-------");
        return cluster;
    }

    Path data() {
        return folder.resolve("data");
    }

    Path portFile() {
        return folder.resolve("port");
    }

    Path logFile() {
        return folder.resolve("server.log");
    }

    String password() throws IOException {
        return Files.readString(passwordFile()).strip();
    }

    Path passwordFile() {
        return folder.resolve("password");
    }

    private void initialize(Binaries binaries) throws IOException {
        var secret = new byte[24];
        new SecureRandom().nextBytes(secret);
        Files.writeString(Files.createFile(passwordFile()), HexFormat.of().formatHex(secret) + "\n", WRITE, SYNC);

        var command = binaries.command(
                "initdb",
                "--pgdata=data",
                "--username=" + USER,
                "--pwfile=" + passwordFile(),
                "--auth=scram-sha-256",
                "--encoding=UTF8",
                "--locale=C",
                "--no-instructions");
        for (String setting : TUNING) {
            command.add("--set=" + setting);
        }
        var errors = new ByteArrayOutputStream();
        var initdb = ChildProcess.start(
                command, folder, Binaries.environment(), new byte[0], (b, o, n) -> {}, errors::write);
        int exitCode = initdb.exit().join();
        if (exitCode != 0) {
            throw binaries.failure("initdb", exitCode, errors.toString(UTF_8));
        }
    }

    private void verify() throws IOException {
        Path versionFile = data().resolve("PG_VERSION");
        for (Path file : new Path[] {versionFile, passwordFile()}) {
            if (Files.notExists(file)) {
                throw new EmbeddedPostgresException("The embedded database lacks " + file
                        + ". Restore it from a backup, or move " + folder + " away to start with an empty database.");
            }
        }
        String version = Files.readString(versionFile).strip();
        if (!version.equals(Binaries.MAJOR_VERSION)) {
            throw new EmbeddedPostgresException(
                    ("The database in %s belongs to PostgreSQL %s, and this Rouse embeds %s."
                                    + " Dump it with that version, and load the dump into a new data folder"
                                    + " (see docs/database.md).")
                            .formatted(folder, version, Binaries.MAJOR_VERSION));
        }
    }

    static void restrict(Path path, String mode) throws IOException {
        if (!Binaries.WINDOWS) {
            Files.setPosixFilePermissions(path, PosixFilePermissions.fromString(mode));
        }
    }

    /** If a power cut undid the rename, the next start would delete the database as an incomplete one. */
    static void syncEntries(Path directory) throws IOException {
        if (!Binaries.WINDOWS) {
            try (var channel = FileChannel.open(directory)) {
                channel.force(true);
            }
        }
    }
}
