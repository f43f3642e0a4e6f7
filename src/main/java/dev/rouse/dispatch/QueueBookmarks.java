package dev.rouse.dispatch;

import static java.util.Objects.requireNonNull;

import dev.rouse.concurrent.MonotonicClock;
import dev.rouse.delivery.queue.DueDeliveries;
import dev.rouse.delivery.queue.DueDeliveries.Candidate;
import dev.rouse.json.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import org.springframework.stereotype.Component;

/**
 * Reads the fronts of queues, and keeps that fast under another program's long transaction. PostgreSQL then keeps the
 * index entries of retries that have long been started, and a read from the very front passes over them all. So once that
 * is slow, reads begin where the last one did. A full read now and then finds what was put further in front.
 */
@Component
class QueueBookmarks {
    private static final Duration SLOW_READ = Duration.ofMillis(5);
    // Full reads take no more than this share of the time.
    private static final int REST_FACTOR = 30;
    // With fewer, a slow read has another cause.
    private static final int MANY_RETRIES = 500;

    private static final class Bookmark {
        private long retriesRead;
        private Instant from = Instant.EPOCH;
        private Instant usableUntil = Instant.EPOCH;
        private boolean wasUsed;
    }

    // Only the dispatcher's thread touches it.
    private final Map<AgentQueue, Bookmark> byQueue = new WeakHashMap<>();
    private final DueDeliveries due;
    private final MonotonicClock monotonic;

    QueueBookmarks(DueDeliveries due, MonotonicClock monotonic) {
        this.due = due;
        this.monotonic = monotonic;
    }

    /** By agent id, so many of each queue's next deliveries. */
    Map<Integer, List<Candidate>> read(Map<AgentQueue, Integer> wanted, Instant now) {
        List<DueDeliveries.Front> fronts = new ArrayList<>();
        wanted.forEach((queue, count) -> {
            Bookmark mark = byQueue.computeIfAbsent(queue, unused -> new Bookmark());
            mark.wasUsed = mark.usableUntil.isAfter(now);
            fronts.add(new DueDeliveries.Front(queue.agentId, count, mark.wasUsed ? mark.from : Instant.EPOCH));
        });
        long start = monotonic.nanos();
        Map<Integer, List<Candidate>> found = due.candidates(fronts);
        Duration took = Duration.ofNanos(monotonic.nanos() - start);
        wanted.keySet()
                .forEach(queue -> move(
                        requireNonNull(byQueue.get(queue)), found.getOrDefault(queue.agentId, List.of()), took, now));
        return found;
    }

    /** When the queue must be read again, if its last read began at a bookmark. */
    Instant nextFullRead(AgentQueue queue) {
        Bookmark mark = byQueue.get(queue);
        return mark != null && mark.wasUsed ? mark.usableUntil : Instant.MAX;
    }

    private static void move(Bookmark mark, List<Candidate> found, Duration took, Instant now) {
        List<Instant> retries =
                found.stream().filter(Candidate::retrying).map(Candidate::dueAt).toList();
        mark.retriesRead += retries.size();
        if (!retries.isEmpty()) {
            mark.from = Times.earlier(Collections.min(retries), now);
        }
        if (!mark.wasUsed && mark.retriesRead >= MANY_RETRIES && took.compareTo(SLOW_READ) > 0) {
            mark.usableUntil = now.plus(took.multipliedBy(REST_FACTOR));
        }
    }
}
