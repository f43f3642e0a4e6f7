package dev.rouse.settings;

import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where Rouse's own files are. The server and the subcommands must agree on it. */
public record Locations(Path dataDir, Path configFile) {

    /** Takes the values of ROUSE_DATA_DIR and ROUSE_CONFIG. */
    public static Locations of(@Nullable String statedDataDir, @Nullable String statedConfig) {
        Path dataDir = path("ROUSE_DATA_DIR", statedDataDir, "~/.rouse");
        return new Locations(
                dataDir,
                path("ROUSE_CONFIG", statedConfig, dataDir.resolve("rouse.yaml").toString()));
    }

    public static Locations of(Map<String, String> environment) {
        return of(environment.get("ROUSE_DATA_DIR"), environment.get("ROUSE_CONFIG"));
    }

    public Path adminKey() {
        return dataDir.resolve("admin.key");
    }

    /** The folder of {@link LocalAddresses}. */
    public Path addresses() {
        return dataDir.resolve("addresses");
    }

    /** What no command may read or change. With a false address, it would be sent the admin key. */
    public List<Path> hiddenFromCommands() {
        return List.of(configFile, adminKey(), dataDir.resolve("postgres"), addresses());
    }

    private static Path path(String setting, @Nullable String stated, String otherwise) {
        try {
            Path path = Settings.pathOf(stated == null || stated.isBlank() ? otherwise : stated);
            // toAbsolutePath would put question marks for what the locale cannot encode.
            return (path.isAbsolute()
                            ? path
                            : Path.of(System.getProperty("user.dir")).resolve(path))
                    .normalize();
        } catch (InvalidPathException e) {
            throw new StartFailure(
                    "%s: Java cannot use the path %s in this locale (%s). Set LC_ALL=C.UTF-8, or set %1$s to a path in ASCII"
                            .formatted(setting, e.getInput(), e.getReason()));
        }
    }
}
