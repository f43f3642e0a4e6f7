package dev.rouse.bench.rig;

import dev.rouse.bench.load.Api;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Rouse's subcommands, through the launcher beside the jar, or else {@code java -jar}. */
public record CommandLine(Path jar, Node node) {
    /** Throws if the subcommand fails. */
    public void run(String... arguments) {
        Path launcher = jar.resolveSibling("rouse");
        var command = new ArrayList<>(
                jar.endsWith("rouse.jar") && Files.isRegularFile(launcher)
                        ? List.of(launcher.toString())
                        : List.of(Programs.jdk("java"), "-jar", jar.toString()));
        command.addAll(List.of(arguments));
        var builder = new ProcessBuilder(command);
        Api admin = node.admin();
        builder.environment().put("ROUSE_URL", admin.url(""));
        builder.environment().put("ROUSE_KEY", admin.key());
        builder.environment().put("ROUSE_DATA_DIR", node.folder().toString());
        Programs.run(builder);
    }
}
