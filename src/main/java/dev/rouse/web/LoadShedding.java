package dev.rouse.web;

import dev.rouse.problem.Problem;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.stereotype.Component;

/** Refuses new work while many requests wait for a thread or a commit. Reads and reports are still served. */
@Component
public class LoadShedding {
    /** A refusal costs half as much as a trigger. Held back this long, a flood's refusals leave the processor to the rest. */
    static final Duration PAUSE = Duration.ofSeconds(1);

    private static final int MAX_WAITING_FOR_THREAD = 2_000;
    private static final int MAX_WAITING_FOR_COMMIT = 1_000;
    private static final Set<String> INTAKE = Set.of("/api/v1/triggers", "/api/v1/triggers/batch", "/api/v1/workflows");

    private final RequestThreads threads;
    private final AtomicInteger waitingForCommit = new AtomicInteger();

    LoadShedding(RequestThreads threads) {
        this.threads = threads;
    }

    /** The senders whose triggers wait for a group commit. Whoever queues them keeps this count. */
    public AtomicInteger waitingForCommit() {
        return waitingForCommit;
    }

    public void refuseIfOverloaded() {
        if (isOverloaded()) {
            throw Problem.saturated();
        }
    }

    /** The same refusal, made early where the path alone shows that it is new work. */
    boolean refuses(String method, String path) {
        return method.equals("POST") && INTAKE.contains(path) && isOverloaded();
    }

    private boolean isOverloaded() {
        return threads.waiting() > MAX_WAITING_FOR_THREAD || waitingForCommit.get() >= MAX_WAITING_FOR_COMMIT;
    }
}
