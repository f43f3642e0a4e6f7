package dev.rouse.database.embedded;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.rouse.process.ChildProcess;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A durable, password-protected PostgreSQL on loopback. It runs until it is closed or the JVM dies. */
public final class EmbeddedPostgres implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(EmbeddedPostgres.class);
    private static final Executor IN_A_SECOND = CompletableFuture.delayedExecutor(1, SECONDS);
    private static final int PORT_TRIES = 5;
    private static final long WAL_SEGMENT_BYTES = 16 << 20;

    private final Path dataDir;
    private final Postmaster postmaster;
    private final String password;
    private final int port;
    private ChildProcess server;
    private boolean closed;

    /**
     * Starts the database in this folder, creating both if need be.
     *
     * @throws EmbeddedPostgresException with the cause and the fix
     */
    public static EmbeddedPostgres start(Path dataDir) {
        try {
            Path folder = (Files.isDirectory(dataDir) ? dataDir : Files.createDirectories(dataDir)).toRealPath();
            FolderLock.acquire(folder);
            try {
                var database = new EmbeddedPostgres(folder);
                database.restartOnExit();
                return database;
            } catch (IOException | InterruptedException | RuntimeException e) {
                FolderLock.release(folder);
                throw e;
            }
        } catch (IOException e) {
            throw new EmbeddedPostgresException(
                    "The embedded database cannot use the data folder " + dataDir + " (" + e
                            + "). Set ROUSE_DATA_DIR to a folder that this user owns, on a disk with free space.",
                    e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new EmbeddedPostgresException("The embedded database's start was interrupted.", e);
        }
    }

    private EmbeddedPostgres(Path dataDir) throws IOException, InterruptedException {
        var binaries = Binaries.install(dataDir);
        var cluster = Cluster.open(dataDir, binaries);
        this.dataDir = dataDir;
        this.postmaster = new Postmaster(binaries, cluster);
        this.password = cluster.password();

        String lastPort = Files.exists(cluster.portFile())
                ? Files.readString(cluster.portFile()).strip()
                : "";
        for (int tries = 0; tries < PORT_TRIES; tries++) {
            int candidate = tries == 0 && lastPort.matches("\\d{4,5}") ? Integer.parseInt(lastPort) : freePort();
            Files.writeString(cluster.portFile(), candidate + "\n");
            var started = postmaster.start(candidate);
            if (started.isPresent()) {
                this.port = candidate;
                this.server = started.get();
                return;
            }
        }
        throw new EmbeddedPostgresException(
                "The embedded database cannot listen on 127.0.0.1. The reason is in " + cluster.logFile() + ".");
    }

    public String jdbcUrl() {
        return jdbcUrl(port);
    }

    static String jdbcUrl(int port) {
        return "jdbc:postgresql://127.0.0.1:" + port + "/postgres";
    }

    public String username() {
        return Cluster.USER;
    }

    public String password() {
        return password;
    }

    /** Whether the next file of the write-ahead log would not fit, which stops the server. */
    public boolean isDiskFull() {
        File data = postmaster.cluster().data().toFile();
        return data.exists() && data.getUsableSpace() < WAL_SEGMENT_BYTES;
    }

    /** Ends open sessions, waits for a clean shutdown and frees the data folder. */
    @Override
    public synchronized void close() {
        if (!closed) {
            closed = true;
            try {
                server.stop();
                server.exit().join();
            } finally {
                FolderLock.release(dataDir);
            }
        }
    }

    /** Nobody else supervises this server, and Rouse can do nothing without it. */
    @SuppressWarnings("FutureReturnValueIgnored") // restart reports its own failures
    private synchronized void restartOnExit() {
        server.exit().whenCompleteAsync((exitCode, failure) -> restart(), IN_A_SECOND);
    }

    private synchronized void restart() {
        if (closed) {
            return;
        }
        try {
            log.warn(
                    "The embedded database has stopped; starting it again. Its log is {}",
                    postmaster.cluster().logFile());
            server = postmaster.start(port).orElseThrow(() -> new IOException("Port " + port + " is taken"));
        } catch (IOException | InterruptedException | EmbeddedPostgresException e) {
            log.error("The embedded database did not start: {}", e.getMessage());
        } finally {
            restartOnExit();
        }
    }

    static int freePort() throws IOException {
        try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }
}
