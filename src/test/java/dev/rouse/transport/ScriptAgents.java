package dev.rouse.transport;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

import dev.rouse.testing.Eventually;
import dev.rouse.testing.Scratch;
import dev.rouse.testing.TestDatabase;
import dev.rouse.testing.TestRouse;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.condition.OS;
import org.springframework.util.FileCopyUtils;

/** A Rouse whose command agents each run a shell script that a test writes, in a folder of their own. */
final class ScriptAgents implements AutoCloseable {

    /** Every script can call {@code api PATH BODY}, and {@code await FILE}. */
    private static final String PRELUDE = """
            api() {
              curl -sS --noproxy '*' -H "Authorization: Bearer $ROUSE_KEY" -H 'Content-Type: application/json' \\
                -d "$2" "$ROUSE_URL/api/v1/$1"
            }
            await() { until [ -e "$1" ]; do sleep 0.02; done; }
            """;

    /** Starts a child in the script's group and one in a session of its own, and notes its key and all three ids. */
    static final String FAMILY = """
            sleep 600 & child=$!
            perl -MPOSIX -e 'setsid; exec "sleep", 600' &
            echo $ROUSE_KEY $$ $child $! > pids.tmp && mv pids.tmp pids
            """;

    private static final int PLAIN_AGENTS = 20;

    record Script(String agent, Path folder) {

        /** Waits for the script to write this file. */
        String read(String file) {
            Eventually.await().until(() -> folder.resolve(file).toFile().length() > 0);
            return contentOf(folder.resolve(file).toFile(), UTF_8).strip();
        }

        boolean has(String file) {
            return folder.resolve(file).toFile().exists();
        }

        void write(String file, String text) {
            try {
                FileCopyUtils.copy(text.getBytes(UTF_8), folder.resolve(file).toFile());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    private final Path root = Scratch.folder();
    private final TestRouse rouse;
    private int used;

    /**
     * @param special further agents by name, as YAML in which {@code SCRIPT} stands for the usual transport's fields, and
     *     {@code CODEX} for those of a script whose program is named codex
     */
    ScriptAgents(Map<String, String> special) {
        Map<String, String> agents = new TreeMap<>(special);
        IntStream.rangeClosed(1, PLAIN_AGENTS).forEach(n -> agents.put("script-" + n, "{transport: {SCRIPT}}"));
        var yaml = new StringBuilder("rouse:\n  agents:\n");
        agents.forEach((name, spec) -> yaml.append("    %s: %s\n"
                .formatted(
                        name,
                        spec.replace("CODEX", "type: command, argv: [./codex], directory: " + root.resolve(name))
                                .replace(
                                        "SCRIPT",
                                        "type: command, argv: [sh, run.sh], directory: " + root.resolve(name)))));
        rouse = TestRouse.start(TestDatabase.create(), yaml.toString());
    }

    TestRouse rouse() {
        return rouse;
    }

    /** An agent with default settings that no other test has used. */
    Script running(String script) {
        return running("script-" + ++used, script);
    }

    Script running(String agent, String script) {
        var running = new Script(agent, root.resolve(agent));
        assertThat(running.folder().toFile().mkdir()).isTrue();
        running.write("run.sh", PRELUDE + script);
        running.write("codex", "#!/bin/sh\nexec sh run.sh");
        assertThat(running.folder().resolve("codex").toFile().setExecutable(true))
                .isTrue();
        return running;
    }

    /**
     * Those of these process ids that still run, after the key of the attempt that noted them. One that has exited may
     * linger unreaped, which does not count.
     */
    static List<String> alive(String keyAndPids) {
        List<String> words = List.of(keyAndPids.strip().split("\\s+"));
        return ProcessHandle.allProcesses()
                .filter(process -> process.info().command().isPresent())
                .map(process -> idSeenByAttempt(process.pid(), words.get(0)))
                .filter(words::contains)
                .toList();
    }

    /** A process that is just replacing its program shows no environment, and so is not seen for that moment. */
    static void awaitAlive(String keyAndPids, int count) {
        Eventually.await().until(() -> alive(keyAndPids).size() == count);
    }

    /** On Linux each attempt counts its own process ids, and its key tells whose a process is. */
    private static String idSeenByAttempt(long pid, String key) {
        if (!OS.LINUX.isCurrentOs()) {
            return String.valueOf(pid);
        }
        try {
            Path process = Path.of("/proc/" + pid);
            String status = Files.readString(process.resolve("status"), ISO_8859_1);
            return Files.readString(process.resolve("environ"), ISO_8859_1).contains(key)
                    ? status.replaceFirst("(?s).*\\nNSpid:[^\\n]*\\t(\\d+)\\n.*", "$1")
                    : "";
        } catch (IOException goneOrAnotherUsers) {
            return "";
        }
    }

    @Override
    public void close() {
        rouse.close();
    }
}
