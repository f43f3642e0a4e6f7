package dev.rouse.output;

import dev.rouse.codingcli.Usage;
import dev.rouse.command.RunListener;
import dev.rouse.concurrent.BackgroundJobs;
import dev.rouse.concurrent.BackgroundLoop;
import dev.rouse.concurrent.MemoryBudget;
import dev.rouse.database.DatabaseClock;
import dev.rouse.delivery.OpenDelivery;
import dev.rouse.problem.DatabaseErrors;
import dev.rouse.transport.Attempt;
import dev.rouse.transport.CommandObserver;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Stores all commands' output from one thread, in a few statements a second, so that no command waits for the database. */
@Component
class OutputWriter implements CommandObserver {

    private static final Logger log = LoggerFactory.getLogger(OutputWriter.class);

    private static final Duration PERIOD = Duration.ofMillis(500);
    // Shared by the commands that have printed more than is kept. One of them alone is never held back.
    private static final int FLOOD_BYTES_PER_PERIOD = 384 * 1024;
    private static final int STATEMENT_BYTES = 1 << 20;
    // Lets whoever sees the delivery end find its output there, unless the database is slow.
    private static final long LAST_WRITE_MILLIS = 250;

    private final Set<UnsentOutput> open = ConcurrentHashMap.newKeySet();
    private final OutputStore store;
    private final MemoryBudget budget;
    private final DatabaseClock clock;
    private final BackgroundLoop loop;
    private long nextPeriod = System.nanoTime();
    private boolean idle = true;

    OutputWriter(OutputStore store, MemoryBudget budget, DatabaseClock clock, BackgroundJobs jobs) {
        this.store = store;
        this.budget = budget;
        this.clock = clock;
        this.loop = jobs.loop("output", this::step);
    }

    @Override
    public RunListener follow(Attempt attempt) {
        return new RunListener() {
            private @Nullable UnsentOutput unsent;

            @Override
            public void output(RunListener.Stream stream, String text) {
                if (unsent == null) {
                    unsent = begin(attempt.delivery());
                }
                unsent.append(stream, text, clock.instant());
            }

            @Override
            public void ended(@Nullable Usage usage) {
                if (unsent != null) {
                    finish(unsent);
                }
            }
        };
    }

    private UnsentOutput begin(OpenDelivery attempt) {
        var unsent = new UnsentOutput(OutputOwner.of(attempt), budget.lease(MemoryBudget.Use.LIVE_OUTPUT));
        open.add(unsent);
        loop.wake();
        return unsent;
    }

    private void finish(UnsentOutput unsent) {
        unsent.finish();
        loop.wake();
        unsent.closed()
                .completeOnTimeout(null, LAST_WRITE_MILLIS, TimeUnit.MILLISECONDS)
                .join();
    }

    private Duration step() {
        long now = System.nanoTime();
        boolean periodIsOver = !idle && now - nextPeriod >= 0;
        if (idle || periodIsOver) {
            nextPeriod = now + PERIOD.toNanos();
        }
        write(open.stream()
                .filter(unsent -> periodIsOver || unsent.isFinished())
                .toList());
        idle = open.isEmpty();
        return idle ? BackgroundLoop.UNTIL_WOKEN : Duration.ofNanos(nextPeriod - System.nanoTime());
    }

    private void write(List<UnsentOutput> due) {
        int share = FLOOD_BYTES_PER_PERIOD
                / (int) Math.max(1, due.stream().filter(UnsentOutput::floods).count());
        Map<UnsentOutput, List<UnsentOutput.Row>> batch = new HashMap<>();
        int bytes = 0;
        for (UnsentOutput unsent : due) {
            List<UnsentOutput.Row> rows = unsent.next(share);
            batch.put(unsent, rows);
            bytes += rows.stream().mapToInt(row -> row.piece().length()).sum();
            if (bytes >= STATEMENT_BYTES) {
                store(batch);
                batch.clear();
                bytes = 0;
            }
        }
        store(batch);
    }

    private void store(Map<UnsentOutput, List<UnsentOutput.Row>> batch) {
        try {
            store.add(batch.values().stream().flatMap(List::stream).toList());
        } catch (RuntimeException e) {
            if (DatabaseErrors.isTransient(e)) {
                throw e;
            }
            log.error("Some live output was refused by the database, and is lost", e);
        }
        batch.forEach((unsent, rows) -> {
            if (unsent.forget(rows)) {
                open.remove(unsent);
                unsent.close();
            }
        });
    }
}
