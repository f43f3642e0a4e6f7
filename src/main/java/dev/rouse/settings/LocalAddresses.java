package dev.rouse.settings;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/**
 * The URLs of the nodes that run from one data folder, each in a file that its node keeps locked. The lock ends with
 * the process, so a port that another program has taken since is never mistaken for Rouse's.
 */
public record LocalAddresses(Path folder) {

    private record Announcement(String url, String configFile) {
        static Announcement parse(String text) {
            String[] lines = text.split("\n", 2);
            return new Announcement(lines[0], lines[1]);
        }
    }

    /** It must exist before a command starts, or it could not be hidden. */
    public void create() throws IOException {
        Files.createDirectories(folder);
    }

    /** Lists this URL, and on the next line the node's configuration file, until the result is closed or the process ends. */
    public Closeable announce(String url, Path configFile) throws IOException {
        for (Path file : files()) {
            if (announcementIn(file).isEmpty()) {
                Files.deleteIfExists(file);
            }
        }
        // Locked under another name, since a node that starts at the same time deletes what is not locked.
        Path draft = Files.createTempFile(folder, "node", ".tmp");
        var channel = FileChannel.open(draft, WRITE);
        channel.lock();
        channel.write(UTF_8.encode(url + "\n" + configFile));
        Path file = Files.move(draft, folder.resolve(UUID.randomUUID() + ".url"));
        return () -> {
            channel.close();
            Files.deleteIfExists(file);
        };
    }

    public List<String> live() throws IOException {
        return announcements().stream().map(Announcement::url).toList();
    }

    /** The file that a running node was started with, which need not exist. */
    public Optional<Path> configFile() throws IOException {
        return announcements().stream().findFirst().map(node -> Path.of(node.configFile()));
    }

    private List<Announcement> announcements() throws IOException {
        List<Announcement> found = new ArrayList<>();
        for (Path file : files()) {
            announcementIn(file).ifPresent(found::add);
        }
        return found;
    }

    private List<Path> files() throws IOException {
        List<Path> files = new ArrayList<>();
        try (DirectoryStream<Path> found = Files.newDirectoryStream(folder, "*.url")) {
            found.forEach(files::add);
        } catch (NoSuchFileException neverStarted) {
            return List.of();
        }
        return files;
    }

    // Synchronized, because two threads of one process cannot try the same lock.
    private static synchronized Optional<Announcement> announcementIn(Path file) throws IOException {
        try (var channel = FileChannel.open(file)) {
            return channel.tryLock(0, Long.MAX_VALUE, true) != null
                    ? Optional.empty()
                    : Optional.of(Announcement.parse(
                            new String(Channels.newInputStream(channel).readAllBytes(), UTF_8)));
        } catch (NoSuchFileException justStopped) {
            return Optional.empty();
        }
    }
}
