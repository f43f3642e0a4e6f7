package dev.rouse.usage;

import dev.rouse.codingcli.Usage;
import dev.rouse.command.RunListener;
import dev.rouse.database.DatabaseClock;
import dev.rouse.database.RetryingTransactions;
import dev.rouse.delivery.OpenDelivery;
import dev.rouse.problem.DatabaseErrors;
import dev.rouse.transport.Attempt;
import dev.rouse.transport.CommandObserver;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.retry.support.RetryTemplate;
import org.springframework.stereotype.Component;

/** Stores a run's usage before its outcome, so that a spent budget holds the agent before its slot is free. */
@Component
public class UsageRecorder implements CommandObserver, AutoCloseable {

    private final UsageStore store;
    private final Budgets budgets;
    private final RetryingTransactions transactions;
    private final DatabaseClock clock;
    private volatile boolean closed;

    // The outcome has to wait for the database too, and usage that was dropped would let a budget be overspent.
    private final RetryTemplate untilStored = RetryTemplate.builder()
            .infiniteRetry()
            .fixedBackoff(Duration.ofMillis(250))
            .retryOn(failure -> !closed && DatabaseErrors.isTransientOrBusy(failure))
            .build();

    UsageRecorder(UsageStore store, Budgets budgets, RetryingTransactions transactions, DatabaseClock clock) {
        this.store = store;
        this.budgets = budgets;
        this.transactions = transactions;
        this.clock = clock;
    }

    @Override
    public RunListener follow(Attempt attempt) {
        return new RunListener() {
            @Override
            public void ended(@Nullable Usage usage) {
                if (usage != null) {
                    untilStored.execute(context -> {
                        record(attempt.delivery(), usage);
                        return usage;
                    });
                }
            }
        };
    }

    /** Stores an attempt's usage and enforces the budget. Only the first report of an attempt counts. */
    public void record(OpenDelivery attempt, Usage usage) {
        transactions.inTransaction(() -> {
            store.add(attempt, usage, clock.instant());
            return budgets.enforce(attempt.recipientId());
        });
    }

    @Override
    public void close() {
        closed = true;
    }
}
