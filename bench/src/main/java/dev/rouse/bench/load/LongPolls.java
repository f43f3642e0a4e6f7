package dev.rouse.bench.load;

import dev.rouse.bench.wire.Connection;
import dev.rouse.bench.wire.EventLoop;
import dev.rouse.bench.wire.HttpMessage;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicInteger;

/** Keeps a number of requests waiting on an empty inbox. */
public final class LongPolls implements AutoCloseable, Connection.Listener {
    private static final String AGENT = "listener";

    private final EventLoop loop = new EventLoop();
    private final AtomicInteger open = new AtomicInteger();
    private final AtomicInteger broken = new AtomicInteger();
    private final String request;

    public LongPolls(Api admin, int count) throws IOException {
        admin.putAgent(AGENT, "{}");
        request = HttpMessage.request("GET /api/v1/agents/" + AGENT + "/inbox?wait=60s", admin.newKey(AGENT), "");
        loop.start(() -> {
            if (open.get() == count) {
                return EventLoop.NO_HURRY;
            }
            // One a turn, so as not to overrun the service's accept queue.
            open.incrementAndGet();
            loop.connect(admin.port(), this).send(request);
            return 0;
        });
    }

    @Override
    public void received(Connection connection, HttpMessage answer) {
        if (answer.status() != 200) {
            broken.incrementAndGet();
        }
        connection.close();
        open.decrementAndGet();
    }

    @Override
    public void lost(Connection connection) {
        broken.incrementAndGet();
        open.decrementAndGet();
    }

    public int open() {
        loop.check();
        return open.get();
    }

    /** The polls that ended in anything but a 200. */
    public int broken() {
        return broken.get();
    }

    @Override
    public void close() throws IOException {
        loop.close();
    }
}
