package dev.rouse.codingcli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rouse.failure.Output;
import dev.rouse.failure.ReportedFailure;
import dev.rouse.failure.SafeText;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Captures both streams of a command, and follows the events of a coding CLI in them. When the program is one of the
 * CLIs, its last closing event decides. Any other program may be a script that goes on after a CLI, so there a failure
 * counts only at the very end of the output, and a success only shows that work was done.
 */
public final class CommandOutput {

    private static final Pattern FOLDER_OR_EXTENSION = Pattern.compile("(?i)^.*[/\\\\]|\\.(?:exe|cmd)$");

    /** How the CLIs, and the model servers behind them, say that a conversation has outgrown the model. */
    private static final Pattern TOO_LONG = Pattern.compile(
            "(?i)(prompt|input|conversation) is too long|too large to compact|context[ _](window|length|limit)|input token count.{0,20}exceeds");

    private final Output output = new Output();
    private final Output errorOutput = new Output();

    /** Null for a program that is none of the CLIs. */
    private final @Nullable CodingCli program;

    /** Null unless Rouse chose the CLI's arguments. */
    private final @Nullable TurnReport report;

    private final List<CodingCli> readers;
    private final EventSplitter events;
    private final EventSplitter errorLines;

    /** Read without the lock, which is held while a listener stores what it is told. */
    private volatile RunState state = RunState.WORKING;

    /** The CLI that set the state. */
    private @Nullable CodingCli reporter;

    /** Whether a known event came before any text. Otherwise the output may be an answer in prose that quotes an event. */
    private boolean streaming;

    private boolean sawText;
    private boolean workDone;

    /** @param executable the first word of the command */
    public CommandOutput(String executable) {
        this(named(FOLDER_OR_EXTENSION.matcher(executable).replaceAll("")), null);
    }

    /** For a CLI that was started by its {@link Invocation}, whose events also fill in the report. */
    public static CommandOutput ofTurn(Cli cli, TurnReport report) {
        return new CommandOutput(cli.particulars(), report);
    }

    private CommandOutput(@Nullable CodingCli program, @Nullable TurnReport report) {
        this.program = program;
        this.report = report;
        streaming = report != null;
        readers = program == null ? CodingCli.all() : List.of(program);
        AnswerText.Field answerField = program == null || report == null ? null : program.answerField();
        events = new EventSplitter(program instanceof ClaudeCode, answerField, this::readEvent, this::readText);
        errorLines = new EventSplitter(false, object -> {}, this::readErrorLine);
    }

    private static @Nullable CodingCli named(String name) {
        return CodingCli.all().stream()
                .filter(cli -> cli.program().equalsIgnoreCase(name))
                .findFirst()
                .orElse(null);
    }

    /** The failing closing event with which a text ends, if there is one. */
    public static @Nullable ReportedFailure closingFailureIn(String text) {
        var output = new CommandOutput("");
        byte[] bytes = text.getBytes(UTF_8);
        output.appendOutput(bytes, 0, bytes.length);
        output.finish();
        return output.failure(null);
    }

    public synchronized void appendOutput(byte[] bytes, int offset, int length) {
        output.append(bytes, offset, length);
        events.append(bytes, offset, length);
    }

    public synchronized void appendErrorOutput(byte[] bytes, int offset, int length) {
        errorOutput.append(bytes, offset, length);
        if (program != null) {
            errorLines.append(bytes, offset, length);
        }
    }

    /** Says that both streams have ended. */
    public synchronized void finish() {
        events.finish();
        errorLines.finish();
        if (report != null) {
            report.endLine();
        }
    }

    public Output output() {
        return output;
    }

    public Output errorOutput() {
        return errorOutput;
    }

    /** Whether the program is a CLI that has nothing more to do, so that it may be stopped if it does not exit. */
    public synchronized boolean isConcluded() {
        return program != null
                && !(state instanceof RunState.Working)
                && !(state instanceof RunState.Failed failed && failed.mayRecover());
    }

    /** Whether the program is a CLI that closed with a success, which no exit code or stop undoes. */
    public synchronized boolean succeeded() {
        return program != null && state instanceof RunState.Succeeded;
    }

    /** Whether the output so far ends in a failure that a CLI reported by an event. */
    public boolean hasFailed() {
        RunState latest = state;
        return latest instanceof RunState.Failed || latest instanceof RunState.Stuck;
    }

    /** Whether any closing event said success. */
    public synchronized boolean showsWorkDone() {
        return workDone;
    }

    /**
     * The failure that a CLI reported, if any.
     *
     * @param exitCode null for a command that was stopped, of which only an event counts
     */
    public synchronized @Nullable ReportedFailure failure(@Nullable Integer exitCode) {
        String errors = SafeText.withoutTerminalCodes(errorOutput.excerpt());
        if (reporter != null && state instanceof RunState.Failed failed) {
            return reporter.explain(failed.failure(), errors);
        }
        if (program != null && state instanceof RunState.Stuck stuck) {
            return program.explain(stuck.failure(), errors);
        }
        for (CodingCli cli : readers) {
            // A script that exits 0 may have overcome what a CLI wrote to standard error.
            boolean overcome =
                    program == null && output.size() > 0 && Integer.valueOf(0).equals(exitCode);
            ReportedFailure closing = overcome ? null : cli.closingFailureIn(errors);
            if (closing != null) {
                return cli.explain(closing, errors);
            }
        }
        return program == null || exitCode == null ? null : failureInText(program, exitCode, errors);
    }

    /** Whether the CLI failed because the session that it resumed is gone, or has become too long. */
    public synchronized boolean lostSession(int exitCode) {
        ReportedFailure failure = succeeded() ? null : failure(exitCode);
        if (program == null || report == null || failure == null) {
            return false;
        }
        boolean limited = Integer.valueOf(429).equals(failure.status());
        return (!limited && TOO_LONG.matcher(failure.message()).find())
                || (report.session() == null
                        && program.sessionGone()
                                .matcher(failure.message() + errorOutput.excerpt())
                                .find());
    }

    private @Nullable ReportedFailure failureInText(CodingCli cli, int exitCode, String errors) {
        String text = streaming ? "" : SafeText.withoutTerminalCodes(output.excerpt());
        ReportedFailure failure = cli.failureInText(new EndedRun(exitCode, text, errors));
        if (failure != null) {
            return cli.explain(failure, errors);
        }
        // Events quote files and the output of tools, so an error in them is not why the CLI ended.
        return streaming && exitCode != 0 ? ReportedFailure.of("") : null;
    }

    private void readEvent(JsonNode event) {
        forgetUnlessStreaming();
        for (CodingCli cli : readers) {
            enter(cli, cli.read(event));
        }
        streaming |= reporter != null && !sawText;
        if (program != null && report != null) {
            program.report(event, events.takeAnswer(), report);
        }
    }

    private void readText(String line) {
        if (report != null) {
            report.note(line);
        }
        sawText = true;
        forgetUnlessStreaming();
    }

    private void readErrorLine(String line) {
        if (program != null && !streaming) {
            enter(program, program.readErrorLine(line));
        }
    }

    /** More output has come, so the last closing event was not the end of a script or of an answer in prose. */
    private void forgetUnlessStreaming() {
        if (program == null || (sawText && !streaming)) {
            state = RunState.WORKING;
        }
    }

    private void enter(CodingCli cli, @Nullable RunState next) {
        if (next != null) {
            state = next;
            reporter = cli;
            workDone |= next instanceof RunState.Succeeded;
        }
    }
}
