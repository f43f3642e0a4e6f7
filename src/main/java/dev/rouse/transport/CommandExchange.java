package dev.rouse.transport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.rouse.agent.Transport;
import dev.rouse.codingcli.CommandOutput;
import dev.rouse.concurrent.MonotonicClock;
import dev.rouse.database.DatabaseClock;
import dev.rouse.delivery.Outcome;
import dev.rouse.failure.Category;
import dev.rouse.failure.Output;
import dev.rouse.failure.Progress;
import dev.rouse.failure.ReportedFailure;
import dev.rouse.failure.Verdict;
import dev.rouse.failure.classifier.Classifier;
import dev.rouse.failure.classifier.Evidence;
import dev.rouse.json.Durations;
import dev.rouse.json.Json;
import dev.rouse.process.ChildProcess;
import dev.rouse.process.Isolation;
import dev.rouse.process.Sink;
import dev.rouse.settings.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One run of a command. It ends only when the whole process tree is gone. */
final class CommandExchange implements Exchange {

    // The errno of a machine that is short of processes, memory or file descriptors, as the JDKs and unshare word it.
    private static final Pattern SHORTAGE = Pattern.compile(
            "error(=|: )(11|12|23|24|35)\\b|temporarily unavailable|Cannot allocate memory|No space left");

    /** How long a coding CLI has to exit after its closing event. */
    private static final Duration EXIT_GRACE = Duration.ofSeconds(10);

    private static final long MOST_MEMORY = 2 * Output.memoryFor(Long.MAX_VALUE);

    private final CompletableFuture<Void> stopping = new CompletableFuture<>();
    private final CompletableFuture<Optional<Outcome>> end = new CompletableFuture<>();
    private final AtomicReference<@Nullable Stop> stopped = new AtomicReference<>();
    private final Attempt attempt;
    private final Transport.Command command;
    private final @Nullable Isolation isolation;
    private final CommandOutput printed;
    private final OutputMemory memory;
    private final Executor judges;
    private final DatabaseClock clock;
    private final MonotonicClock monotonic;
    private volatile @Nullable ChildProcess child;
    private volatile long heardAt;
    private volatile @Nullable Long concludedAt;
    private volatile boolean awaitingMemory;

    /** A CLI may report being stopped as a failure of its own, which must not hide the timeout. */
    private volatile boolean failedBeforeStop;

    CommandExchange(
            Attempt attempt,
            Transport.Command command,
            OutputMemory memory,
            Executor judges,
            @Nullable Isolation isolation,
            DatabaseClock clock,
            MonotonicClock monotonic) {
        this.attempt = attempt;
        this.command = command;
        this.isolation = isolation;
        this.printed = new CommandOutput(command.statedArgv().get(0));
        this.memory = memory;
        this.judges = judges;
        this.clock = clock;
        this.monotonic = monotonic;
        this.heardAt = monotonic.nanos();
    }

    void start(Function<@Nullable Path, Map<String, String>> environmentIn) {
        try {
            Path directory = command.directory() == null ? null : Settings.pathOf(command.directory());
            ChildProcess started = ChildProcess.start(
                    command.statedArgv(),
                    directory,
                    environmentIn.apply(directory),
                    isolation,
                    input(),
                    into(printed::appendOutput),
                    into(printed::appendErrorOutput));
            child = started;
            if (stopped.get() != null) {
                started.stop();
            }
            var unused = started.exit()
                    .thenCompose(exitCode -> {
                        memory.resizeOutput(memoryWith(0));
                        return memory.judge(printedBytes(), () -> Optional.of(judge(exitCode, started)), judges);
                    })
                    .whenComplete((outcome, failure) -> {
                        if (failure == null) {
                            end.complete(outcome);
                        } else {
                            end.completeExceptionally(failure);
                        }
                    });
        } catch (IOException | RuntimeException e) {
            end.complete(Optional.of(attempt.failed(notStarted(e))));
        }
    }

    static Verdict notStarted(Exception cause) {
        String message = String.valueOf(cause.getMessage());
        Category category = SHORTAGE.matcher(message).find() ? Category.CAPACITY : Category.CONFIG;
        return Verdict.of(category, Progress.NOT_STARTED, "spawn", message);
    }

