package dev.rouse.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rouse.settings.Settings;
import dev.rouse.settings.StartFailure;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.core.env.Environment;
import org.springframework.stereotype.Component;

/** The key that may do anything: ROUSE_ADMIN_KEY, or else one made at the first start and kept in the data folder. */
@Component
public class AdminKey implements Credentials {

    private final @Nullable Path file;
    private final String key;

    AdminKey(Environment environment, Settings settings) {
        String stated = environment.getProperty("rouse.admin-key", "").strip();
        file = stated.isEmpty() ? settings.dataDir().resolve("admin.key") : null;
        key = file == null ? stated : readOrCreate(file);
    }

    @Override
    public Optional<Caller> identify(String presented) {
        return Secrets.same(presented, key) ? Optional.of(Caller.ADMIN) : Optional.empty();
    }

    /** A value that only this key gives for this text. */
    public String sign(String text) {
        return Secrets.urlSafe(Secrets.hmac(key.getBytes(UTF_8), text.getBytes(UTF_8)));
    }

    /** Where the key is kept, unless the environment gave it. */
    public Optional<Path> file() {
        return Optional.ofNullable(file);
    }

    private static String readOrCreate(Path file) {
        try {
            if (!Files.exists(file)) {
                create(file);
            }
            String key = Files.readString(file).strip();
            if (key.isEmpty()) {
                throw new StartFailure(file + " is empty. Delete it to get a new admin key");
            }
            return key;
        } catch (IOException e) {
            throw new StartFailure(
                    "The admin key cannot be kept in %s (%s). Set ROUSE_DATA_DIR to a folder that you can write"
                            .formatted(file, e));
        }
    }

    private static void create(Path file) throws IOException {
        // A temporary file is readable by its owner alone, and the rename makes the key appear atomically.
        Path draft = Files.createTempFile(Files.createDirectories(file.getParent()), "admin", ".tmp");
        try {
            Files.writeString(draft, Secrets.newKey("rouse_admin_") + "\n", StandardOpenOption.SYNC);
            Files.move(draft, file);
        } catch (FileAlreadyExistsException madeByAnotherNode) {
            Files.delete(draft);
        }
    }
}
