package dev.rouse.commandline;

import static java.util.Objects.requireNonNullElse;

import dev.rouse.client.ClientFailure;
import dev.rouse.client.ClientJson;
import dev.rouse.client.Endpoint;
import dev.rouse.database.embedded.Backup;
import dev.rouse.settings.LocalAddresses;
import dev.rouse.settings.Locations;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.node.ObjectNode;

@Command(description = "Copies the running embedded database into a new data folder.")
@SuppressWarnings("NullAway.Init")
final class BackupCommand extends Subcommand {

    @Parameters(paramLabel = "FOLDER", description = "New or empty. To restore, put it in the data folder's place.")
    Path folder;

    @Override
    boolean run() {
        Locations locations = Locations.of(terminal.environment());
        Path target = folder.toAbsolutePath().normalize();
        try {
            checkSource(locations);
            prepare(target, locations);
            Path config = new LocalAddresses(locations.addresses()).configFile().orElse(locations.configFile());
            long bytes = Backup.take(
                    locations.dataDir(), Map.of("admin.key", locations.adminKey(), "rouse.yaml", config), target);
            boolean withConfig = Files.exists(target.resolve("rouse.yaml"));
            if (!withConfig) {
                terminal.warn("the backup has no configuration, since there is no " + config);
            }
            ObjectNode report = ClientJson.object()
                    .put("folder", target.toString())
                    .put("bytes", bytes)
                    .put("config", withConfig ? config.toString() : null);
            print(report, done -> """
                    Copied %d MB to %s. To restore, stop Rouse and put that folder in the data folder's place.
                    It holds the keys and every message, and is not hidden from agents' commands: keep it out of their reach.""".formatted(bytes / 1_000_000, target));
            return true;
        } catch (IOException e) {
            throw new ClientFailure("No backup was made: " + (e instanceof FileSystemException ? e : e.getMessage()));
        }
    }

    private void checkSource(Locations locations) throws IOException {
        if (!Endpoint.isLocal(terminal.environment())) {
            throw new ClientFailure(
                    "A backup reads the database's files. Run it on Rouse's machine, as Rouse's user, without ROUSE_URL");
        }
        if (!Backup.isPossible(locations.dataDir())) {
            throw new ClientFailure(
                    new LocalAddresses(locations.addresses()).live().isEmpty()
                            ? "No Rouse runs from %s. Set ROUSE_DATA_DIR; or, while it is stopped, copy that folder with cp -Rp"
                                    .formatted(locations.dataDir())
                            : "This Rouse uses an external database. Back that up with PostgreSQL's own tools, such as pg_dump");
        }
    }

    private static void prepare(Path target, Locations locations) throws IOException {
        if (target.startsWith(locations.dataDir().resolve("postgres"))) {
            throw new ClientFailure(target + " is inside the database that it would copy");
        }
        if (Files.exists(target, LinkOption.NOFOLLOW_LINKS)) {
            String[] entries =
                    Files.isSymbolicLink(target) ? null : target.toFile().list();
            if (entries == null || entries.length > 0) {
                throw new ClientFailure(target + " exists, and is not an empty folder. Nothing is overwritten");
            }
            makeWay(target);
        }
        Files.createDirectories(target.resolveSibling(""));
    }

    /** The copy is built beside its target and then renamed, so a folder that cannot be replaced must be found out first. */
    private static void makeWay(Path emptyFolder) throws IOException {
        try {
            Files.delete(emptyFolder);
        } catch (FileSystemException e) {
            throw new ClientFailure(
                    "%s is a mount point, or cannot be replaced for another reason (%s). Name a new folder inside it, such as %s"
                            .formatted(
                                    emptyFolder,
                                    requireNonNullElse(
                                            e.getReason(), e.getClass().getSimpleName()),
                                    emptyFolder.resolve("rouse")));
        }
    }
}
