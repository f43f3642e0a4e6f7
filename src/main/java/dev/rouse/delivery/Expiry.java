package dev.rouse.delivery;

import dev.rouse.database.Chores;
import dev.rouse.database.Hiccups;
import java.time.Duration;
import org.springframework.stereotype.Component;

/** Fails deliveries that still wait at their ttl. Any node does it, so work that no node can run ends too. */
@Component
class Expiry {

    private static final int CHUNK = 500;

    private final OpenDeliveries open;
    private final Settlement settlement;
    private final Hiccups hiccups;

    Expiry(OpenDeliveries open, Settlement settlement, Hiccups hiccups, Chores chores) {
        this.open = open;
        this.settlement = settlement;
        this.hiccups = hiccups;
        chores.every(Duration.ofMillis(500), "expiry", this::expireChunk);
    }

    private boolean expireChunk() {
        return hiccups.inTransaction(() -> settlement.settle(open.lockExpired(CHUNK).stream()
                                .map(Outcome.Expired::new)
                                .toList()))
                        .size()
                == CHUNK;
    }
}
