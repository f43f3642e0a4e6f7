package dev.rouse.dispatch;

import dev.rouse.database.Chores;
import dev.rouse.database.DatabaseClock;
import dev.rouse.database.Hiccups;
import dev.rouse.delivery.OpenDeliveries;
import dev.rouse.delivery.OpenDelivery;
import dev.rouse.delivery.Outcome;
import dev.rouse.delivery.Settlement;
import dev.rouse.failure.Category;
import dev.rouse.failure.Progress;
import dev.rouse.failure.Verdict;
import dev.rouse.transport.Exchange;
import java.time.Duration;
import org.springframework.stereotype.Component;

/** Ends attempts that report by token when they go silent or run past their timeout. */
@Component
class SilenceWatch {

    private static final int CHUNK = 500;

    private final OpenDeliveries open;
    private final Settlement settlement;
    private final Membership membership;
    private final Hiccups hiccups;
    private final DatabaseClock clock;

    SilenceWatch(
            OpenDeliveries open,
            Settlement settlement,
            Membership membership,
            Hiccups hiccups,
            DatabaseClock clock,
            Chores chores) {
        this.open = open;
        this.settlement = settlement;
        this.membership = membership;
        this.hiccups = hiccups;
        this.clock = clock;
        chores.every(Duration.ofMillis(500), "silence", this::endChunk);
    }

    // Coming back in touch renews every heartbeat first.
    private boolean endChunk() {
        return membership.isInTouch()
                && hiccups.inTransaction(() -> settlement.settleFromOutside(open.lockSilent(CHUNK).stream()
                                        .map(this::outcome)
                                        .toList()))
                                .size()
                        == CHUNK;
    }

    private Outcome outcome(OpenDelivery delivery) {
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
