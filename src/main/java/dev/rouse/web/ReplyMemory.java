package dev.rouse.web;

import dev.rouse.concurrent.MemoryBudget;
import dev.rouse.concurrent.MemoryBudget.Use;
import dev.rouse.problem.Problem;
import jakarta.servlet.http.HttpServletRequest;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.eclipse.jetty.ee11.servlet.ServletContextRequest;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.io.IdleTimeout;
import org.eclipse.jetty.server.Request;
import org.springframework.stereotype.Component;
import org.springframework.web.context.request.RequestAttributes;
import org.springframework.web.context.request.RequestContextHolder;

/** Charges large replies to the node's memory budget: while they are loaded, and then until the client has read them. */
@Component
public class ReplyMemory {

    /** A reply up to this size fits a socket's buffer, and is not counted. */
    public static final int SMALL = 32 * 1024;

    // As the driver's rows, as strings of up to two bytes a character, and twice while it is serialized.
    private static final int COPIES = 5;
    private static final int TIMEOUT_SECONDS = 20;
    private static final int BLOCKING_SECONDS = 2;
    private static final Duration STALLED_READER_TIMEOUT = Duration.ofSeconds(10);

    private final MemoryBudget budget;
    private final RequestThreads threads;
    private final AtomicLong sending = new AtomicLong();
    // Most of the server's threads stay free for other requests.
    private final Semaphore mayBlock = new Semaphore(64);

    ReplyMemory(MemoryBudget budget, RequestThreads threads) {
        this.budget = budget;
        this.threads = threads;
    }

    /** Runs {@code read} once there is memory for its {@code bytes} of stored data. The wait holds no thread. */
    public <T> CompletableFuture<T> load(long bytes, Supplier<T> read) {
        if (bytes <= SMALL) {
            return CompletableFuture.completedFuture(read.get());
        }
        MemoryBudget.Lease lease = budget.lease(Use.API_REPLIES);
        var reply = new CompletableFuture<T>();
        var unused = lease.reserve(COPIES * bytes)
                .orTimeout(TIMEOUT_SECONDS, TimeUnit.SECONDS)
                .whenCompleteAsync(
                        (none, timedOut) -> {
                            // Completing the reply serializes it, so that happens within the lease too.
                            try (lease) {
                                if (timedOut != null) {
                                    throw Problem.saturated();
                                }
                                reply.complete(read.get());
                            } catch (RuntimeException | Error e) {
                                reply.completeExceptionally(e);
                            }
                        },
                        threads.executor());
        return reply;
    }

    /**
     * Counts {@code bytes} of stored data until this thread has served its request, and blocks briefly for the memory.
     * Other threads are few, and are not counted.
     */
    public void chargeRequest(long bytes) {
        RequestAttributes request = bytes <= SMALL ? null : RequestContextHolder.getRequestAttributes();
        if (request == null) {
            return;
        }
        MemoryBudget.Lease lease = budget.lease(Use.API_REPLIES);
        request.registerDestructionCallback(
                UUID.randomUUID().toString(), lease::close, RequestAttributes.SCOPE_REQUEST);
        CompletableFuture<Void> granted = lease.reserve(COPIES * bytes);
        if (granted.isDone()) {
            return;
        }
        if (!mayBlock.tryAcquire()) {
            throw Problem.saturated();
        }
        try {
            granted.orTimeout(BLOCKING_SECONDS, TimeUnit.SECONDS).join();
        } catch (CompletionException timedOut) {
            throw Problem.saturated();
        } finally {
            mayBlock.release();
        }
    }

    /** For a caller that must not wait, such as one in a transaction: refuses if there is no memory now. */
    public <T> T loadNow(long bytes, Supplier<T> read) {
        try (MemoryBudget.Lease lease = budget.lease(Use.API_REPLIES)) {
            if (bytes > SMALL && !lease.reserve(COPIES * bytes).isDone()) {
                throw Problem.saturated();
            }
            return read.get();
        }
    }

    /** An empty lease for a reply that cannot be refused once it is made. It is closed when that has been sent. */
    public MemoryBudget.Lease leaseFor(HttpServletRequest request) {
        MemoryBudget.Lease lease = budget.lease(Use.API_REPLIES);
        Request.addCompletionListener(
                ServletContextRequest.getServletContextRequest(request), failure -> lease.close());
        return lease;
    }

    /** Sets such a lease to what a reply with {@code bytes} of stored data takes, unless there is no memory now. */
    public static boolean tryReserve(MemoryBudget.Lease lease, long bytes) {
        if (bytes <= SMALL) {
            return true;
        }
        lease.resize(0);
        return lease.tryReserve(COPIES * bytes, 1);
    }

    /** Whether clients that are slow to read already hold as much memory as they may. */
    boolean isFull() {
        return sending.get() > budget.limit() / 2;
    }

    /** Counts a large reply, and gives up on a client that stops reading it. Run the result once it has been sent. */
    Runnable holdWhileSent(SerializedBody body, Request request) {
        EndPoint socket = request.getConnectionMetaData().getConnection().getEndPoint();
        long usualTimeout = socket.getIdleTimeout();
        // The wait for the reply is not the client's idleness.
        ((IdleTimeout) socket).notIdle();
        socket.setIdleTimeout(STALLED_READER_TIMEOUT.toMillis());
        int bytes = body.size();
        MemoryBudget.Lease lease = budget.lease(Use.API_REPLIES);
        lease.resize(bytes);
        sending.addAndGet(bytes);
        return () -> {
            sending.addAndGet(-bytes);
            lease.close();
            socket.setIdleTimeout(usualTimeout);
        };
    }
}
