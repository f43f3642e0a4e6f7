package dev.rouse.pull;

import dev.rouse.cluster.Membership;
import dev.rouse.concurrent.BackgroundJobs;
import dev.rouse.database.DatabaseClock;
import dev.rouse.database.RetryingTransactions;
import dev.rouse.delivery.OpenDelivery;
import dev.rouse.delivery.Outcome;
import dev.rouse.delivery.queue.OpenDeliveries;
import dev.rouse.delivery.settlement.Settlement;
import dev.rouse.failure.Category;
import dev.rouse.failure.Progress;
import dev.rouse.failure.Verdict;
import dev.rouse.transport.Exchange;
import java.time.Duration;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** Ends attempts that report by token when they go silent or run past their timeout. */
@Component
class HeartbeatTimeouts {

    private static final int CHUNK = 500;

    private final OpenDeliveries open;
    private final RunnerAttempts runs;
    private final Settlement settlement;
    private final Membership membership;
    private final RetryingTransactions transactions;
    private final DatabaseClock clock;

    HeartbeatTimeouts(
            OpenDeliveries open,
            RunnerAttempts runs,
            Settlement settlement,
            Membership membership,
            RetryingTransactions transactions,
            DatabaseClock clock,
            BackgroundJobs jobs) {
        this.open = open;
        this.runs = runs;
        this.settlement = settlement;
        this.membership = membership;
        this.transactions = transactions;
        this.clock = clock;
        jobs.every(Duration.ofMillis(500), "heartbeats", this::endChunk);
    }

    // After a database outage, Membership renews every heartbeat before it reports being connected.
    private boolean endChunk() {
        return membership.isConnected()
                && transactions
                                .inTransaction(() -> settlement.settleFromOutside(open.lockSilent(CHUNK).stream()
                                        .flatMap(this::outcome)
                                        .toList()))
                                .size()
                        == CHUNK;
    }

    private Stream<Outcome> outcome(OpenDelivery delivery) {
        return switch (runs.standingOf(delivery)) {
            case NEVER_BEGAN -> Stream.of(new Outcome.Unsent(delivery));
            case MAY_STILL_REPORT -> Stream.empty();
            case SILENT -> Stream.of(failure(delivery));
        };
    }

    private Outcome failure(OpenDelivery delivery) {
        return new Outcome.Failed(
                delivery,
                delivery.deadline().isAfter(clock.instant())
                        ? Verdict.of(
                                Category.INTERRUPTED,
                                Progress.UNCERTAIN,
                                "heartbeat",
                                "The recipient sent no heartbeat within heartbeat_timeout")
                        : Exchange.timedOut(delivery, Progress.UNCERTAIN, null));
    }
}
