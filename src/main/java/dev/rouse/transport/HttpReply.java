package dev.rouse.transport;

import static java.util.Objects.requireNonNull;

import dev.rouse.failure.Output;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.hc.core5.concurrent.FutureCallback;
import org.apache.hc.core5.http.EntityDetails;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpResponse;
import org.apache.hc.core5.http.nio.AsyncResponseConsumer;
import org.apache.hc.core5.http.nio.CapacityChannel;
import org.apache.hc.core5.http.protocol.HttpContext;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;

/** Takes in a response of any size, keeping as much of it as the result and the classifier need. */
final class HttpReply implements AsyncResponseConsumer<Boolean> {

    private final Output body = new Output();
    private volatile int status;
    private @Nullable String retryAfter;
    private @Nullable FutureCallback<Boolean> whenRead;

    /** Zero until the head of the response has come. */
    int status() {
        return status;
    }

    @Nullable
    String retryAfter() {
        return retryAfter;
    }

    Output body() {
        return body;
    }

    @Override
    public void consumeResponse(
            HttpResponse response,
            @Nullable EntityDetails entity,
            HttpContext context,
            FutureCallback<Boolean> callback) {
        Header header = response.getFirstHeader(HttpHeaders.RETRY_AFTER);
        retryAfter = header == null ? null : header.getValue();
        status = response.getCode();
        whenRead = callback;
        if (entity == null) {
            callback.completed(true);
        }
    }

    @Override
    public void updateCapacity(CapacityChannel channel) throws IOException {
        channel.update(Integer.MAX_VALUE);
    }

    @Override
    public void consume(ByteBuffer chunk) {
        body.append(chunk);
    }

    @Override
    public void streamEnd(List<? extends Header> trailers) {
        requireNonNull(whenRead).completed(true);
    }

    @Override
    public void informationResponse(HttpResponse response, HttpContext context) {}

    @Override
    public void failed(Exception cause) {}

    @Override
    public void releaseResources() {}
}
