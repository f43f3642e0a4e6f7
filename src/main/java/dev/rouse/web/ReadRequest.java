package dev.rouse.web;

import static java.util.Objects.requireNonNull;

import dev.rouse.concurrent.MemoryBudget;
import java.io.ByteArrayInputStream;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicReference;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Request;
import org.jspecify.annotations.Nullable;

/** A request whose whole body is in memory. */
public final class ReadRequest extends Request.Wrapper {
    private final AtomicReference<Content.Chunk> unread;
    private final MemoryBudget.Lease memory;

    ReadRequest(Request request, byte[] body, int length, MemoryBudget.Lease memory) {
        super(request);
        this.memory = memory;
        this.unread = new AtomicReference<>(Content.Chunk.from(ByteBuffer.wrap(body, 0, length), true));
    }

    @Override
    public Content.Chunk read() {
        return unread.getAndSet(Content.Chunk.EOF);
    }

    /** Several lines of one header are joined, as for a controller. */
    public @Nullable String header(String name) {
        return getHeaders().contains(name) ? String.join(",", getHeaders().getValuesList(name)) : null;
    }

    /** Parses the body as a controller's is parsed, and leaves it unread. */
    public <T> T body(Class<T> type) {
        ByteBuffer bytes = bytes();
        return requireNonNull(RequestBodyReader.parse(
                new ByteArrayInputStream(bytes.array(), bytes.arrayOffset(), bytes.limit()), type, true));
    }

    void discardBody() {
        unread.set(Content.Chunk.EOF);
        memory.close();
    }

    int size() {
        return bytes().limit();
    }

    private ByteBuffer bytes() {
        return requireNonNull(unread.get()).getByteBuffer();
    }
}
