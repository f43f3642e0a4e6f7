package dev.rouse.transport.http;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.SelectionKey;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hc.client5.http.impl.DefaultClientConnectionReuseStrategy;
import org.apache.hc.core5.http.ConnectionReuseStrategy;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.Method;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.BasicHttpTransportMetrics;
import org.apache.hc.core5.http.impl.nio.ClientHttp1IOEventHandler;
import org.apache.hc.core5.http.impl.nio.ClientHttp1StreamDuplexer;
import org.apache.hc.core5.http.impl.nio.DefaultHttpRequestWriterFactory;
import org.apache.hc.core5.http.nio.ContentDecoder;
import org.apache.hc.core5.http.nio.SessionInputBuffer;
import org.apache.hc.core5.http.protocol.DefaultHttpProcessor;
import org.apache.hc.core5.http.protocol.HttpProcessor;
import org.apache.hc.core5.http.protocol.RequestConnControl;
import org.apache.hc.core5.http.protocol.RequestContent;
import org.apache.hc.core5.http.protocol.RequestTargetHost;
import org.apache.hc.core5.reactor.IOEventHandler;
import org.apache.hc.core5.reactor.IOEventHandlerFactory;
import org.apache.hc.core5.reactor.IOSession;
import org.apache.hc.core5.reactor.ProtocolIOSession;
import org.jspecify.annotations.Nullable;

/** Sets the library's HTTP/1.1 up on each new connection. It neither follows redirects nor sends anything twice. */
final class Http1Protocol implements IOEventHandlerFactory {

    private static final Http1Config CONFIG = Http1Config.custom()
            .setBufferSize(2048)
            // A body below this size leaves in one write with its head.
            .setChunkSizeHint(8192)
            .setInitialWindowSize(ReplyBody.SMALL_BYTES)
            .setMaxLineLength(ReplyHeadParser.MAX_HEAD_BYTES)
            .setMaxHeaderCount(200)
            .build();
    private static final HttpProcessor HEADERS =
            new DefaultHttpProcessor(new RequestTargetHost(), new RequestContent(), new RequestConnControl());
    // The memory budget covers only connections that are in use, so the idle ones need a limit of their own.
    private static final long POOLED_BYTES = Runtime.getRuntime().maxMemory() / 8;

    private final AtomicInteger openConnections = new AtomicInteger();

    @Override
    public IOEventHandler createHandler(ProtocolIOSession session, @Nullable Object attachment) {
        var parser = new ReplyHeadParser();
        ConnectionReuseStrategy reuse = (request, response, context) ->
                DefaultClientConnectionReuseStrategy.INSTANCE.keepAlive(request, response, context)
                        && (Method.CONNECT.isSame(request.getMethod()) || (!parser.sawLargeHead() && mayPool(session)));
        openConnections.incrementAndGet();
        return new ClientHttp1IOEventHandler(new Duplexer(session, reuse, parser)) {
            @Override
            public void exception(IOSession failed, Exception cause) {
                super.exception(failed, parser.explain(cause));
            }

            @Override
            public void disconnected(IOSession closed) {
                openConnections.decrementAndGet();
                super.disconnected(closed);
            }
        };
    }

    private boolean mayPool(ProtocolIOSession session) {
        return openConnections.get() * Connection.memory(session.getTlsDetails() != null) <= POOLED_BYTES;
    }

    /** Makes backpressure strict. The library alone reads on for as long as a body's small chunks keep coming. */
    private static final class Duplexer extends ClientHttp1StreamDuplexer {

        private final ProtocolIOSession session;

        Duplexer(ProtocolIOSession session, ConnectionReuseStrategy reuse, ReplyHeadParser parser) {
            super(
                    session,
                    HEADERS,
                    CONFIG,
                    null,
                    reuse,
                    parser,
                    DefaultHttpRequestWriterFactory.INSTANCE.create(),
                    null,
                    null,
                    null);
            this.session = session;
        }

        @Override
        protected ContentDecoder createContentDecoder(
                long length, ReadableByteChannel socket, SessionInputBuffer buffer, BasicHttpTransportMetrics metrics)
                throws HttpException {
            // TLS hands its bytes over one record at a time, and never through this channel.
            boolean readsAhead = length < 0 && session.getTlsDetails() == null;
            return super.createContentDecoder(length, readsAhead ? new Suspendable(session) : socket, buffer, metrics);
        }
    }

    private record Suspendable(IOSession session) implements ReadableByteChannel {

        @Override
        public int read(ByteBuffer target) throws IOException {
            return (session.getEventMask() & SelectionKey.OP_READ) == 0 ? 0 : session.read(target);
        }

        @Override
        public boolean isOpen() {
            return session.isOpen();
        }

        @Override
        public void close() {
            session.close();
        }
    }
}
