package dev.rouse.transport;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpRequest;
import org.apache.hc.core5.http.impl.BasicEntityDetails;
import org.apache.hc.core5.http.nio.AsyncRequestProducer;
import org.apache.hc.core5.http.nio.DataStreamChannel;
import org.apache.hc.core5.http.nio.RequestChannel;
import org.apache.hc.core5.http.protocol.HttpContext;

/** Writes a request, and knows how far it got. */
final class HttpCall implements AsyncRequestProducer {

    private static final ContentType JSON = ContentType.create("application/json");

    private final HttpRequest head;
    private final ByteBuffer body;
    private volatile boolean begun;

    HttpCall(HttpRequest head, byte[] body) {
        this.head = head;
        this.body = ByteBuffer.wrap(body);
    }

    boolean hasBegun() {
        return begun;
    }

    boolean isWritten() {
        return !body.hasRemaining();
    }

    @Override
    public void sendRequest(RequestChannel channel, HttpContext context) throws HttpException, IOException {
        begun = true;
        channel.sendRequest(head, body.capacity() == 0 ? null : new BasicEntityDetails(body.capacity(), JSON), context);
    }

    @Override
    public int available() {
        return body.remaining();
    }

    @Override
    public void produce(DataStreamChannel channel) throws IOException {
        channel.write(body);
        if (isWritten()) {
            channel.endStream();
        }
    }

    @Override
    public boolean isRepeatable() {
        return false;
    }

    @Override
    public void failed(Exception cause) {}

    @Override
    public void releaseResources() {}
}
