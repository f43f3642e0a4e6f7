package dev.rouse.faults;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.rouse.testing.Api;
import dev.rouse.testing.TestDatabase;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;

/** The network between a node and its database, on loopback, with the ways in which networks fail. */
public final class Proxy implements AutoCloseable {

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Set<Link> links = ConcurrentHashMap.newKeySet();
    private final AtomicReference<String> doomed = new AtomicReference<>();
    private final AtomicReference<String> doomedTransaction = new AtomicReference<>();
    private final AtomicReference<String> lastWords = new AtomicReference<>();
    private final AtomicReference<String> endOfReply = new AtomicReference<>();
    private final AtomicInteger lostReplies = new AtomicInteger();
    private final TestDatabase target;
    private final ServerSocket listener;
    private volatile URI address;
    private volatile CountDownLatch flowing = new CountDownLatch(0);
    private volatile boolean refusing;

    public Proxy(TestDatabase target) {
        this(target, target.address());
    }

    /** The network in front of a Rouse instead. */
    public Proxy(Api rouse) {
        this(null, URI.create(rouse.url()));
    }

    private Proxy(TestDatabase target, URI address) {
        this.target = target;
        this.address = address;
        try {
            listener = new ServerSocket(0, 100, InetAddress.getLoopbackAddress());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        threads.execute(this::accept);
    }

    public String url() {
        return "http://127.0.0.1:" + listener.getLocalPort();
    }

    /** The database as it is reached through here. */
    public TestDatabase database() {
        return target.at(listener.getLocalPort());
    }

    /** New connections go to this server, as after a change of DNS. Open ones stay where they are. */
    public void leadTo(TestDatabase server) {
        address = server.address();
    }

    /** Cuts the open connections, and takes new ones. */
    public void cut() {
        links.forEach(Link::close);
    }

    /** Cuts every connection, and each new one. */
    public void refuse() {
        refusing = true;
        cut();
    }

    /** Holds every byte back without a word. What was sent meanwhile arrives late. */
    public synchronized void stall() {
        if (flowing.getCount() == 0) {
            flowing = new CountDownLatch(1);
        }
    }

    /** Stalls as soon as the node has sent this text, so that the database acts on it and the node never hears. */
    public void stallAfter(String text) {
        lastWords.set(text);
    }

    /** The next statement with this text in it, or in its reply, is carried out; then its connection is cut. */
    public void loseReplyTo(String text) {
        doomed.set(text);
    }

    /** The next transaction with this text in it commits; then its connection is cut. */
    public void loseCommitOf(String text) {
        doomedTransaction.set(text);
    }

    /** The next reply with this text in it breaks off right after the text. */
    public void truncateReplyAfter(String text) {
        endOfReply.set(text);
    }

    public int lostReplies() {
        return lostReplies.get();
    }

    public synchronized void heal() {
        refusing = false;
        doomed.set(null);
        doomedTransaction.set(null);
        lastWords.set(null);
        endOfReply.set(null);
        flowing.countDown();
    }

    @Override
    public void close() throws IOException {
        listener.close();
        refuse();
        threads.shutdownNow();
    }

    private void accept() {
        while (!listener.isClosed()) {
            var link = new Link();
            try {
                link.open(listener.accept());
            } catch (IOException databaseIsDown) {
                link.close();
            }
        }
    }

    private static boolean springs(AtomicReference<String> trap, byte[] bytes, int length) {
        String text = trap.get();
        return holds(bytes, length, text) && trap.compareAndSet(text, null);
    }

    private static boolean holds(byte[] bytes, int length, String text) {
        return text != null && new String(bytes, 0, length, ISO_8859_1).contains(text);
    }

    private final class Link {
        private final List<Socket> ends = new CopyOnWriteArrayList<>();
        private volatile String cutAtReplyWith;

        void open(Socket node) throws IOException {
            ends.add(node);
            URI server = address;
            var database = new Socket(server.getHost(), server.getPort());
            ends.add(database);
            links.add(this);
            if (refusing) {
                close();
                return;
            }
            threads.execute(() -> pump(node, database, false));
            threads.execute(() -> pump(database, node, true));
        }

        private void pump(Socket from, Socket to, boolean replies) {
            byte[] bytes = new byte[64 * 1024];
            try {
                to.setTcpNoDelay(true);
                for (int length; (length = from.getInputStream().read(bytes)) > 0; ) {
                    flowing.await();
                    if (springs(doomed, bytes, length)) {
                        cutAtReplyWith = "";
                    } else if (!replies && springs(doomedTransaction, bytes, length)) {
                        cutAtReplyWith = "COMMIT";
                    }
                    if (replies && holds(bytes, length, cutAtReplyWith)) {
                        lostReplies.incrementAndGet();
                        break;
                    }
                    String end = endOfReply.get();
                    if (replies && end != null && springs(endOfReply, bytes, length)) {
                        int kept = new String(bytes, 0, length, ISO_8859_1).indexOf(end) + end.length();
                        to.getOutputStream().write(bytes, 0, kept);
                        lostReplies.incrementAndGet();
                        break;
                    }
                    if (!replies && springs(lastWords, bytes, length)) {
                        stall();
                    }
                    to.getOutputStream().write(bytes, 0, length);
                }
                flowing.await();
            } catch (IOException | InterruptedException cut) {
                // The other end learns of it by being closed.
            } finally {
                close();
            }
        }

        void close() {
            links.remove(this);
            for (Socket end : ends) {
                try {
                    end.close();
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }
        }
    }
}
