package dev.rouse.commandline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.rouse.client.ClientFailure;
import dev.rouse.commandline.terminal.Terminal;
import dev.rouse.settings.StartFailure;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

@Command(
        name = "rouse",
        customSynopsis = {
            "rouse [--SETTING=VALUE]...   serves, as with --server.port=9090",
            "       rouse COMMAND [OPTIONS]      see rouse COMMAND --help"
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  rouse send lumen 'Review PR 32'    prints the id of the delivery",
            "  rouse logs ID -f                   follows its output until it has ended",
            "  rouse show ID                      its state, attempts, and result or error",
            "  git diff | rouse send lumen --wait prints the result",
            "  rouse deliveries --state failed    finds what failed",
            "  rouse retry ID                     runs it again",
            "",
            "Commands find the Rouse that runs from ROUSE_DATA_DIR (~/.rouse), and its key.",
            "For another, set ROUSE_URL and ROUSE_KEY. --json prints JSON in place of text.",
            "The exit code is 1 for a failure, and 2 for a mistake in the arguments."
        })
public final class RouseCommand {

    static final int FAILED = 1;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Shows this help.")
    boolean help;

    private RouseCommand() {}

    /** Anything but settings is a subcommand, so that a misspelt one starts no server. */
    public static boolean isMeant(String[] args) {
        for (String arg : args) {
            if (!arg.startsWith("--")
                    || List.of("--", "--help", "--json", "--version").contains(arg)) {
                return true;
            }
        }
        return false;
    }

    /** Returns the exit code. */
    public static int execute(Terminal terminal, String... args) {
        try {
            for (String arg : args) {
                if (arg.indexOf('\uFFFD') >= 0 && !"UTF-8".equals(System.getProperty("sun.jnu.encoding"))) {
                    terminal.warn("an argument has letters that this locale cannot read. Set LC_ALL=C.UTF-8");
                    return CommandLine.ExitCode.USAGE;
                }
            }
            return commandLine(terminal, args)
                    .setExpandAtFiles(false)
                    .setOut(new PrintWriter(new OutputStreamWriter(terminal.out(), UTF_8), true))
                    .setErr(new PrintWriter(new OutputStreamWriter(terminal.err(), UTF_8), true))
                    .setParameterExceptionHandler((mistake, typed) -> explain(terminal, mistake))
                    .setExecutionExceptionHandler((failure, command, parsed) -> report(terminal, failure))
                    .execute(args);
        } catch (Terminal.Closed e) {
            return FAILED;
        }
    }

    private static CommandLine commandLine(Terminal terminal, String[] args) {
        Map<String, Supplier<Subcommand>> all = subcommands();
        var root = new CommandLine(new RouseCommand());
        // Reading the annotations of them all would take a tenth of a second.
        for (String name : args.length > 0 && all.containsKey(args[0]) ? Set.of(args[0]) : all.keySet()) {
            root.addSubcommand(name, requireNonNull(all.get(name)).get().on(terminal));
        }
        return root;
    }

    private static Map<String, Supplier<Subcommand>> subcommands() {
        Map<String, Supplier<Subcommand>> all = new LinkedHashMap<>();
        all.put("send", SendCommand::new);
        all.put("status", StatusCommand::new);
        all.put("agents", AgentsCommand::new);
        all.put("deliveries", DeliveriesCommand::new);
        all.put("show", ShowCommand::new);
        all.put("tail", TailCommand::new);
        all.put("logs", LogsCommand::new);
        all.put("retry", DeliveryCommand.Retry::new);
        all.put("cancel", DeliveryCommand.Cancel::new);
        all.put("pause", HoldCommand.Pause::new);
        all.put("resume", HoldCommand.Resume::new);
        all.put("answer", AnswerCommand::new);
        all.put("workflow", WorkflowCommand::new);
        all.put("check", CheckCommand::new);
        all.put("reload", ReloadCommand::new);
        all.put("backup", BackupCommand::new);
        all.put("run", RunCommand::new);
        return all;
    }

    private static int explain(Terminal terminal, ParameterException mistake) {
        CommandLine command = mistake.getCommandLine();
        String message = mistake.getMessage();
        if (mistake instanceof UnmatchedArgumentException unmatched
                && command.getParent() == null
                && !unmatched.isUnknownOption()) {
            message = "\"%s\" is not a command. They are: %s"
                    .formatted(
                            unmatched.getUnmatched().get(0),
                            String.join(", ", command.getSubcommands().keySet()));
        }
        terminal.warn(message + "\nSee " + command.getCommandSpec().qualifiedName() + " --help");
        return CommandLine.ExitCode.USAGE;
    }

    private static int report(Terminal terminal, Exception failure) throws Exception {
        if (failure instanceof ClientFailure || failure instanceof StartFailure) {
            terminal.warn(String.valueOf(failure.getMessage()));
        } else if (!(failure instanceof Terminal.Closed)) {
            throw failure;
        }
        return FAILED;
    }
}
