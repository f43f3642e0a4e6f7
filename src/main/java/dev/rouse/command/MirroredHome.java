package dev.rouse.command;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.stream.Collectors.toSet;

import dev.rouse.codingcli.Invocation;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * A temporary folder that stands in for the user's home for one run. It is made of links to the real one, apart from a
 * few files, so the CLI has its login and its sessions while the user's own settings stay as they are.
 */
final class MirroredHome implements Closeable {

    private final Path real;
    private final Path mirror;
    private final Set<Path> ownFiles;
    /** The folders that lead to those files, and so cannot be links. */
    private final Set<Path> ownFolders = new TreeSet<>();

    private MirroredHome(Path real, Set<String> files) throws IOException {
        this.real = real;
        this.mirror = Files.createTempDirectory("rouse-home-");
        this.ownFiles = files.stream().map(Path::of).collect(toSet());
        for (Path file : ownFiles) {
            for (Path folder = file.getParent(); folder != null; folder = folder.getParent()) {
                ownFolders.add(folder);
            }
        }
    }

    /** Points the environment at the mirror. */
    static MirroredHome create(Invocation.Home home, Map<String, String> environment) throws IOException {
        String usual = environment.getOrDefault("HOME", System.getProperty("user.home"));
        String stated = environment.getOrDefault(home.variable(), "");
        var created = new MirroredHome(
                Path.of(stated.isEmpty() ? usual : stated).toAbsolutePath(),
                home.files().keySet());
        try {
            created.fill(home);
        } catch (IOException | RuntimeException e) {
            created.close();
            throw e;
        }
        environment.put(home.variable(), created.mirror.toString());
        return created;
    }

    private void fill(Invocation.Home home) throws IOException {
        for (String folder : home.folders()) {
            Files.createDirectories(real.resolve(folder));
        }
        link(Path.of(""));
        for (Path folder : ownFolders) {
            Files.createDirectory(mirror.resolve(folder));
            link(folder);
        }
        for (var file : home.files().entrySet()) {
            Path own = real.resolve(file.getKey());
            Files.writeString(
                    mirror.resolve(file.getKey()),
                    file.getValue().apply(Files.exists(own) ? Files.readString(own) : ""));
        }
    }

    private void link(Path folder) throws IOException {
        for (Path entry : list(real.resolve(folder))) {
            Path relative = real.relativize(entry);
            if (!ownFiles.contains(relative) && !ownFolders.contains(relative)) {
                Files.createSymbolicLink(mirror.resolve(relative), entry);
            }
        }
    }

    /** Deletes the mirror. A file that the CLI made, or put in place of a link, as it does to renew a login, is kept. */
    @Override
    public void close() throws IOException {
        try {
            for (Path folder : ownFolders) {
                for (Path entry : list(mirror.resolve(folder))) {
                    if (Files.isRegularFile(entry, NOFOLLOW_LINKS) && !ownFiles.contains(mirror.relativize(entry))) {
                        keep(entry, real.resolve(mirror.relativize(entry)));
                    }
                }
            }
        } finally {
            try (Stream<Path> entries = Files.walk(mirror)) {
                for (Path entry : entries.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(entry);
                }
            }
        }
    }

    private static void keep(Path file, Path own) throws IOException {
        // The user's file may be a link itself, and may have been written since by another run.
        Path target = Files.exists(own) ? own.toRealPath() : own;
        if (Files.exists(target) && Files.getLastModifiedTime(target).compareTo(Files.getLastModifiedTime(file)) > 0) {
            return;
        }
        Path beside = Files.createTempFile(Files.createDirectories(target.getParent()), "rouse-", ".tmp");
        Files.move(file, beside, StandardCopyOption.REPLACE_EXISTING);
        Files.move(beside, target, StandardCopyOption.ATOMIC_MOVE);
    }

    private static List<Path> list(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            return List.of();
        }
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.toList();
        }
    }
}
