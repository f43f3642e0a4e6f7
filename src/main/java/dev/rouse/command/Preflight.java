package dev.rouse.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Whether a command could start, found without running it. */
public final class Preflight {

    private static final int SHEBANG_BYTES = 256;
    private static final Pattern SHEBANG = Pattern.compile("#! *([^ \\t\\n]+)[ \\t]*([^ \\t\\n]*)");

    private Preflight() {}

    public static Optional<String> directoryProblem(CommandSpec command) {
        Path directory = command.directory();
        if (directory == null || (Files.isDirectory(directory) && Files.isExecutable(directory))) {
            return Optional.empty();
        }
        return Optional.of(directory + (Files.isDirectory(directory) ? " cannot be entered" : " is not a directory"));
    }

    /** @param searchPath the command's PATH */
    public static Optional<String> programProblem(CommandSpec command, String searchPath) {
        String name = command.argv().get(0);
        Optional<Path> program = find(name, command, searchPath);
        if (program.isEmpty()) {
            return Optional.of(name + (name.contains("/") ? " is not an executable file" : " is not on PATH"));
        }
        return interpreterOf(program.get())
                .filter(interpreter -> find(interpreter, command, searchPath).isEmpty())
                .map(interpreter ->
                        "%s needs %s, which is not found".formatted(program.get(), interpreter.replace("\r", "\\r")));
    }

    public static Optional<Path> find(String name, CommandSpec command, String searchPath) {
        Path base = requireNonNullElse(command.directory(), Path.of("")).toAbsolutePath();
        return Stream.of(name.contains("/") ? new String[] {""} : searchPath.split(File.pathSeparator, -1))
                .map(folder -> new File(base.resolve(folder).toFile(), name))
                .map(relative -> name.startsWith("/") ? new File(name) : relative)
                .filter(file -> file.isFile() && file.canExecute())
                .map(File::toPath)
                .findFirst();
    }

    private static Optional<String> interpreterOf(Path program) {
        try (InputStream in = Files.newInputStream(program)) {
            Matcher line = SHEBANG.matcher(new String(in.readNBytes(SHEBANG_BYTES), UTF_8));
            if (!line.lookingAt()) {
                return Optional.empty();
            }
            boolean byEnv = line.group(1).endsWith("/env") && line.group(2).matches("[^-=][^=]*");
            return Optional.of(line.group(byEnv ? 2 : 1));
        } catch (IOException executableButNotReadable) {
            return Optional.empty();
        }
    }
}
