package dev.rouse.transport;

import static java.util.Objects.requireNonNull;

import dev.rouse.agent.Transport;
import dev.rouse.api.Durations;
import dev.rouse.database.DatabaseClock;
import dev.rouse.delivery.Outcome;
import dev.rouse.failure.Category;
import dev.rouse.failure.Output;
import dev.rouse.failure.Progress;
import dev.rouse.failure.Verdict;
import dev.rouse.process.Child;
import dev.rouse.process.Sink;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** One run of a command. It ends only when the whole process tree is gone. */
final class CommandExchange implements Exchange {

    private final CompletableFuture<Optional<Outcome>> end = new CompletableFuture<>();
    private final Output output = new Output();
    private final Output errorOutput = new Output();
    private final AtomicReference<@Nullable Stop> stopped = new AtomicReference<>();
    private final Attempt attempt;
    private final DatabaseClock clock;
    private volatile @Nullable Child child;
    private volatile Instant heardAt;

    CommandExchange(Attempt attempt, DatabaseClock clock) {
        this.attempt = attempt;
        this.clock = clock;
        this.heardAt = clock.instant();
    }

    void start(Transport.Command command, Map<String, String> environment, byte[] input) {
        try {
            Path directory = command.directory() == null ? null : Path.of(command.directory());
            Child started = Child.start(command.argv(), directory, environment, input, into(output), into(errorOutput));
            child = started;
            if (stopped.get() != null) {
                started.stop();
            }
            var unused = started.exit().thenApply(this::judge).whenComplete((outcome, failure) -> {
                if (failure == null) {
                    end.complete(Optional.of(outcome));
                } else {
                    end.completeExceptionally(failure);
                }
            });
        } catch (IOException | RuntimeException e) {
            end.complete(Optional.of(attempt.failed(
                    Verdict.of(Category.CONFIG, Progress.NOT_STARTED, "spawn", String.valueOf(e.getMessage())))));
        }
    }

    @Override
    public CompletableFuture<Optional<Outcome>> end() {
        return end;
    }

    @Override
    public void stop(Stop reason) {
        if (stopped.compareAndSet(null, reason)) {
            Child running = child;
            if (running != null) {
                running.stop();
            }
        }
    }

    @Override
    public boolean isIdleAt(Instant now) {
        Duration limit = attempt.agent().idleTimeout();
        return limit != null && heardAt.plus(limit).isBefore(now);
    }

    private Sink into(Output stream) {
        return (bytes, offset, length) -> {
            heardAt = clock.instant();
            stream.append(bytes, offset, length);
        };
    }

    // A command that we stopped did not finish, whatever it exits with.
    private Outcome judge(int exitCode) {
        Stop reason = stopped.get();
        if (reason == null) {
            return attempt.judge(output, errorOutput, null, exitCode, null, clock.instant());
        }
        String lastWords = (errorOutput.size() > 0 ? errorOutput : output).tail();
        return attempt.failed(
                switch (reason) {
                    case TIMEOUT -> Exchange.timedOut(attempt.delivery(), Progress.FAILED, lastWords);
                    case IDLE ->
                        Verdict.of(
                                Category.TIMEOUT,
                                Progress.FAILED,
                                "deadline",
                                "No output for "
                                        + Durations.format(
                                                requireNonNull(attempt.agent().idleTimeout())),
                                lastWords);
                    case INTERRUPT -> Exchange.interrupted(Progress.UNCERTAIN);
                });
    }
}
