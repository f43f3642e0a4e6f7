package dev.rouse.dispatch;

import dev.rouse.agent.Agent;
import dev.rouse.api.Problem;
import dev.rouse.api.Problems;
import dev.rouse.delivery.NewDelivery;
import dev.rouse.delivery.Trigger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.springframework.stereotype.Component;

/** Triggers on their way from request threads to the dispatcher's next commit. */
@Component
public class Submissions {

    private static final Duration PATIENCE = Duration.ofSeconds(4);
    private static final int MAX_WAITING = 1_000;
    private static final int MAX_DELIVERIES = 1_000;
    private static final int MAX_BYTES = 2 << 20;

    /** @param result the deliveries as they were stored, or empty if the trigger was there already */
    record Submission(
            Trigger trigger,
            List<Agent> recipients,
            Supplier<List<Agent>> lookUp,
            CompletableFuture<Optional<List<NewDelivery>>> result) {

        Submission withCurrentRecipients() {
            return new Submission(trigger, lookUp.get(), lookUp, result);
        }
    }

    private final BlockingQueue<Submission> waiting = new LinkedBlockingQueue<>(MAX_WAITING);
    private final Bell bell;

    Submissions(Bell bell) {
        this.bell = bell;
    }

    /**
     * Returns after the commit, with the stored deliveries, or empty if the trigger was there already.
     *
     * @param recipients asked again if an agent changes before the commit
     */
    public Optional<List<NewDelivery>> submit(Trigger trigger, Supplier<List<Agent>> recipients) {
        var submission = new Submission(trigger, recipients.get(), recipients, new CompletableFuture<>());
        if (!waiting.offer(submission)) {
            throw Problem.saturated();
        }
        bell.ring();
        try {
            return submission.result().get(PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException e) {
            waiting.remove(submission);
            throw Problem.databaseAway();
        } catch (ExecutionException e) {
            throw Problems.of(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Problem.saturated();
        }
    }

    boolean hasMore() {
        return !waiting.isEmpty();
    }

    /** Whatever queued while the last commit ran. */
    List<Submission> take() {
        List<Submission> batch = new ArrayList<>();
        int deliveries = 0;
        int bytes = 0;
        Submission next;
        while (deliveries < MAX_DELIVERIES && bytes < MAX_BYTES && (next = waiting.poll()) != null) {
            batch.add(next);
            deliveries += next.recipients().size();
            bytes += next.trigger().size();
        }
        return batch;
    }
}
