package dev.rouse.database;

import dev.rouse.concurrent.BackgroundLoop;
import dev.rouse.problem.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Lets requests that each look up one key share a query: whoever has the turn reads for all that wait. */
public final class SharedReads<K, V> {
    private record Read<K, V>(K key, CompletableFuture<Optional<V>> result) {}

    private final Queue<Read<K, V>> waiting = new ConcurrentLinkedQueue<>();
    private final Function<Set<K>, Map<K, V>> readAll;
    private boolean reading;

    public SharedReads(Function<Set<K>, Map<K, V>> readAll) {
        this.readAll = readAll;
    }

    public Optional<V> read(K key) {
        // A transaction must see its own rows, and dispatch has connections of its own.
        if (TransactionSynchronizationManager.isActualTransactionActive() || BackgroundLoop.isCurrentThread()) {
            return Optional.ofNullable(readAll.apply(Set.of(key)).get(key));
        }
        var mine = new Read<K, V>(key, new CompletableFuture<>());
        waiting.add(mine);
        if (awaitTurn(mine)) {
            try {
                readForAll();
            } finally {
                endTurn();
            }
        }
        return mine.result().join();
    }

    /** False if another's turn has brought the result. */
    private synchronized boolean awaitTurn(Read<K, V> mine) {
        try {
            while (reading && !mine.result().isDone()) {
                wait();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Problem.saturated();
        }
        if (mine.result().isDone()) {
            return false;
        }
        reading = true;
        return true;
    }

    private synchronized void endTurn() {
        reading = false;
        notifyAll();
    }

    private void readForAll() {
        List<Read<K, V>> reads = new ArrayList<>();
        for (Read<K, V> next = waiting.poll(); next != null; next = waiting.poll()) {
            reads.add(next);
        }
        try {
            Map<K, V> found = readAll.apply(reads.stream().map(Read::key).collect(Collectors.toSet()));
            reads.forEach(read -> read.result().complete(Optional.ofNullable(found.get(read.key()))));
        } catch (RuntimeException | Error e) {
            reads.forEach(read -> read.result().completeExceptionally(e));
            throw e;
        }
    }
}
