package dev.rouse.database.embedded;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** Sole use of a data folder. The operating system releases it when the JVM dies. */
final class FolderLock {
    /** Checked first: closing a second channel on a file would drop this process's lock on it. */
    private static final Map<Path, FileChannel> HELD = new HashMap<>();

    private FolderLock() {}

    static synchronized void acquire(Path folder) throws IOException {
        if (!HELD.containsKey(folder)) {
            var channel = FileChannel.open(folder.resolve("postgres.lock"), CREATE, WRITE);
            if (channel.tryLock() != null) {
                HELD.put(folder, channel);
                return;
            }
            channel.close();
        }
        throw new EmbeddedPostgresException("Another Rouse is using the data folder " + folder
                + ". Stop it, or set ROUSE_DATA_DIR to another folder.");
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
