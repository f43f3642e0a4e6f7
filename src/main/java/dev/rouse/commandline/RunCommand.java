package dev.rouse.commandline;

import dev.rouse.agent.Transport;
import dev.rouse.client.ClientFailure;
import dev.rouse.client.ClientJson;
import dev.rouse.client.RouseClient;
import dev.rouse.codingcli.Cli;
import dev.rouse.command.CommandSpec;
import dev.rouse.command.Preflight;
import dev.rouse.commandline.terminal.Terminal;
import dev.rouse.commandline.terminal.TerminalText;
import dev.rouse.json.Durations;
import dev.rouse.json.EnumNames;
import dev.rouse.problem.Problem;
import dev.rouse.process.Isolation;
import dev.rouse.runner.Runner;
import dev.rouse.settings.Locations;
import dev.rouse.transport.CommandTransport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = "Serves a pull agent on this machine, with a program or a coding CLI.",
        customSynopsis = {
            "rouse run AGENT [OPTIONS] -- PROGRAM [ARG]...",
            "       rouse run AGENT [OPTIONS] --cli NAME [-- ARG...]"
        })
@SuppressWarnings("NullAway.Init")
final class RunCommand extends Subcommand {

    private static final int MOST_AT_ONCE = 100;

    @Parameters(index = "0", paramLabel = "AGENT", description = "An agent whose transport is pull.")
    String agent;

    @Parameters(
            index = "1..*",
            paramLabel = "ARG",
            description = "The program and its arguments, or further ones for the CLI.")
    List<String> argv = new ArrayList<>();

    @Option(names = "--cli", paramLabel = "NAME", description = "claude, codex, gemini or opencode.")
    @Nullable
    String cli;

    @Option(names = "--program", paramLabel = "PATH", description = "The CLI's program, if not the one on PATH.")
    @Nullable
    String program;

    @Option(names = "--directory", paramLabel = "PATH", description = "Where it runs. By default here.")
    @Nullable
    String directory;

    @Option(names = "--prompt", paramLabel = "TEMPLATE", description = "What it reads, as in '$${call.content}'.")
    @Nullable
    String prompt;

    @Option(
            names = "--stdin",
            paramLabel = "FORM",
            description = "What a program reads: json (the call; default) or text.")
    @Nullable
    String stdin;

    @Option(names = "--concurrency", paramLabel = "COUNT", description = "The most runs at once; 1 by default.")
    int concurrency = 1;

    @Option(names = "--grace", paramLabel = "DURATION", description = "How long a stop waits for them; 30s by default.")
    String grace = "30s";

    @Option(names = "--key-file", paramLabel = "PATH", description = "The agent's key, in place of ROUSE_KEY.")
    @Nullable
    Path keyFile;

    @Option(names = "--no-isolate", description = "For a command that needs sudo, or the like.")
    boolean notIsolated;

    @Override
    boolean run() {
        if (cli == null && argv.isEmpty()) {
            throw mistake("Give a program after --, or --cli");
        }
        if (concurrency < 1 || concurrency > MOST_AT_ONCE) {
            throw mistake("--concurrency must be from 1 to " + MOST_AT_ONCE);
        }
        Duration waitAtStop = read("--grace: ", () -> Durations.parse(grace));
        CommandSpec command = read("", this::command);
        Preflight.directoryProblem(command)
                .or(() ->
                        Preflight.programProblem(command, terminal.environment().getOrDefault("PATH", "")))
                .ifPresent(problem -> {
                    throw new ClientFailure(problem);
                });
        if (command.isolation() == null) {
            terminal.warn("the command runs without isolation, so it can read this process's key. "
                    + (notIsolated ? "" : Isolation.obstacle().orElse("")));
        }
        RouseClient client = RouseClient.of(environmentWithKey());
        var runner = new Runner(client, agent, command, terminal.environment(), this::log);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> runner.stop(waitAtStop)));
        log("Serving %s for %s".formatted(agent, client.endpoint().url()));
        try {
            runner.start(concurrency).join();
            return true;
        } catch (CompletionException e) {
            throw e.getCause() instanceof ClientFailure refusal ? refusal : e;
        }
    }

    private <E> @Nullable E choice(String option, @Nullable String word, Class<E> type) {
        return word == null ? null : read(option, () -> EnumNames.parse(word, type));
    }

    private CommandSpec command() {
        var declared = new Transport.Command(
                cli == null ? argv : null,
                choice("--cli: ", cli, Cli.class),
                program,
                cli == null ? null : argv,
                prompt,
                choice("--stdin: ", stdin, Transport.Command.Stdin.class),
                directory,
                null,
                null,
                !notIsolated,
                null);
        List<Path> hidden = new ArrayList<>(Locations.of(terminal.environment()).hiddenFromCommands());
        if (keyFile != null) {
            hidden.add(keyFile);
        }
        return CommandTransport.specOf(declared, new Isolation(hidden));
    }

    private <T> T read(String option, Supplier<T> reading) {
        try {
            return reading.get();
        } catch (Problem problem) {
            throw mistake(option + problem.detail());
        }
    }

    private Map<String, String> environmentWithKey() {
        Map<String, String> environment = new HashMap<>(terminal.environment());
        try {
            if (keyFile != null) {
                String key = Files.readString(keyFile);
                if (key.isBlank()) {
                    throw new ClientFailure(keyFile + " is empty");
                }
                environment.put("ROUSE_KEY", key);
            }
        } catch (IOException e) {
            throw new ClientFailure(
                    "%s cannot be read (%s)".formatted(keyFile, e.getClass().getSimpleName()));
        }
        return environment;
    }

    private void log(String message) {
        try {
            print(
                    ClientJson.object().put("at", Instant.now().toString()).put("message", message),
                    line -> Views.time(line, "/at") + "  " + TerminalText.line(message, Integer.MAX_VALUE));
        } catch (Terminal.Closed e) {
            // The work goes on without its log.
        }
    }
}
