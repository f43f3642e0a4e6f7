package dev.rouse.bench.load;

import dev.rouse.bench.wire.EventLoop;
import dev.rouse.bench.wire.HttpMessage;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicInteger;

/** Answers each attempt at once, with the status that its payload asks for. */
public final class ObligingRecipient implements AutoCloseable {
    private static final String ANSWER = "\"bench_answer\":";

    private final EventLoop loop = new EventLoop();
    private final AtomicInteger attempts = new AtomicInteger();
    private final String url;

    public ObligingRecipient() throws IOException {
        url = loop.listen((connection, attempt) -> {
            attempts.incrementAndGet();
            connection.send(HttpMessage.response(attempt.numberAfter(ANSWER) + " As asked"));
        });
        loop.start(() -> EventLoop.NO_HURRY);
    }

    /** A payload of about 300 bytes that gets this status. */
    public static String payloadFor(int status) {
        return "{" + ANSWER + status + ",\"text\":\"" + "x".repeat(270) + "\"}";
    }

    /** Creates an agent that no run of failures holds, and whose retries stay pending for weeks. */
    public void serve(Api admin, String agent) {
        admin.putHttpAgent(agent, url, ",\"outage_after\":0,\"pause_after\":0,\"retry\":{\"backoff\":[\"20d\"]}");
    }

    public int attempts() {
        loop.check();
        return attempts.get();
    }

    @Override
    public void close() throws IOException {
        loop.close();
    }
}
