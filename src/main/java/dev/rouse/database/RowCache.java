package dev.rouse.database;

import com.github.benmanes.caffeine.cache.AsyncCache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.rouse.concurrent.WithoutBlocking;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A cache of rows. The first caller to miss reads the row on its own thread and the others share that reading, so a
 * database outage costs them one timeout together and not one each. Those that {@linkplain
 * ConnectionPools#mayShareReads may not wait} read for themselves. Absent rows are not remembered.
 */
public final class RowCache<K, V> {

    private final AsyncCache<K, V> cache;
    private final Map<K, CompletableFuture<@Nullable V>> readings;
    private final Function<K, Optional<V>> read;

    public RowCache(long size, Duration expiry, Function<K, Optional<V>> read) {
        this(size, value -> 1, expiry, read);
    }

    /** @param weight how much of the size a value takes */
    public RowCache(long size, ToIntFunction<V> weight, Duration expiry, Function<K, Optional<V>> read) {
        this.cache = Caffeine.newBuilder()
                .maximumWeight(size)
                .<K, V>weigher((key, value) -> weight.applyAsInt(value))
                .expireAfterWrite(expiry)
                .executor(Runnable::run)
                .buildAsync();
        this.readings = cache.asMap();
        this.read = read;
    }

    public Optional<V> get(K key) {
        CompletableFuture<@Nullable V> reading = readings.get(key);
        if (reading == null || !reading.isDone()) {
            WithoutBlocking.beforeWaiting();
        }
        if (reading == null) {
            var mine = new CompletableFuture<@Nullable V>();
            reading = readings.putIfAbsent(key, mine);
            if (reading == null) {
                return readInto(mine, key);
            }
        }
        return reading.isDone() || ConnectionPools.mayShareReads()
                ? Optional.ofNullable(reading.join())
                : read.apply(key);
    }

    /** Reads those of the rows that are missing with one call. */
    public void load(Collection<K> keys, Function<Set<K>, Map<K, V>> readAll) {
        Map<K, CompletableFuture<@Nullable V>> mine = new HashMap<>();
        for (K key : keys) {
            var reading = new CompletableFuture<@Nullable V>();
            if (!readings.containsKey(key) && readings.putIfAbsent(key, reading) == null) {
                mine.put(key, reading);
            }
        }
        try {
            Map<K, V> found = mine.isEmpty() ? Map.of() : readAll.apply(mine.keySet());
            mine.forEach((key, reading) -> reading.complete(found.get(key)));
        } catch (RuntimeException | Error e) {
            mine.values().forEach(reading -> reading.completeExceptionally(new CompletionException(e)));
            throw e;
        }
    }

    /** How much of the size is taken. */
    public long weight() {
        return cache.synchronous()
                .policy()
                .eviction()
                .orElseThrow()
                .weightedSize()
                .orElseThrow();
    }

    public void forget(K key) {
        readings.remove(key);
    }

    public void forgetIf(K key, Predicate<V> stale) {
        CompletableFuture<@Nullable V> reading = readings.get(key);
        V value = reading == null || reading.isCompletedExceptionally() ? null : reading.getNow(null);
        if (value != null && stale.test(value)) {
            readings.remove(key, reading);
        }
    }

    public void forgetAll() {
        readings.clear();
    }

    private Optional<V> readInto(CompletableFuture<@Nullable V> reading, K key) {
        try {
            Optional<V> value = read.apply(key);
            reading.complete(value.orElse(null));
            return value;
        } catch (RuntimeException | Error e) {
            reading.completeExceptionally(new CompletionException(e));
            throw e;
        }
    }
}
