package dev.rouse.database.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Copies a running embedded database into a new data folder, by PostgreSQL's low-level backup: its files as they change,
 * and then the write-ahead log that makes them consistent at the first start.
 */
public final class Backup {

    /** In the cluster's folder of a copy, until a Rouse has started from it. It holds the time of the copy. */
    private static final String MARK = "backup-time";

    // What PostgreSQL's manual says to leave out. Of the log, only the part that the copy needs is taken, afterwards.
    private static final Set<String> KEPT_EMPTY = Set.of(
            "pg_wal",
            "pg_replslot",
            "pg_dynshmem",
            "pg_notify",
            "pg_serial",
            "pg_snapshots",
            "pg_stat_tmp",
            "pg_subtrans");
    private static final Pattern LEFT_OUT =
            Pattern.compile("postmaster\\.(pid|opts)|pgsql_tmp.*|pg_internal\\.init.*|backup_label.*");
    private static final Pattern FIRST_SEGMENT = Pattern.compile("START WAL LOCATION: \\S+ \\(file (\\w{24})\\)");

    private final Cluster source;
    private final Path folder;
    private long bytes;

    private Backup(Cluster source, Path folder) {
        this.source = source;
        this.folder = folder;
    }

    /** Whether a Rouse is running the embedded database of this data folder. Not for that Rouse's own process. */
    public static boolean isPossible(Path dataDir) throws IOException {
        return FolderLock.isHeldByAnother(dataDir);
    }

    /**
     * The target appears only once it is whole and on the disk, and only its owner can enter it. Returns its size.
     *
     * @param others by their names in the copy; those that do not exist are passed over
     */
    public static long take(Path dataDir, Map<String, Path> others, Path target) throws IOException {
        var size = new AtomicLong();
        Staging.build(target, folder -> {
            var backup = new Backup(Cluster.in(dataDir), folder);
            backup.copyCluster();
            for (var other : others.entrySet()) {
                backup.copyIfPresent(other.getValue(), folder.resolve(other.getKey()));
            }
            backup.sync();
            size.set(backup.bytes);
        });
        Cluster.syncEntries(target.resolveSibling("."));
        return size.get();
    }

    /** The file that shows that this data folder is a copy from which no Rouse has started yet. */
    public static Path markIn(Path dataDir) {
        return Cluster.in(dataDir).folder().resolve(MARK);
    }

    private void copyCluster() throws IOException {
        Cluster copy = Cluster.in(folder);
        createFolder(copy.folder());
        copy(source.passwordFile(), copy.passwordFile());
        String url = EmbeddedPostgres.jdbcUrl(
                Integer.parseInt(Files.readString(source.portFile()).strip()));
        // The backup and the slot, which keeps the log from being recycled, last as long as this session.
        try (Connection session = DriverManager.getConnection(url, Cluster.USER, source.password());
                Statement statement = session.createStatement()) {
            statement.execute(
                    "select pg_create_physical_replication_slot('rouse_backup_' || pg_backend_pid(), true, true)");
            statement.execute("select pg_backup_start('rouse backup', true)");
            copyFiles(copy.data());
            try (ResultSet stop = statement.executeQuery(
                    "select labelfile, spcmapfile, pg_walfile_name(lsn - 1) from pg_backup_stop(false)")) {
                stop.next();
                if (!stop.getString(2).isEmpty()) {
                    throw new IOException("the database has tablespaces, which this does not copy");
                }
                Matcher first = FIRST_SEGMENT.matcher(stop.getString(1));
                if (!first.find()) {
                    throw new IOException("PostgreSQL did not say where its log begins");
                }
                copyLog(first.group(1), stop.getString(3), copy.data().resolve("pg_wal"));
                write(copy.data().resolve("backup_label"), stop.getString(1));
            }
            // Only while the session has lasted is the log known to have stayed as it was.
            statement.execute("select 1");
        } catch (SQLException e) {
            throw new IOException("the database said: " + e.getMessage(), e);
        }
        write(markIn(folder), Instant.now().truncatedTo(ChronoUnit.SECONDS) + "\n");
    }

    /** Files come and go meanwhile, and the log has a record of that. */
    private void copyFiles(Path target) throws IOException {
        Path data = source.data().toRealPath();
        Files.walkFileTree(data, Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path directory, BasicFileAttributes attributes)
                    throws IOException {
                if (isLeftOut(directory)) {
                    return FileVisitResult.SKIP_SUBTREE;
                }
                Path relative = data.relativize(directory);
                createFolder(target.resolve(relative));
                return KEPT_EMPTY.contains(relative.toString())
                        ? FileVisitResult.SKIP_SUBTREE
                        : FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) throws IOException {
                if (!isLeftOut(file)) {
                    copyIfPresent(file, target.resolve(data.relativize(file)));
                }
                return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException e) throws IOException {
                return e instanceof NoSuchFileException ? FileVisitResult.CONTINUE : super.visitFileFailed(file, e);
            }
        });
    }

    private static boolean isLeftOut(Path path) {
        return LEFT_OUT.matcher(String.valueOf(path.getFileName())).matches();
    }

    private void copyLog(String first, String last, Path target) throws IOException {
        Path log = source.data().resolve("pg_wal");
        List<String> segments;
        try (Stream<Path> files = Files.list(log)) {
            segments = files.map(file -> String.valueOf(file.getFileName()))
                    .filter(name ->
                            name.length() == first.length() && name.compareTo(first) >= 0 && name.compareTo(last) <= 0)
                    .toList();
        }
        for (String segment : segments) {
            copy(log.resolve(segment), target.resolve(segment));
        }
        // The oldest goes first, which a stated max_slot_wal_keep_size can bring about.
        if (!segments.contains(last) || !Files.exists(log.resolve(first))) {
            throw new IOException(
                    "PostgreSQL has deleted a part of its log that the copy needs; raise max_slot_wal_keep_size");
        }
    }

    private void copyIfPresent(Path file, Path target) throws IOException {
        try {
            copy(file, target);
        } catch (NoSuchFileException e) {
            if (!file.toString().equals(e.getFile())) {
                throw e;
            }
        }
    }

    private void copy(Path file, Path target) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            write(target, in);
        }
    }

    private void write(Path target, String text) throws IOException {
        write(target, new ByteArrayInputStream(text.getBytes(UTF_8)));
    }

    private void write(Path target, InputStream content) throws IOException {
        bytes += Files.copy(content, target);
        Cluster.restrict(target, "rw-------");
    }

    private static void createFolder(Path path) throws IOException {
        Cluster.restrict(Files.createDirectory(path), "rwx------");
    }

    /** At the end, so that the database keeps its log only while the files are read. */
    private void sync() throws IOException {
        try (Stream<Path> paths = Files.walk(folder)) {
            for (Path each : paths.toList()) {
                if (Files.isDirectory(each)) {
                    Cluster.syncEntries(each);
                } else {
                    try (var file = FileChannel.open(each, StandardOpenOption.WRITE)) {
                        file.force(true);
                    }
                }
            }
        }
    }
}
