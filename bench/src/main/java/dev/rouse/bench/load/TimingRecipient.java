package dev.rouse.bench.load;

import dev.rouse.bench.wire.EventLoop;
import dev.rouse.bench.wire.HttpMessage;
import java.io.IOException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** Answers each attempt at once, and times it from the moment that its payload states. */
public final class TimingRecipient implements AutoCloseable {

    private static final String KEY = "\r\nwebhook-id: ";
    private static final int KEY_LENGTH = 36;
    private static final String OK = HttpMessage.response("200 OK");

    private final EventLoop loop = new EventLoop();
    private final Set<String> deliveries = ConcurrentHashMap.newKeySet();
    private final AtomicInteger attempts = new AtomicInteger();
    private final String url;

    private volatile Samples delays = new Samples();

    public TimingRecipient() throws IOException {
        url = loop.listen((connection, attempt) -> {
            delays.addSince(attempt.numberAfter(Requests.SENT_AT));
            int key = attempt.head().indexOf(KEY) + KEY.length();
            deliveries.add(attempt.head().substring(key, key + KEY_LENGTH));
            attempts.incrementAndGet();
            connection.send(OK);
        });
        loop.start(() -> EventLoop.NO_HURRY);
    }

    /** A payload of about 300 bytes that is timed from now. */
    public static String payload() {
        return "{" + Requests.SENT_AT + Time.now() + ",\"text\":\"" + "x".repeat(260) + "\"}";
    }

    public String url() {
        return url;
    }

    /** Waits for so many deliveries, throws if any is missing or repeated, and begins to count anew. */
    public Samples take(int count) {
        Time.await(count + " deliveries", Duration.ofMinutes(2), () -> {
            loop.check();
            return attempts.get() >= count;
        });
        if (attempts.get() != count || deliveries.size() != count) {
            throw new IllegalStateException("Of %,d deliveries, %,d arrived, in %,d attempts"
                    .formatted(count, deliveries.size(), attempts.get()));
        }
        Samples taken = delays;
        delays = new Samples();
        deliveries.clear();
        attempts.set(0);
        return taken;
    }

    @Override
    public void close() throws IOException {
        loop.close();
    }
}
