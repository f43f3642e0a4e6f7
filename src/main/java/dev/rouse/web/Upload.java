package dev.rouse.web;

import dev.rouse.concurrent.MemoryBudget;
import dev.rouse.problem.Problem;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.eclipse.jetty.http.HttpException;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;

/**
 * One request's body on its way into memory. Memory is reserved as bytes arrive, and reading pauses while there is none.
 * After a refusal the rest of the body is discarded, up to a limit.
 */
final class Upload implements Content.Sink {

    private static final int MIB = 1 << 20;
    private static final int LARGE_LIMIT = 8 * MIB;
    // Once complete, bodies this small are bounded by the limits on threads and on waiting senders.
    static final int SMALL = 16 * 1024;
    // Serving a request also holds its body as strings, as a statement's parameters and in the reply.
    private static final int COPIES = 6;
    // Parsed, a body of tiny values takes many times its size. Each bracket, comma or colon stands for this much.
    private static final int BYTES_PER_VALUE = 80;
    // A table, since four comparisons for each byte take as long as parsing it.
    private static final int[] STARTS_VALUE =
            IntStream.range(0, 256).map(c -> ",:{[".indexOf(c) < 0 ? 0 : 1).toArray();
    private static final Duration MEMORY_TIMEOUT = Duration.ofSeconds(2);
    private static final int DISCARD_LIMIT = 64 * MIB;
    private static final Duration DISCARD_TIMEOUT = Duration.ofSeconds(30);
    private static final byte[] EMPTY = {};

    private final Request request;
    private final Response response;
    private final Callback callback;
    private final MemoryBudget.Lease memory;
    private final Set<Upload> unfinished;
    private final RequestRouter router;
    private final int limit;
    private final long mostForValues;
    private byte[] body = EMPTY;
    private int received;
    private long whileServed;
    private boolean isCharged;
    private Callback.@Nullable Completable refusal;

    /** @param unfinished all uploads that hold or wait for memory and are not yet being served */
    Upload(
            Request request,
            Response response,
            Callback callback,
            MemoryBudget budget,
            Set<Upload> unfinished,
            RequestRouter router) {
        this.request = request;
        this.response = response;
        this.callback = callback;
        this.memory = budget.lease(MemoryBudget.Use.REQUEST_BODIES);
        this.mostForValues = budget.limit() * 3 / 4;
        this.unfinished = unfinished;
        this.router = router;
        this.limit = limitFor(request.getHttpURI().getPath());
    }

    /** The path may begin with a context path. */
    private static int limitFor(String path) {
        boolean isHook = path.contains("/hooks/") && !path.contains("/api/v1/");
        // Escaping can make a runner's result or output several times as long.
        boolean fromRunner = path.endsWith("/run/end") || path.endsWith("/run/progress");
        boolean isBatch = path.endsWith("/triggers/batch") || path.endsWith("/report/batch");
        return isHook || fromRunner || isBatch ? LARGE_LIMIT : MIB;
    }

    void start() {
        refuseAboveLimit(request.getLength());
        Content.copy(request, this, Callback.from(this::finish, this::abandon));
    }

    @Override
    public void write(boolean last, ByteBuffer bytes, Callback next) {
        int size = received + bytes.remaining();
        if (size > DISCARD_LIMIT) {
            next.failed(new IOException("The refused body is too large to discard"));
            return;
        }
        refuseAboveLimit(size);
        int most = request.getLength() < 0 ? limit : (int) Math.min(limit, request.getLength());
        int capacity = size <= body.length ? body.length : Math.min(most, Math.max(size, 2 * body.length));
        Runnable proceed = () -> {
            append(bytes, capacity);
            next.succeeded();
        };
        if (capacity == body.length || (size <= SMALL && size == most)) {
            proceed.run();
        } else {
            withMemory(capacity, (long) COPIES * most, proceed);
        }
    }

    private synchronized void append(ByteBuffer bytes, int capacity) {
        int size = bytes.remaining();
        if (refusal == null) {
            body = capacity > body.length ? Arrays.copyOf(body, capacity) : body;
            bytes.get(body, received, size);
        }
        received += size;
    }

