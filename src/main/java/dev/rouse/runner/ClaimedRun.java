package dev.rouse.runner;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.rouse.client.ClientFailure;
import dev.rouse.command.CommandRun;
import dev.rouse.command.CommandSpec;
import dev.rouse.command.EndedCommand;
import dev.rouse.command.StopReason;
import dev.rouse.concurrent.MemoryBudget;
import dev.rouse.delivery.ResultMasking;
import dev.rouse.failure.Category;
import dev.rouse.failure.Progress;
import dev.rouse.failure.Verdict;
import dev.rouse.failure.classifier.Rules;
import dev.rouse.json.RawJson;
import dev.rouse.output.RunnerOutput;
import dev.rouse.runner.api.RunEnd;
import dev.rouse.runner.api.RunProgress;
import dev.rouse.runner.api.RunSetup;
import dev.rouse.runner.api.RunStatus;
import dev.rouse.template.JsonSlices;
import dev.rouse.transport.Call;
import dev.rouse.transport.CommandOutcome;
import dev.rouse.transport.CommandTransport;
import dev.rouse.transport.Exchange;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;

/** Runs the command for one claimed call, and keeps Rouse informed until it has ended. */
final class ClaimedRun implements AutoCloseable {

    private static final Duration REPORT_PERIOD = Duration.ofSeconds(1);
    private static final long TIMER_MILLIS = 200;

    private final RouseConnection rouse;
    private final Call call;
    private final RunSetup setup;
    private final RunnerOutput output;
    private final RunRecord record;
    private final CommandRun run;

    ClaimedRun(RouseConnection rouse, Call call, RunSetup setup, CommandSpec command, MemoryBudget budget) {
        this.rouse = rouse;
        this.call = call;
        this.setup = setup;
        this.output = new RunnerOutput(budget);
        this.record = new RunRecord(setup, output);
        this.run = new CommandRun(command, bytes -> {}, System::nanoTime);
    }

    /** Returns once the command is gone and Rouse has its output. */
    RunEnd run(RawJson claimed, Map<String, String> inherited, ScheduledExecutorService timer)
            throws InterruptedException {
        CompletableFuture<CommandOutcome> outcome = start(claimed, inherited);
        long startedAt = System.nanoTime();
        // On a thread of their own, since a report may hang while the network is cut.
        ScheduledFuture<?> limits =
                timer.scheduleWithFixedDelay(() -> checkLimits(startedAt), TIMER_MILLIS, TIMER_MILLIS, MILLISECONDS);
        var ended = new CountDownLatch(1);
        var unused = outcome.whenComplete((done, failure) -> ended.countDown());
        try {
            long period =
                    Math.min(REPORT_PERIOD.toMillis(), setup.heartbeatTimeout().toMillis() / 3);
            while (!ended.await(period, MILLISECONDS)) {
                reportProgress();
            }
        } finally {
            limits.cancel(false);
        }
        output.finish();
        while (!reportProgress()) {
            RouseConnection.pause();
        }
        return record.end(outcome.join());
    }

    void interrupt() {
        run.stop(StopReason.INTERRUPT);
    }

    @Override
    public void close() {
        interrupt();
        output.close();
    }

    private CompletableFuture<CommandOutcome> start(RawJson claimed, Map<String, String> inherited) {
        try {
            Map<String, RawJson> fields = JsonSlices.fields(claimed);
            fields.remove("attempt_token");
            Map<String, String> environment =
                    CommandTransport.withAccess(inherited, rouse.url(), setup.key(), setup.traceHeaders());
            Rules rules = Rules.compile(setup.rules());
            return run.start(() -> RawJson.of(fields), environment, record, record)
                    .thenApply(ended ->
                            masked(CommandOutcome.of(ended, call.texts(), rules, setup.failWhen(), Instant.now())))
                    .exceptionally(failure -> CommandOutcome.failed(Verdict.of(
                            Category.INTERRUPTED,
                            Progress.UNCERTAIN,
                            "runner",
                            "The runner lost track of the command: " + failure)));
        } catch (IOException | RuntimeException e) {
            return CompletableFuture.completedFuture(CommandOutcome.failed(EndedCommand.notStarted(e)));
        }
    }

    /** Rouse keeps only a hash of the runner's key, so it cannot mask it. */
    private static CommandOutcome masked(CommandOutcome outcome) {
        return outcome.result() == null
                ? outcome
                : new CommandOutcome(null, ResultMasking.mask(outcome.result()), outcome.truncated());
    }

    private void checkLimits(long startedAt) {
        if (System.nanoTime() - startedAt > setup.timeout().toNanos()) {
            run.stop((progress, detail) -> Exchange.timedOut(setup.timeout(), progress, detail));
        } else if (run.isIdle(setup.idleTimeout())) {
            run.stop(StopReason.silence(setup.idleTimeout()));
        }
    }

    /** Returns whether Rouse has answered. */
    private boolean reportProgress() {
        try {
            RunStatus.Standing standing = record.reportProgress(this::send).attempt();
            // A command that has reported its own success may run to its end.
            if (standing != RunStatus.Standing.RUNNING && standing != RunStatus.Standing.SUCCEEDED) {
                interrupt();
            }
            return true;
        } catch (RouseConnection.Unreachable | RouseConnection.TooLarge e) {
            return false;
        } catch (ClientFailure.Refused e) {
            // Only a token that Rouse no longer knows says anything about the attempt.
            if (e.status() == HttpURLConnection.HTTP_UNAUTHORIZED) {
                interrupt();
            }
            return true;
        }
    }

    /** Output that is too large for a proxy is dropped. The heartbeat and the session still get through. */
    private RunStatus send(RunProgress progress) {
        try {
            return rouse.report(call, "progress", progress, RunStatus.class);
        } catch (RouseConnection.TooLarge e) {
            rouse.log(call, e.getMessage() + ", so a part of its live output is dropped");
            return rouse.report(call, "progress", new RunProgress(List.of(), progress.sessionId()), RunStatus.class);
        }
    }
}
