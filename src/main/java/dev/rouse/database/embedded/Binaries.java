package dev.rouse.database.embedded;

import static dev.rouse.database.embedded.EmbeddedPostgresException.USE_ANOTHER;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URL;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.tukaani.xz.XZInputStream;

/** Unpacks the PostgreSQL binaries from the jar, once for each user, and builds their command lines. */
record Binaries(Path home) {
    static final String MAJOR_VERSION = "18";

    private static final Set<String> PLATFORMS =
            Set.of("linux-x86_64", "linux-arm_64", "darwin-x86_64", "windows-x86_64");
    private static final String OS = System.getProperty("os.name");
    private static final String ARCH = System.getProperty("os.arch");
    static final boolean WINDOWS = OS.startsWith("Windows");
    private static final boolean ROOT = OS.equals("Linux") && "root".equals(System.getProperty("user.name"));

    /** Unpacks into the user's cache, or into the data folder for a user who has no home. */
    static synchronized Binaries install(Path dataDir) throws IOException {
        URL archive = archive(OS, ARCH);
        Path cache = cache(dataDir);
        Path home = cache.resolve("postgresql-" + MAJOR_VERSION + "-" + checksum(archive));
        try (var lock = FileChannel.open(cache.resolve("unpack.lock"), CREATE, WRITE)) {
            lock.lock();
            if (!Files.isDirectory(home)) {
                Staging.build(home, folder -> unpack(archive, folder));
            }
        }
        return new Binaries(home);
    }

    List<String> command(String program, String... arguments) {
        var command = new ArrayList<String>();
        if (ROOT) {
            // PostgreSQL refuses root. In a user namespace it runs as "nobody", yet still owns root's files.
            command.addAll(List.of("unshare", "--user"));
        }
        command.add(home.resolve("bin").resolve(program).toString());
        command.addAll(List.of(arguments));
        return command;
    }

    /** Neither Rouse's secrets nor the user's PGPORT and the like reach the server. */
    static Map<String, String> environment() {
        var environment = new HashMap<>(System.getenv());
        var needed = Set.of("path", "systemroot", "comspec", "ld_library_path");
        environment.keySet().removeIf(name -> needed.stream().noneMatch(name::equalsIgnoreCase));
        environment.put("LC_ALL", "C");
        return environment;
    }

    EmbeddedPostgresException failure(String program, int exitCode, String output) {
        String fix = "Correct that";
        if (output.contains("unshare") || output.contains("unprivileged")) {
            fix = "PostgreSQL cannot run as root here. Run Rouse as an ordinary user";
        } else if (exitCode == 126 || exitCode == 127) {
            fix = "The programs in " + home + " cannot run. On Linux they need glibc, and a file system that allows"
                    + " execution (XDG_CACHE_HOME chooses it). Delete that folder to have it unpacked again";
        }
        return new EmbeddedPostgresException("The embedded database's %s exited with code %d:%n%s%n%s, or %s."
                .formatted(program, exitCode, output.strip(), fix, USE_ANOTHER));
    }

    static URL archive(String os, String arch) {
        String cpu = switch (arch) {
            case "amd64" -> "x86_64";
            case "aarch64" -> "arm_64";
            default -> arch;
        };
        String system = os.startsWith("Windows") ? "windows" : os.toLowerCase(Locale.ROOT);
        // The macOS programs are universal binaries.
        String platform = os.startsWith("Mac") ? "darwin-x86_64" : system + "-" + cpu;
        if (!PLATFORMS.contains(platform)) {
            throw new EmbeddedPostgresException(
                    "Rouse has no embedded database for %s on %s: %s.".formatted(os, arch, USE_ANOTHER));
        }
        URL archive = Binaries.class.getResource("/postgres-" + platform + ".txz");
        if (archive == null) {
            throw new EmbeddedPostgresException(
                    "This jar was built on another platform, and has no embedded database for %s on %s. Build it here, or anywhere with ./mvnw -Pall-platforms package, or %s."
                            .formatted(os, arch, USE_ANOTHER));
        }
        return archive;
    }

    private static Path cache(Path dataDir) throws IOException {
        String stated = System.getenv().getOrDefault("XDG_CACHE_HOME", "");
        try {
            Path caches = stated.isEmpty() ? Path.of(System.getProperty("user.home"), ".cache") : Path.of(stated);
            Path cache = caches.resolve("rouse");
            if (cache.isAbsolute() && (cache.toFile().mkdirs() || Files.isWritable(cache))) {
                return cache;
            }
        } catch (InvalidPathException notInThisLocale) {
            // Under LANG=C, a home folder with an accent is as unusable as one that cannot be written.
        }
        return Files.createDirectories(dataDir.resolve("cache"));
    }

    private static String checksum(URL archive) throws IOException {
        try (var in = new CheckedInputStream(archive.openStream(), new CRC32())) {
            in.transferTo(OutputStream.nullOutputStream());
            return Long.toHexString(in.getChecksum().getValue());
        }
    }

    private static void unpack(URL archive, Path folder) throws IOException {
        try (var tar = new TarArchiveInputStream(new XZInputStream(new BufferedInputStream(archive.openStream())))) {
            for (var entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
                Path path = entry.resolveIn(folder);
                Files.createDirectories(entry.isDirectory() ? path : path.getParent());
                if (entry.isSymbolicLink()) {
                    Files.createSymbolicLink(path, Path.of(entry.getLinkName()));
                } else if (!entry.isDirectory()) {
                    Files.copy(tar, path);
                    path.toFile().setExecutable((entry.getMode() & 0100) != 0);
                }
            }
        }
    }
}
