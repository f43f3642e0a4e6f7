package dev.rouse.runner;

import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.rouse.client.ClientFailure;
import dev.rouse.client.RouseClient;
import dev.rouse.command.CommandSpec;
import dev.rouse.concurrent.MemoryBudget;
import dev.rouse.failure.KnownSecrets;
import dev.rouse.json.Durations;
import dev.rouse.json.Json;
import dev.rouse.json.RawJson;
import dev.rouse.process.InheritedEnvironment;
import dev.rouse.pull.RunnerKind;
import dev.rouse.runner.api.RunEnd;
import dev.rouse.runner.api.RunPlace;
import dev.rouse.runner.api.RunSetup;
import dev.rouse.runner.api.RunStatus;
import dev.rouse.transport.Call;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;

/** Claims a pull agent's deliveries, and runs a command for each. */
public final class Runner {

    /** For a command to be killed, and for that to be reported. */
    private static final Duration LAST_REPORT = Duration.ofSeconds(10);

    private final MemoryBudget budget = new MemoryBudget(Runtime.getRuntime().maxMemory() / 2);
    private final ExecutorService workers = Executors.newCachedThreadPool(Runner::daemon);
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(Runner::daemon);
    private final CompletableFuture<Void> stopping = new CompletableFuture<>();
    private final Set<CompletableFuture<Void>> underWay = ConcurrentHashMap.newKeySet();
    private final Set<ClaimedRun> running = ConcurrentHashMap.newKeySet();

    /** Rouse hands out the next of a thread as soon as one is canceled, when that command is still being stopped. */
    private final LoadingCache<String, Lock> threads =
            Caffeine.newBuilder().weakValues().build(key -> new ReentrantLock());

    private final LateResults lateResults = new LateResults();

    private final RouseConnection rouse;
    private final String agent;
    private final CommandSpec command;
    private final RunPlace place;
    private final Map<String, String> inherited;
    private final Consumer<String> log;

    public Runner(
            RouseClient client,
            String agent,
            CommandSpec command,
            Map<String, String> environment,
            Consumer<String> log) {
        KnownSecrets.keepOwn(client.endpoint().key());

        this.rouse = new RouseConnection(client, log);
        this.agent = agent;
        this.command = command;
        this.place = new RunPlace(
                command.cli(),
                hostName(),
                requireNonNullElse(command.directory(), Path.of(""))
                        .toAbsolutePath()
                        .normalize()
                        .toString());
        this.inherited = InheritedEnvironment.of(environment, Set.of(), command.directory());
        this.log = log;
    }

    /** The result completes once it is told to stop, or fails once Rouse refuses its claims. */
    public CompletableFuture<Void> start(int concurrency) {
        for (int worker = 0; worker < concurrency; worker++) {
            workers.execute(this::work);
        }
        return stopping;
    }

    /** Claims no more, gives running commands this long, and then stops them. */
    public synchronized void stop(Duration grace) {
        stopping.complete(null);
        if (!running.isEmpty()) {
            log.accept("Stopping; running commands have " + Durations.format(grace) + " to finish");
        }
        if (!awaitCalls(grace)) {
            running.forEach(ClaimedRun::interrupt);
            if (!awaitCalls(LAST_REPORT)) {
                log.accept("Rouse was not told how every attempt ended");
            }
        }
        workers.shutdownNow();
        timer.shutdownNow();
    }

    private boolean awaitCalls(Duration limit) {
        return CompletableFuture.allOf(underWay.toArray(CompletableFuture<?>[]::new))
                .thenApply(all -> true)
                .completeOnTimeout(false, limit.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }

    private void work() {
        try {
            while (!stopping.isDone()) {
                try {
                    Optional<RawJson> claimed = rouse.claim(agent, RunnerKind.of(command.cli()));
                    if (claimed.isPresent()) {
                        take(claimed.get());
                    }
                } catch (RouseConnection.Unreachable e) {
                    RouseConnection.pause();
                }
            }
        } catch (InterruptedException | RuntimeException | Error e) {
            stopping.completeExceptionally(e);
        }
    }

    /** Rouse gives back a claim that is not begun. */
    @SuppressWarnings("CollectionUndefinedEquality") // Each future stands for itself.
    private void take(RawJson claimed) throws InterruptedException {
        Call call = Json.read(claimed.text(), Call.class);
        Lock thread = threads.get(
                requireNonNullElse(call.message().threadKey(), call.deliveryId().toString()));
        var done = new CompletableFuture<Void>();
        thread.lock();
        try {
            underWay.add(done);
            if (!stopping.isDone()) {
                serve(call, claimed);
            }
        } catch (RouseConnection.TooLarge e) {
            rouse.log(call, e.getMessage() + ", so Rouse is not told how the attempt ended");
        } catch (ClientFailure.Refused e) {
            rouse.log(call, String.valueOf(e.getMessage()));
        } finally {
            thread.unlock();
            underWay.remove(done);
            done.complete(null);
        }
    }

    private void serve(Call call, RawJson claimed) throws InterruptedException {
        RunSetup setup = rouse.deliver(call, "begin", place, RunSetup.class);
        RunEnd end = lateResults.take(call.triggerIds()).orElse(null);
        if (end != null) {
            log.accept(call.deliveryId() + " was done in an earlier attempt, and does not run again");
        } else {
            log.accept("%s started: from %s, attempt %d".formatted(call.deliveryId(), call.from(), call.attempt()));
            end = run(call, claimed, setup);
        }
        RunStatus.Standing standing = reportEnd(call, end).attempt();
        if (standing == RunStatus.Standing.SUCCEEDED) {
            log.accept(call.deliveryId() + " delivered");
        } else if (end.failure() != null) {
            log.accept(call.deliveryId() + " failed: " + end.failure().failure().message());
        } else if (standing == RunStatus.Standing.ABANDONED) {
            lateResults.keep(call.triggerIds(), new RunEnd(null, end.resultJson(), end.resultTruncated(), null, null));
            log.accept(call.deliveryId()
                    + " succeeded after Rouse had stopped waiting. A retry gets its result, and does not run it again");
        } else {
            log.accept(call.deliveryId() + " had been canceled or reported as failed");
        }
    }

    /** A proxy may take less than Rouse does, so the result is cut until it gets through. */
    private RunStatus reportEnd(Call call, RunEnd whole) throws InterruptedException {
        RunEnd end = whole;
        while (true) {
            try {
                return rouse.deliver(call, "end", end, RunStatus.class);
            } catch (RouseConnection.TooLarge e) {
                if (end.resultJson() == null) {
                    throw e;
                }
                rouse.log(call, e.getMessage() + ", so its result is cut");
                end = end.withHalfTheResult();
            }
        }
    }

    private RunEnd run(Call call, RawJson claimed, RunSetup setup) throws InterruptedException {
        var run = new ClaimedRun(rouse, call, setup, command, budget);
        running.add(run);
        try (run) {
            return run.run(claimed, inherited, timer);
        } finally {
            running.remove(run);
        }
    }

    private static String hostName() {
        try {
            return InetAddress.getLocalHost().getHostName();
        } catch (UnknownHostException notInAnyDirectory) {
            return "unnamed";
        }
    }

    private static Thread daemon(Runnable task) {
        var thread = new Thread(task, "rouse-runner");
        thread.setDaemon(true);
        return thread;
    }
}
