import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The demo's own Rouse. It ends with the demo, and takes its folder with it. */
final class Service {

    private static final String CONFIG = """
            server.port: 0
            rouse:
              grace: 1s
              defaults.retry.backoff: [2s, 3s]
              agents:
                counter:
                  transport: {type: command, argv: [wc, -w], stdin: text}
            """;

    // Ctrl-C is the demo's to handle. The pipe on standard input closes even at a kill -9 of it, and that stops Rouse.
    private static final String TETHER =
            "trap '' INT; exec 3<&0; (read -r _ <&3; kill $$) >/dev/null 2>&1 & exec \"$@\"";
    private static final Pattern READY = Pattern.compile("Rouse is ready at (\\S+)");

    private final Path folder;
    private final Process process;
    private volatile boolean stopping;

    Service(Path jar, Path folder) throws IOException {
        this.folder = folder;
        Files.writeString(folder.resolve("rouse.yaml"), CONFIG);
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        var builder = new ProcessBuilder(
                        "sh", "-c", TETHER, "rouse", java, "-XX:TieredStopAtLevel=1", "-jar", jar.toString())
                .directory(folder.toFile())
                .redirectErrorStream(true);
        // Settings for a Rouse of the user's own, such as its database, must not reach this one.
        builder.environment().keySet().removeIf(name -> name.matches("(?i)(ROUSE|SPRING|SERVER|MANAGEMENT)[_.].*"));
        builder.environment().put("ROUSE_DATA_DIR", folder.toString());
        process = builder.start();
        Runtime.getRuntime().addShutdownHook(new Thread(this::stop));
    }

    /** Waits until Rouse is ready, and returns its API under the admin key. */
    Client awaitReady() throws IOException {
        BufferedReader output = process.inputReader(UTF_8);
        List<String> log = new ArrayList<>();
        for (String line = output.readLine(); line != null; line = output.readLine()) {
            Matcher ready = READY.matcher(line);
            if (ready.find()) {
                // A pipe that nobody reads would block Rouse's log.
                CompletableFuture.runAsync(() -> output.lines().forEach(unread -> {}));
                return new Client(ready.group(1), Files.readString(keyFile()).strip());
            }
            log.add(line);
        }
        throw new IllegalStateException("Rouse did not start:\n" + String.join("\n", log));
    }

    Path keyFile() {
        return folder.resolve("admin.key");
    }

    void awaitExit() {
        process.onExit().join();
    }

    boolean isStopping() {
        return stopping;
    }

    private void stop() {
        stopping = true;
        process.toHandle().destroy();
        awaitExit();
        try (Stream<Path> files = Files.walk(folder)) {
            files.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
        } catch (IOException e) {
            System.err.println("Could not delete " + folder + ": " + e);
        }
    }
}
