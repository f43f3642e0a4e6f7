package dev.rouse.pull;

import dev.rouse.concurrent.BackgroundJobs;
import dev.rouse.concurrent.BackgroundLoop;
import dev.rouse.database.RetryingTransactions;
import dev.rouse.delivery.OpenDelivery;
import dev.rouse.delivery.Outcome;
import dev.rouse.delivery.queue.OpenDeliveries;
import dev.rouse.delivery.settlement.Settlement;
import java.util.List;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.springframework.stereotype.Component;

/** Gives back the attempts of a claim whose commit was not acknowledged. It may have taken effect, but no worker got them. */
@Component
class UnansweredClaims {

    private final Queue<List<OpenDelivery>> claims = new ConcurrentLinkedQueue<>();
    private final OpenDeliveries open;
    private final Settlement settlement;
    private final RetryingTransactions transactions;
    private final BackgroundLoop loop;

    UnansweredClaims(
            OpenDeliveries open, Settlement settlement, RetryingTransactions transactions, BackgroundJobs jobs) {
        this.open = open;
        this.settlement = settlement;
        this.transactions = transactions;
        this.loop = jobs.every(BackgroundLoop.UNTIL_WOKEN, "unanswered-claims", this::giveBackNext);
    }

    void add(List<OpenDelivery> attempts) {
        claims.add(attempts);
        loop.wake();
    }

    private boolean giveBackNext() {
        List<OpenDelivery> attempts = claims.peek();
        if (attempts == null) {
            return false;
        }
        List<UUID> ids = attempts.stream().map(OpenDelivery::id).toList();
        // After a rollback another claim may have the same serial, but not the same start time.
        transactions.inTransaction(() -> settlement.settleFromOutside(open.lock(ids).stream()
                .filter(attempts::contains)
                .map(Outcome.Unsent::new)
                .toList()));
        return claims.remove(attempts);
    }
}
