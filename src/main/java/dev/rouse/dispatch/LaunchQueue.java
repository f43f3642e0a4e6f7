package dev.rouse.dispatch;

import dev.rouse.concurrent.BackgroundJobs;
import dev.rouse.concurrent.BackgroundLoop;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.springframework.stereotype.Component;

/** Under load, sends a commit's calls on a thread of its own, while intake is at its next commit. */
@Component
class LaunchQueue {
    // Bounded by the slots, which each launch has reserved.
    private final Queue<Runnable> launches = new ConcurrentLinkedQueue<>();
    private final BatchingPolicy batching;
    private final BackgroundLoop loop;

    LaunchQueue(BatchingPolicy batching, BackgroundJobs jobs) {
        this.batching = batching;
        this.loop = jobs.loop("launcher", this::step);
    }

    void run(Runnable launch) {
        if (batching.isUnderLoad()) {
            launches.add(launch);
            loop.wake();
        } else {
            launch.run();
        }
    }

    private Duration step() {
        for (Runnable next = launches.poll(); next != null; next = launches.poll()) {
            next.run();
        }
        return BackgroundLoop.UNTIL_WOKEN;
    }
}
