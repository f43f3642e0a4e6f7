package dev.rouse.transport;

import static java.util.Objects.requireNonNull;

import dev.rouse.database.DatabaseClock;
import dev.rouse.delivery.Outcome;
import dev.rouse.transport.http.Connection;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.hc.client5.http.protocol.HttpClientContext;
import org.apache.hc.core5.concurrent.FutureCallback;
import org.apache.hc.core5.http.ConnectionClosedException;
import org.apache.hc.core5.http.nio.support.BasicClientExchangeHandler;
import org.jspecify.annotations.Nullable;

/** One request, from the lease of its connection to its outcome. */
final class HttpExchange implements Exchange, FutureCallback<Boolean> {

    private final CompletableFuture<Optional<Outcome>> end = new CompletableFuture<>();
    private final Attempt attempt;
    private final HttpCall call;
    private final HttpReply reply;
    private final OutputMemory memory;
    private final Executor judges;
    private final DatabaseClock clock;
    private volatile @Nullable Supplier<CompletableFuture<Connection>> pool;
    private @Nullable Connection connection;
    private boolean over;

    HttpExchange(Attempt attempt, HttpCall call, OutputMemory memory, Executor judges, DatabaseClock clock) {
        this.attempt = attempt;
        this.call = call;
        this.reply = new HttpReply(memory);
        this.memory = memory;
        this.judges = judges;
        this.clock = clock;
    }

    void send(Supplier<CompletableFuture<Connection>> pool) {
        this.pool = pool;
        var unused = pool.get().whenComplete((leased, failure) -> {
            if (failure == null) {
                sendOn(leased);
            } else {
                failedToConnect(failure);
            }
        });
    }

    void failedToConnect(Throwable failure) {
        Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
        failed(cause instanceof Exception exception ? exception : new IOException(cause));
    }

    private void sendOn(Connection leased) {
        if (!take(leased)) {
            leased.discard();
            return;
        }
        try {
            leased.execute(new BasicClientExchangeHandler<>(call, reply, this), HttpClientContext.create());
        } catch (RuntimeException e) {
            failed(e);
        }
    }

    @Override
    public CompletableFuture<Optional<Outcome>> end() {
        return end;
    }

    @Override
    public void stop(Stop reason) {
        finish(false, judge -> judge.stopped(reason));
    }

    @Override
    public Duration heldBack() {
        return memory.heldBack();
    }

    @Override
    public void release() {
        memory.close();
    }

    @Override
    public void completed(Boolean read) {
        // A recipient may answer before it has read the request, whose rest would garble the next one.
        finish(call.isWritten(), HttpJudge::answered);
    }

    @Override
    public void failed(Exception failure) {
        Connection stale = takeBackIfStale();
        if (stale == null) {
            finish(false, judge -> judge.broken(failure, call.hasBegun()));
            return;
        }
        stale.discard();
        try {
            send(requireNonNull(pool));
        } catch (RuntimeException e) {
            failed(e);
        }
    }

    /** A pooled connection that closed before a byte was written says nothing about the recipient, and costs no attempt. */
    private synchronized @Nullable Connection takeBackIfStale() {
        Connection used = connection;
        if (over || used == null || !used.isReused() || call.hasBegun()) {
            return null;
        }
        connection = null;
        return used;
    }

    @Override
    public void cancelled() {
        failed(new ConnectionClosedException());
    }

    private synchronized boolean take(Connection leased) {
        if (!over) {
            connection = leased;
        }
        return !over;
    }

    /** Only the first call counts. */
    private void finish(boolean reusable, Function<HttpJudge, Optional<Outcome>> verdict) {
        Connection used;
        synchronized (this) {
            if (over) {
                return;
            }
            over = true;
            used = connection;
        }
        if (used != null && reusable) {
            used.release(reply.keepAlive());
        } else if (used != null) {
            used.discard();
        }
        HttpReply.Received received = reply.take();
        Supplier<Optional<Outcome>> outcome =
                () -> verdict.apply(new HttpJudge(attempt, received, used, clock.instant()));
        var unused = memory.judge(received.body().longestText(), outcome, judges)
                .whenComplete((judged, fault) -> {
                    memory.resizeOutput(0);
                    if (fault == null) {
                        end.complete(judged);
                    } else {
                        end.completeExceptionally(fault);
                    }
                });
    }
}
