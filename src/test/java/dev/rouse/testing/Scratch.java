package dev.rouse.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.util.FileSystemUtils;

/** Throwaway folders, names and ports. */
public final class Scratch {

    private static final AtomicInteger COUNT = new AtomicInteger();
    private static final List<Path> FOLDERS = new CopyOnWriteArrayList<>();

    static {
        Runtime.getRuntime()
                .addShutdownHook(new Thread(
                        () -> FOLDERS.forEach(folder -> FileSystemUtils.deleteRecursively(folder.toFile()))));
    }

    private Scratch() {}

    /** An empty folder outside the checkout, deleted when the tests end. */
    public static Path folder() {
        try {
            Path folder = Files.createTempDirectory("rouse-test");
            FOLDERS.add(folder);
            return folder;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A data folder that holds this rouse.yaml. */
    public static Path dataDir(String yaml) {
        try {
            return Files.writeString(folder().resolve("rouse.yaml"), yaml).getParent();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A name that no other test uses. */
    public static String name(String stem) {
        return stem + "-" + COUNT.incrementAndGet();
    }

    /** A loopback port on which nothing listens. */
    public static int freePort() {
        try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
