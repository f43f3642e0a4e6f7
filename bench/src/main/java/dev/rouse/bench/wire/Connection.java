package dev.rouse.bench.wire;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;

/** One non-blocking socket that carries whole messages. Only its loop's thread may touch it. */
public final class Connection {
    public interface Listener {
        void received(Connection connection, HttpMessage message);

        /** The other end closed the connection, or it broke. */
        default void lost(Connection connection) {}
    }

    private final SocketChannel channel;
    private final SelectionKey key;
    private final Listener listener;
    private String unparsed = "";
    private ByteBuffer unsent = ByteBuffer.allocate(0);

    Connection(SocketChannel channel, Selector selector, Listener listener) throws IOException {
        this.channel = channel;
        this.listener = listener;
        channel.setOption(StandardSocketOptions.TCP_NODELAY, true).configureBlocking(false);
        key = channel.register(selector, channel.isConnected() ? SelectionKey.OP_READ : SelectionKey.OP_CONNECT, this);
    }

    public void send(String message) {
        unsent = ByteBuffer.wrap(message.getBytes(ISO_8859_1));
        if (channel.isConnected()) {
            try {
                write();
            } catch (IOException e) {
                lose();
            }
        }
    }

    public void close() {
        try {
            channel.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void proceed(ByteBuffer scratch) {
        try {
            if (key.isReadable()) {
                read(scratch);
            } else if (channel.finishConnect()) {
                write();
            }
        } catch (IOException e) {
            lose();
        }
    }

    private void write() throws IOException {
        channel.write(unsent);
        key.interestOps(unsent.hasRemaining() ? SelectionKey.OP_READ | SelectionKey.OP_WRITE : SelectionKey.OP_READ);
    }

    private void read(ByteBuffer scratch) throws IOException {
        int count = channel.read(scratch.clear());
        if (count < 0) {
            lose();
            return;
        }
        String text = unparsed.concat(new String(scratch.array(), scratch.arrayOffset(), count, ISO_8859_1));
        HttpMessage message = HttpMessage.ifComplete(text);
        unparsed = message == null ? text : "";
        if (message != null) {
            listener.received(this, message);
        }
    }

    private void lose() {
        close();
        listener.lost(this);
    }
}
