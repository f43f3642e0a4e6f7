package dev.rouse.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rouse.settings.Settings;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * A node's lasting identity: a locked file in the data folder. Holding the lock proves that the last holder is dead,
 * so a restart resumes its work without waiting out the lease.
 */
@Component
public class NodeIdentity implements AutoCloseable {

    private static final int ID_LENGTH = 36;
    // Closing any channel to a file drops the process's lock on it, so a file that this JVM holds is not reopened.
    private static final Set<Path> TAKEN_HERE = ConcurrentHashMap.newKeySet();

    private final Path path;
    private final FileChannel file;
    private final UUID id;

    NodeIdentity(Settings settings) throws IOException {
        Path folder = Files.createDirectories(settings.dataDir().resolve("nodes"));
        int number = 0;
        FileChannel locked = null;
        while (locked == null) {
            locked = tryLock(folder.resolve(++number + ".id"));
        }
        path = folder.resolve(number + ".id");
        file = locked;
        // A copy of the data folder is another file, and must not pass for this node's restart.
        Object identity = Files.readAttributes(path, BasicFileAttributes.class).fileKey();
        id = UUID.nameUUIDFromBytes((readOrMint(file) + path.toRealPath() + identity).getBytes(UTF_8));
    }

    public UUID id() {
        return id;
    }

    @Override
    public void close() throws IOException {
        file.close();
        TAKEN_HERE.remove(path);
    }

    private static @Nullable FileChannel tryLock(Path path) throws IOException {
        if (!TAKEN_HERE.add(path)) {
            return null;
        }
        FileChannel file =
                FileChannel.open(path, StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE);
        if (file.tryLock() != null) {
            return file;
        }
        file.close();
        TAKEN_HERE.remove(path);
        return null;
    }

    private static String readOrMint(FileChannel file) throws IOException {
        if (file.size() < ID_LENGTH) {
            file.write(UTF_8.encode(UUID.randomUUID().toString()), 0);
        }
        ByteBuffer text = ByteBuffer.allocate(ID_LENGTH);
        file.read(text, 0);
        return new String(text.array(), UTF_8);
    }
}