    @Override
    public CompletableFuture<Optional<Outcome>> end() {
        return end;
    }

    @Override
    public void stop(Stop reason) {
        if (stopped.compareAndSet(null, reason)) {
            failedBeforeStop = printed.hasFailed();
            stopping.complete(null);
            ChildProcess running = child;
            if (running != null) {
                running.stop();
            }
        }
    }

    @Override
    public Duration heldBack() {
        return memory.heldBack();
    }

    @Override
    public void release() {
        memory.close();
    }

    @Override
    public boolean isIdle() {
        if (awaitingMemory) {
            return false;
        }
        Duration limit = attempt.agent().idleTimeout();
        Long concluded = concludedAt;
        return (limit != null && monotonic.hasPassed(limit, heardAt))
                || (concluded != null && monotonic.hasPassed(EXIT_GRACE, concluded));
    }

    private byte[] input() {
        return command.stdin() == Transport.Command.Stdin.TEXT
                ? requireNonNullElse(attempt.call().message().content(), "").getBytes(UTF_8)
                : Json.MAPPER.writeValueAsBytes(attempt.call());
    }

    private Sink into(Sink stream) {
        return (bytes, offset, length) -> {
            awaitingMemory = true;
            awaitMemory(length);
            heardAt = monotonic.nanos();
            awaitingMemory = false;
            stream.append(bytes, offset, length);
            concludedAt = printed.isConcluded() ? requireNonNullElse(concludedAt, heardAt) : null;
        };
    }

    /** Blocks the thread that reads the pipes, and so the command's writes. A command that is being stopped never waits. */
    private void awaitMemory(int moreBytes) {
        if (printedBytes() + moreBytes > OutputMemory.SMALL_BYTES && !stopping.isDone()) {
            CompletableFuture<Void> room = memory.reserve(memoryWith(moreBytes), MOST_MEMORY);
            if (!room.isDone()) {
                CompletableFuture.anyOf(room, stopping).join();
            }
        }
    }

    private long printedBytes() {
        return printed.output().size() + printed.errorOutput().size();
    }

    private long memoryWith(int moreBytes) {
        return Output.memoryFor(printed.output().size() + moreBytes)
                + Output.memoryFor(printed.errorOutput().size() + moreBytes);
    }

    /** A CLI's closing event decides. Without one, a command that was stopped did not finish, whatever it exits with. */
    private Outcome judge(int exitCode, ChildProcess process) {
        printed.finish();
        if (printed.succeeded()) {
            return judge(0);
        }
        Stop stop = process.wasCutShort() ? stopped.get() : null;
        if (stop == Stop.INTERRUPT || process.wasSignalledWithService()) {
            return attempt.failed(Exchange.interrupted(Progress.UNCERTAIN));
        }
        Integer ownExitCode = stop == null ? exitCode : null;
        ReportedFailure reported = stop == null || failedBeforeStop ? printed.failure(ownExitCode) : null;
        if (reported != null) {
            var evidence = new Evidence(
                    printed.output(),
                    printed.errorOutput(),
                    null,
                    ownExitCode,
                    null,
                    attempt.call().message().texts(),
                    reported);
            return attempt.failed(Classifier.classify(evidence, attempt.agent().rules(), clock.instant()));
        }
        return stop == null ? judge(exitCode) : attempt.failed(timedOut(stop));
    }

    private Outcome judge(int exitCode) {
        return attempt.judge(printed.output(), printed.errorOutput(), null, exitCode, null, clock.instant());
    }

    private Verdict timedOut(Stop stop) {
        Output lastWritten = printed.errorOutput().size() > 0 ? printed.errorOutput() : printed.output();
        Progress progress = printed.showsWorkDone() ? Progress.UNCERTAIN : Progress.FAILED;
        if (stop == Stop.TIMEOUT) {
            return Exchange.timedOut(attempt.delivery(), progress, lastWritten.tail());
        }
        Duration silence = requireNonNullElse(attempt.agent().idleTimeout(), EXIT_GRACE);
        // A CLI that starts another turn just as it is stopped for not exiting also ends here.
        return Verdict.of(
                Category.TIMEOUT,
                progress,
                "deadline",
                "No output for " + Durations.format(silence),
                lastWritten.tail());
    }
}
