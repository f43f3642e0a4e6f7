package dev.rouse.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A program that runs as a process of its own, as a user would start it. */
public record Program(Process process, Path log) implements AutoCloseable {

    public static Program start(Map<String, String> environment, List<String> command) throws IOException {
        Path log = Scratch.folder().resolve("output");
        var builder = new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
        builder.environment().putAll(environment);
        return new Program(builder.start(), log);
    }

    public static Program java(Map<String, String> environment, String... arguments) throws IOException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        return start(
                environment,
                Stream.concat(Stream.of(java, "-XX:TieredStopAtLevel=1"), Stream.of(arguments))
                        .toList());
    }

    public String output() {
        return contentOf(log.toFile(), UTF_8);
    }

    /** Waits for output that matches, and returns the pattern's first group. */
    public String awaitOutput(String regex) {
        Pattern pattern = Pattern.compile(regex);
        Eventually.patiently()
                .until(() -> !process.isAlive() || pattern.matcher(output()).find());
        Matcher found = pattern.matcher(output());
        assertThat(found.find()).as(this::output).isTrue();
        return found.group(1);
    }

    public int awaitExit() {
        Eventually.patiently().until(() -> !process.isAlive());
        return process.exitValue();
    }

    @Override
    public void close() {
        process.destroy();
        awaitExit();
    }
}
