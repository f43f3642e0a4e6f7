package dev.rouse.bench.wire;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** One thread that serves any number of loopback sockets. */
public final class EventLoop implements AutoCloseable {
    /** Work that runs whenever the sockets have been served. */
    public interface Chore {
        /** Answers the nanoseconds after which it wants to run again at the latest. */
        long run();
    }

    public static final long NO_HURRY = TimeUnit.MILLISECONDS.toNanos(50);

    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
    private static final int ACCEPT_BACKLOG = 4096;

    private final Selector selector = Selector.open();
    private final ByteBuffer scratch = ByteBuffer.allocate(256 * 1024);
    private CompletableFuture<Void> running = CompletableFuture.completedFuture(null);
    private volatile boolean closed;

    public EventLoop() throws IOException {}

    /** Listens on a free port, and answers its URL. */
    public String listen(Connection.Listener listener) throws IOException {
        var server = ServerSocketChannel.open().bind(new InetSocketAddress(LOOPBACK, 0), ACCEPT_BACKLOG);
        server.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT, listener);
        return "http://" + LOOPBACK.getHostAddress() + ":" + server.socket().getLocalPort();
    }

    public Connection connect(int port, Connection.Listener listener) {
        try {
            var channel = SocketChannel.open();
            channel.configureBlocking(false);
            channel.connect(new InetSocketAddress(LOOPBACK, port));
            return new Connection(channel, selector, listener);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public void start(Chore chore) {
        running = CompletableFuture.runAsync(() -> run(chore), work -> new Thread(work, "sockets").start());
    }

    /** Throws what ended the loop, if anything has. */
    public void check() {
        running.getNow(null);
    }

    private void run(Chore chore) {
        try {
            while (!closed) {
                long nanos = Math.max(0, Math.min(chore.run(), NO_HURRY));
                selector.select(this::serve, TimeUnit.NANOSECONDS.toMillis(nanos) + 1);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void serve(SelectionKey key) {
        if (key.attachment() instanceof Connection connection) {
            connection.proceed(scratch);
            return;
        }
        try {
            SocketChannel accepted = ((ServerSocketChannel) key.channel()).accept();
            if (accepted != null) {
                new Connection(accepted, selector, (Connection.Listener) key.attachment());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() throws IOException {
        closed = true;
        try (selector) {
            running.join();
            for (SelectionKey key : selector.keys()) {
                key.channel().close();
            }
        }
    }
}
