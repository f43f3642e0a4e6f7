package dev.rouse.dispatch;

import dev.rouse.agent.Agent;
import dev.rouse.api.Problem;
import dev.rouse.api.Problems;
import dev.rouse.delivery.NewDelivery;
import dev.rouse.delivery.Trigger;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.springframework.stereotype.Component;

/** Triggers on their way from request threads to the dispatcher's next commit. */
@Component
public class Submissions {

    private static final Duration PATIENCE = Duration.ofSeconds(4);
    private static final int MAX_WAITING = 1_000;
    private static final long MAX_PUT_OFF_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    private record Offer(Submission submission, long since) {}

    private final BlockingQueue<Submission> arrived = new LinkedBlockingQueue<>(MAX_WAITING);
    private final Deque<Offer> offers = new ArrayDeque<>();
    private final Bell bell;

    Submissions(Bell bell) {
        this.bell = bell;
    }

    /** Returns after the commit, with the stored deliveries, or empty if the trigger was there already. */
    public Optional<List<NewDelivery>> submit(Trigger trigger, Supplier<List<Agent>> recipients) {
        var submission = new Submission(trigger, recipients.get(), recipients, new CompletableFuture<>());
        if (!arrived.offer(submission)) {
            throw Problem.saturated();
        }
        bell.ring();
        try {
            return submission.result().get(PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException e) {
            submission.refuse(Problem.databaseAway());
            throw Problem.databaseAway();
        } catch (ExecutionException e) {
            throw Problems.of(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Problem.saturated();
        }
    }

    /** Adds to the batch whatever queued while the last commit ran. Returns whether any was left for a later one. */
    boolean fill(Batch batch, Predicate<Submission> putOff) {
        collect();
        long now = System.nanoTime();
        for (Iterator<Offer> each = offers.iterator(); each.hasNext() && !batch.isFull(); ) {
            Offer offer = each.next();
            if (offer.submission().result().isDone()) {
                each.remove();
            } else if (now - offer.since() > MAX_PUT_OFF_NANOS || !putOff.test(offer.submission())) {
                batch.add(offer.submission());
                each.remove();
            }
        }
        return !offers.isEmpty();
    }

    boolean hasMore() {
        return !offers.isEmpty() || !arrived.isEmpty();
    }

    void refuseAll(RuntimeException cause) {
        collect();
        offers.forEach(offer -> offer.submission().refuse(cause));
        offers.clear();
    }

    private void collect() {
        while (offers.size() < MAX_WAITING && !arrived.isEmpty()) {
            offers.add(new Offer(arrived.remove(), System.nanoTime()));
        }
    }
}