    private void finish() {
        long needed = measure();
        if (needed <= COPIES * SMALL) {
            serve();
            return;
        }
        if (isCharged && needed > (long) COPIES * received) {
            // It asks for more than it announced. Uploads that kept their share meanwhile would wait for each other.
            memory.resize(received);
        }
        withMemory(needed, needed, this::serve);
    }

    /** The memory that serving the complete body takes. */
    private synchronized long measure() {
        long values = countValues(body, Math.min(received, body.length));
        whileServed = Math.max((long) COPIES * received, Math.min(BYTES_PER_VALUE * values, mostForValues));
        return whileServed;
    }

    private static int countValues(byte[] json, int length) {
        int count = 0;
        for (int i = 0; i < length; i++) {
            count += STARTS_VALUE[json[i] & 0xff];
        }
        return count;
    }

    /** {@code then} also runs if the upload is refused meanwhile. */
    private void withMemory(long bytes, long most, Runnable then) {
        CompletableFuture<Void> granted = reserve(bytes, most);
        if (granted.isDone()) {
            then.run();
            return;
        }
        var timeout = request.getComponents().getScheduler().schedule(() -> makeRoom(granted), MEMORY_TIMEOUT);
        var unused = granted.whenCompleteAsync(
                (none, refused) -> {
                    timeout.cancel();
                    then.run();
                },
                request.getComponents().getExecutor());
    }

    private synchronized CompletableFuture<Void> reserve(long bytes, long most) {
        if (!isCharged && refusal == null) {
            isCharged = true;
            unfinished.add(this);
            Request.addCompletionListener(request, failure -> memory.close());
        }
        return memory.reserve(bytes, most);
    }

    /** Refuses the oldest uploads, which are those that have stalled, until this one has its memory or is itself refused. */
    private void makeRoom(CompletableFuture<Void> granted) {
        unfinished.stream()
                .sorted(Comparator.comparingLong(upload -> upload.request.getBeginNanoTime()))
                .takeWhile(upload -> !granted.isDone())
                .forEachOrdered(Upload::evict);
    }

    private synchronized void evict() {
        if (unfinished.contains(this)) {
            refuse(Problem.saturated());
        }
    }

    private void serve() {
        Request whole = takeBody();
        try {
            if (whole != null) {
                router.handle(whole, response, callback);
            }
        } catch (RuntimeException | Error e) {
            callback.failed(e);
        }
    }

    /** The request with its body in memory; null if it was refused, in which case this completes it. */
    private synchronized @Nullable Request takeBody() {
        if (refusal != null) {
            callback.completeWith(refusal);
            return null;
        }
        if (isCharged) {
            unfinished.remove(this);
            memory.resize(whileServed);
        }
        var whole = new ReadRequest(request, body, received, memory);
        body = EMPTY;
        return whole;
    }

    /** A 400 tells the sender not to repeat the request, so it is only for one that is itself at fault. */
    private void abandon(Throwable cause) {
        refuse(
                cause instanceof HttpException
                        ? Problem.invalid("The body is cut short, or its chunks are not valid HTTP")
                        : Problem.bodyTooLate());
        serve();
    }

    private void refuseAboveLimit(long size) {
        if (size > limit) {
            String detail = "The request body is over the limit of " + limit / MIB + " MiB";
            refuse(new Problem(HttpStatus.CONTENT_TOO_LARGE, "body_too_large", detail));
        }
    }

    private synchronized void refuse(Problem problem) {
        if (refusal != null) {
            return;
        }
        refusal = new Callback.Completable();
        body = EMPTY;
        unfinished.remove(this);
        memory.close();
        EndPoint socket = request.getConnectionMetaData().getConnection().getEndPoint();
        var timeout = request.getComponents().getScheduler().schedule(socket::close, DISCARD_TIMEOUT);
        Request.addCompletionListener(request, failure -> timeout.cancel());
        ServerErrors.write(problem, response, refusal);
    }
}
