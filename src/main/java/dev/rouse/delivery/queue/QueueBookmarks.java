package dev.rouse.delivery.queue;

import com.github.benmanes.caffeine.cache.Caffeine;
import dev.rouse.concurrent.MonotonicClock;
import dev.rouse.delivery.queue.DueDeliveries.Candidate;
import dev.rouse.json.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.springframework.stereotype.Component;

/**
 * Reads the fronts of queues, and keeps that fast under another program's long transaction. PostgreSQL then keeps the
 * index entries of retries that started long ago, and a read from the very front passes over them all. Once that is slow,
 * reads begin where the last one did, and a full read now and then finds what was put further in front.
 */
@Component
public class QueueBookmarks {
    private static final Duration SLOW_READ = Duration.ofMillis(5);
    private static final int REST_FACTOR = 30;
    // The longest that a retry before the bookmark goes unseen.
    private static final Duration LONGEST_REST = Duration.ofSeconds(2);
    // One slow read may have any cause. Dead entries make all of them slow, and come only from many retries.
    private static final int MANY_RETRIES = 500;
    private static final int REMEMBERED = 10_000;

    /**
     * @param retriesRead since the last full read that was quick
     * @param wasUsed the last read began here
     */
    private record Bookmark(long retriesRead, Instant at, Instant usableUntil, boolean wasUsed) {
        static final Bookmark NONE = new Bookmark(0, Instant.EPOCH, Instant.EPOCH, false);

        Instant start(Instant now) {
            return usableUntil.isAfter(now) ? at : Instant.EPOCH;
        }

        Bookmark after(List<Instant> retriesDue, Duration took, Instant now) {
            boolean used = usableUntil.isAfter(now);
            if (!used && took.compareTo(SLOW_READ) <= 0) {
                return NONE;
            }
            long read = retriesRead + retriesDue.size();
            Duration rest = Collections.min(List.of(took.multipliedBy(REST_FACTOR), LONGEST_REST));
            return new Bookmark(
                    read,
                    retriesDue.isEmpty() ? at : Times.earlier(Collections.min(retriesDue), now),
                    !used && read >= MANY_RETRIES ? now.plus(rest) : usableUntil,
                    used);
        }
    }

    private final Map<Integer, Bookmark> byAgent = Caffeine.newBuilder()
            .maximumSize(REMEMBERED)
            .executor(Runnable::run)
            .<Integer, Bookmark>build()
            .asMap();
    private final DueDeliveries due;
    private final MonotonicClock monotonic;

    QueueBookmarks(DueDeliveries due, MonotonicClock monotonic) {
        this.due = due;
        this.monotonic = monotonic;
    }

    /** For each agent, so many of its next deliveries. */
    public Map<Integer, List<Candidate>> read(Map<Integer, Integer> wantedByAgent, Instant now) {
        List<DueDeliveries.Front> fronts = new ArrayList<>();
        wantedByAgent.forEach((agentId, wanted) ->
                fronts.add(new DueDeliveries.Front(agentId, wanted, of(agentId).start(now))));
        long start = monotonic.nanos();
        Map<Integer, List<Candidate>> found = due.candidates(fronts);
        Duration took = Duration.ofNanos(monotonic.nanos() - start);
        for (int agentId : wantedByAgent.keySet()) {
            List<Instant> retriesDue = found.getOrDefault(agentId, List.of()).stream()
                    .filter(Candidate::retrying)
                    .map(Candidate::dueAt)
                    .toList();
            if (!retriesDue.isEmpty() || byAgent.containsKey(agentId)) {
                byAgent.put(agentId, of(agentId).after(retriesDue, took, now));
            }
        }
        return found;
    }

    /** When the agent's queue must be read again, because its last read began at a bookmark. */
    public Instant nextFullRead(int agentId) {
        Bookmark mark = of(agentId);
        return mark.wasUsed() ? mark.usableUntil() : Instant.MAX;
    }

    private Bookmark of(int agentId) {
        return byAgent.getOrDefault(agentId, Bookmark.NONE);
    }
}
