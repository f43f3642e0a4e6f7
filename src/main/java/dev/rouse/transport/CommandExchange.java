package dev.rouse.transport;

import dev.rouse.command.CommandRun;
import dev.rouse.command.CommandSpec;
import dev.rouse.command.EndedCommand;
import dev.rouse.command.StopReason;
import dev.rouse.concurrent.MonotonicClock;
import dev.rouse.database.DatabaseClock;
import dev.rouse.delivery.Outcome;
import dev.rouse.problem.DatabaseErrors;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** An attempt as the run of a command, with its output charged to the memory budget. */
final class CommandExchange implements Exchange {

    /** Prepares the run and starts it. */
    interface Starter {
        CompletableFuture<EndedCommand> start(CommandRun run) throws IOException;
    }

    private final CompletableFuture<Void> stopping = new CompletableFuture<>();
    private final CompletableFuture<Optional<Outcome>> end = new CompletableFuture<>();
    private final Attempt attempt;
    private final CommandRun run;
    private final OutputMemory memory;
    private final Executor judges;
    private final DatabaseClock clock;

    CommandExchange(
            Attempt attempt,
            CommandSpec command,
            OutputMemory memory,
            Executor judges,
            DatabaseClock clock,
            MonotonicClock monotonic) {
        this.attempt = attempt;
        this.run = new CommandRun(command, this::awaitMemory, monotonic::nanos);
        this.memory = memory;
        this.judges = judges;
        this.clock = clock;
    }

    void start(Starter starter) {
        try {
            var unused = starter.start(run)
                    .thenCompose(ended -> {
                        memory.resizeOutput(run.memoryWith(0));
                        return memory.judge(
                                run.printedBytes(), () -> Optional.of(attempt.judge(ended, clock.instant())), judges);
                    })
                    .whenComplete((outcome, failure) -> {
                        if (failure == null) {
                            end.complete(outcome);
                        } else {
                            end.completeExceptionally(failure);
                        }
                    });
        } catch (IOException | RuntimeException e) {
            // A session that cannot be read just now is not the agent's fault.
            boolean database = e instanceof RuntimeException && DatabaseErrors.isTransientOrBusy(e);
            end.complete(Optional.of(
                    database ? new Outcome.Unsent(attempt.delivery()) : attempt.failed(EndedCommand.notStarted(e))));
        }
    }

    @Override
    public CompletableFuture<Optional<Outcome>> end() {
        return end;
    }

    @Override
    public void stop(Stop reason) {
        run.stop(
                switch (reason) {
                    case INTERRUPT -> StopReason.INTERRUPT;
                    case TIMEOUT -> (progress, detail) -> Exchange.timedOut(attempt.delivery(), progress, detail);
                    case IDLE -> StopReason.silence(idleTimeout());
                });
        stopping.complete(null);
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
        return run.isIdle(idleTimeout());
    }

    private @Nullable Duration idleTimeout() {
        return attempt.agent().idleTimeout(attempt.delivery().via());
    }

    /** Blocks the thread that reads the pipes, and so the command's writes. A command that is being stopped never waits. */
    private void awaitMemory(int moreBytes) {
        if (run.printedBytes() + moreBytes > OutputMemory.SMALL_BYTES && !stopping.isDone()) {
            CompletableFuture<Void> room = memory.reserve(run.memoryWith(moreBytes), run.memoryWith(Integer.MAX_VALUE));
            if (!room.isDone()) {
                CompletableFuture.anyOf(room, stopping).join();
            }
        }
    }
}
