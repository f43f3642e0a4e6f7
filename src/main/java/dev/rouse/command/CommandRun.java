package dev.rouse.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.rouse.codingcli.CommandOutput;
import dev.rouse.codingcli.TurnReport;
import dev.rouse.failure.Output;
import dev.rouse.json.RawJson;
import dev.rouse.process.ChildProcess;
import dev.rouse.process.Sink;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntConsumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One run of a command for one call. It ends only when the whole process tree is gone. */
public final class CommandRun {

    /** How long a coding CLI has to exit after its closing event. */
    static final Duration EXIT_GRACE = Duration.ofSeconds(10);

    private final AtomicReference<@Nullable StopReason> stopped = new AtomicReference<>();
    private final CommandSpec command;
    private final IntConsumer awaitRoom;
    private final LongSupplier nanos;

    // Those of the latest process. A CLI has a second one if its session is replaced.
    private volatile CommandOutput printed;
    private volatile @Nullable ChildProcess child;

    private volatile long heardAt;
    private volatile @Nullable Long concludedAt;
    private volatile boolean awaitingRoom;
    private volatile boolean failedBeforeStop;

    /**
     * @param awaitRoom is called before this many more bytes are taken in. While it blocks, so do the command's writes
     * @param nanos a monotonic clock
     */
    public CommandRun(CommandSpec command, IntConsumer awaitRoom, LongSupplier nanos) {
        this.command = command;
        this.awaitRoom = awaitRoom;
        this.nanos = nanos;
        this.printed = new CommandOutput(command.argv().get(0));
        this.heardAt = nanos.getAsLong();
    }

    /**
     * Blocks until the program has started. If it throws, {@link EndedCommand#notStarted} has the verdict.
     *
     * @param call as JSON. It is asked for again if it is needed later, so that no copy is held meanwhile
     * @param environment all variables but those that come from the call
     * @param conversation used only for a CLI
     */
    public CompletableFuture<EndedCommand> start(
            Supplier<RawJson> call, Map<String, String> environment, Conversation conversation, RunListener listener)
            throws IOException {
        try {
            if (command.cli() != null) {
                return new CliTurns(this, command, call, environment, conversation, listener).start();
            }
            RawJson json = call.get();
            CallFields fields = CallFields.of(json);
            String input = command.prompt() != null
                    ? fields.fill(command.prompt())
                    : command.readsText() ? fields.contents() : json.text();
            return spawn(command.argv(), CallEnvironment.of(environment, fields), input, null, listener)
                    .whenComplete((ended, failure) -> listener.ended(null));
        } catch (IOException | RuntimeException e) {
            listener.ended(null);
            throw e;
        }
    }

    /** Does not block, and does nothing the second time. */
    public void stop(StopReason reason) {
        if (stopped.compareAndSet(null, reason)) {
            failedBeforeStop = printed.hasFailed();
            ChildProcess running = child;
            if (running != null) {
                running.stop();
            }
        }
    }

    /** Whether it has been silent for this long, or is a CLI that does not exit after its closing event. */
    public boolean isIdle(@Nullable Duration limit) {
        if (awaitingRoom) {
            return false;
        }
        long now = nanos.getAsLong();
        Long concluded = concludedAt;
        return (limit != null && now - heardAt > limit.toNanos())
                || (concluded != null && now - concluded > EXIT_GRACE.toNanos());
    }

    public long printedBytes() {
        return printed.output().size() + printed.errorOutput().size();
    }

    /** The heap that its output takes at most, once it has printed this much more. */
    public long memoryWith(long moreBytes) {
        // Beside a CLI's events, there is its answer so far and the next one.
        return (command.cli() == null ? 1 : 3)
                        * Output.memoryFor(printed.output().size() + moreBytes)
                + Output.memoryFor(printed.errorOutput().size() + moreBytes);
    }

    boolean isStopped() {
        return stopped.get() != null;
    }

    CompletableFuture<EndedCommand> spawn(
            List<String> argv,
            Map<String, String> environment,
            String input,
            @Nullable TurnReport report,
            RunListener listener)
            throws IOException {
        CommandOutput output = report == null ? printed : CommandOutput.ofTurn(requireNonNull(command.cli()), report);
        printed = output;
        concludedAt = null;
        var text = new TextSink(false, piece -> listener.output(RunListener.Stream.STDOUT, piece));
        var errorText = new TextSink(report != null, piece -> listener.output(RunListener.Stream.STDERR, piece));
        ChildProcess started = ChildProcess.start(
                argv,
                command.directory(),
                environment,
                command.isolation(),
                input.getBytes(UTF_8),
                into(output::appendOutput, report == null ? text : null),
                into(output::appendErrorOutput, errorText),
                command.cli() != null && command.cli().dropsUnreadOutput());
        child = started;
        if (isStopped()) {
            started.stop();
        }
        return started.exit().thenApply(exitCode -> {
            output.finish();
            text.finish();
            errorText.finish();
            StopReason stop = started.wasSignalledWithService()
                    ? StopReason.INTERRUPT
                    : started.wasCutShort() ? stopped.get() : null;
            return new EndedCommand(output, exitCode, stop, failedBeforeStop, report);
        });
    }

    private Sink into(Sink capture, @Nullable Sink live) {
        return (bytes, offset, length) -> {
            awaitingRoom = true;
            awaitRoom.accept(length);
            heardAt = nanos.getAsLong();
            awaitingRoom = false;
            capture.append(bytes, offset, length);
            concludedAt = printed.isConcluded() ? requireNonNullElse(concludedAt, heardAt) : null;
            if (live != null) {
                live.append(bytes, offset, length);
            }
        };
    }
}
