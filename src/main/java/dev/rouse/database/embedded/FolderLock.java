package dev.rouse.database.embedded;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** Sole use of a data folder. The operating system releases it when the JVM dies. */
final class FolderLock {
    private static final String FILE = "postgres.lock";

    /** Checked first: closing a second channel on a file would drop this process's lock on it. */
    private static final Map<Path, FileChannel> HELD = new HashMap<>();

    private FolderLock() {}

    static synchronized void acquire(Path folder) throws IOException {
        if (!HELD.containsKey(folder)) {
            var channel = FileChannel.open(folder.resolve(FILE), CREATE, WRITE);
            if (channel.tryLock() != null) {
                HELD.put(folder, channel);
                return;
            }
            channel.close();
        }
        throw new EmbeddedPostgresException("Another Rouse is using the data folder " + folder
                + ". Stop it, or set ROUSE_DATA_DIR to another folder.");
    }

    /** It takes the lock for an instant if that is free. */
    static synchronized boolean isHeldByAnother(Path folder) throws IOException {
        try (var channel = FileChannel.open(folder.resolve(FILE))) {
            return channel.tryLock(0, Long.MAX_VALUE, true) == null;
        } catch (NoSuchFileException neverUsed) {
            return false;
        }
    }

    static synchronized void release(Path folder) {
        try {
            var channel = HELD.remove(folder);
            if (channel != null) {
                channel.close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
