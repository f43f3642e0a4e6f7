package dev.rouse.dispatch;

import dev.rouse.api.DatabaseFaults;
import dev.rouse.delivery.OpenDelivery;
import dev.rouse.delivery.Outcome;
import dev.rouse.delivery.Settlement;
import dev.rouse.failure.Category;
import dev.rouse.failure.Failure;
import dev.rouse.failure.Progress;
import dev.rouse.failure.Verdict;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Writes outcomes: whatever has ended since the last commit goes into the next. The write is retried, never the work. */
@Component
class Recorder {

    private static final Logger log = LoggerFactory.getLogger(Recorder.class);
    private static final Executor LATER = CompletableFuture.delayedExecutor(5, TimeUnit.SECONDS);
    private static final int MAX_BATCH = 1_000;
    private static final int MAX_BATCH_BYTES = 4 << 20;

    /** @param outcome null when the recipient will report by token */
    private record Landing(Flight flight, @Nullable Outcome outcome) {
        int bytes() {
            return outcome instanceof Outcome.Succeeded success && success.result() != null
                    ? success.result().text().length()
                    : 0;
        }
    }

    // Bounded by the flights, each of which keeps its slot until it is recorded.
    private final Queue<Landing> landed = new ConcurrentLinkedQueue<>();
    private final Deque<Landing> batch = new ArrayDeque<>();
    private final Set<Outcome> refusedWhole = new HashSet<>();
    private final Settlement settlement;
    private final Lanes lanes;
    private final Flights flights;
    private final Bell bell;

    Recorder(Settlement settlement, Lanes lanes, Flights flights, Bell bell) {
        this.settlement = settlement;
        this.lanes = lanes;
        this.flights = flights;
        this.bell = bell;
    }

    void await(Flight flight) {
        var unused = flight.exchange()
                .end()
                .whenComplete((outcome, fault) -> land(new Landing(
                        flight, fault == null ? outcome.orElse(null) : unreadable(flight.delivery(), fault))));
    }

    private void land(Landing landing) {
        landed.add(landing);
        bell.ring();
    }

    boolean hasMore() {
        return !landed.isEmpty();
    }

    /** Returns the lanes whose running attempts need a recount. A batch that fails is kept for the next call. */
    Set<Lane> record() {
        int bytes = batch.stream().mapToInt(Landing::bytes).sum();
        while (batch.size() < MAX_BATCH && bytes < MAX_BATCH_BYTES && !landed.isEmpty()) {
            batch.add(landed.remove());
            bytes += batch.getLast().bytes();
        }
        List<Outcome> outcomes =
                batch.stream().map(Landing::outcome).filter(Objects::nonNull).toList();
        boolean allApplied = write(outcomes) == outcomes.size();
        Set<Lane> toRecount = new HashSet<>();
        for (Landing landing : batch) {
            if (refusedWhole.remove(landing.outcome())) {
                // It keeps its slot, so that its work is not repeated, and holds up nothing else.
                LATER.execute(() -> land(landing));
                continue;
            }
            Lane lane = lanes.get(landing.flight().delivery().recipientId());
            lane.remove(landing.flight());
            flights.remove(landing.flight());
            lanes.stir(lane);
            if (!allApplied) {
                // The flight outlived its row, and may have been in the way of the next one.
                lane.expectWork(Instant.EPOCH);
            }
            if (landing.outcome() == null) {
                lane.detached++;
                toRecount.add(lane);
            }
        }
        batch.clear();
        return toRecount;
    }

    // One outcome that the database refuses must not cost the others theirs.
    private int write(List<Outcome> outcomes) {
        try {
            return settlement.settle(outcomes).size();
        } catch (RuntimeException e) {
            if (DatabaseFaults.isPassing(e)) {
                throw e;
            }
            return outcomes.size() == 1
                    ? writeMinimal(outcomes.get(0), e)
                    : outcomes.stream()
                            .mapToInt(outcome -> write(List.of(outcome)))
                            .sum();
        }
    }

    private int writeMinimal(Outcome refused, RuntimeException refusal) {
        log.error(
                "The outcome of delivery {} was refused, and is recorded without its text",
                refused.delivery().id(),
                refusal);
        Outcome minimal = refused;
        if (refused instanceof Outcome.Succeeded) {
            minimal = new Outcome.Succeeded(refused.delivery(), null, true);
        } else if (refused instanceof Outcome.Failed failed) {
            Failure bare = Verdict.of(
                            failed.verdict().failure().category(),
                            failed.verdict().progress(),
                            "unstorable",
                            "The error could not be stored")
                    .failure();
            minimal = new Outcome.Failed(
                    refused.delivery(),
                    new Verdict(
                            bare.withRetryable(failed.verdict().failure().retryable()),
                            failed.verdict().progress(),
                            null));
        }
        try {
            return settlement.settle(List.of(minimal)).size();
        } catch (RuntimeException e) {
            if (DatabaseFaults.isPassing(e)) {
                throw e;
            }
            refusedWhole.add(refused);
            return 0;
        }
    }

    private static Outcome unreadable(OpenDelivery delivery, Throwable fault) {
        log.error("The reply for delivery {} could not be read", delivery.id(), fault);
        return new Outcome.Failed(
                delivery,
                Verdict.of(Category.UNKNOWN, Progress.UNCERTAIN, "unreadable", "Rouse could not read the reply"));
    }
}
