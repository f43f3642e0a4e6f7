package dev.rouse.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.support.SqlValue;

/** Rows as named arrays, one for each column: the parameters of a statement that writes them all with unnest. */
public final class Columns<R> {

    private static final long MICROS_PER_SECOND = 1_000_000;

    private final List<R> rows;
    private final Map<String, Object> arrays = new HashMap<>();

    public Columns(List<R> rows) {
        this.rows = rows;
    }

    public Columns<R> text(String name, Function<R, @Nullable String> value) {
        return add(name, fill(new String[rows.size()], value));
    }

    public Columns<R> bytes(String name, Function<R, @Nullable String> value) {
        return add(name, fill(new byte[rows.size()][], row -> {
            String text = value.apply(row);
            return text == null ? null : text.getBytes(UTF_8);
        }));
    }

    public Columns<R> ids(String name, Function<R, @Nullable UUID> value) {
        return add(name, new UuidArray(fill(new UUID[rows.size()], value)));
    }

    public Columns<R> ints(String name, Function<R, @Nullable Integer> value) {
        return add(name, fill(new Integer[rows.size()], value));
    }

    public Columns<R> longs(String name, Function<R, @Nullable Long> value) {
        return add(name, fill(new Long[rows.size()], value));
    }

    public Columns<R> flags(String name, Predicate<R> value) {
        return add(name, fill(new Boolean[rows.size()], value::test));
    }

    /** Sent as microseconds, which the statement reads with {@code from_micros}. */
    public Columns<R> times(String name, Function<R, @Nullable Instant> value) {
        return longs(name, row -> {
            Instant time = value.apply(row);
            return time == null ? null : micros(time);
        });
    }

    public Columns<R> millis(String name, Function<R, @Nullable Duration> value) {
        return longs(name, row -> {
            Duration duration = value.apply(row);
            return duration == null ? null : duration.toMillis();
        });
    }

    public Map<String, Object> arrays() {
        return arrays;
    }

    public static SqlValue idArray(Collection<UUID> ids) {
        return new UuidArray(ids.toArray(UUID[]::new));
    }

    public static Integer[] intArray(Collection<Integer> numbers) {
        return numbers.toArray(Integer[]::new);
    }

    public static long micros(Instant time) {
        return time.getEpochSecond() * MICROS_PER_SECOND + time.getNano() / 1_000;
    }

    static Instant instant(long micros) {
        return Instant.ofEpochSecond(micros / MICROS_PER_SECOND, micros % MICROS_PER_SECOND * 1_000);
    }

    private Columns<R> add(String name, Object array) {
        arrays.put(name, array);
        return this;
    }

    /** Without its trailing nulls, since unnest pads a short array with them. Most optional columns are then empty. */
    private <V> @Nullable V[] fill(@Nullable V[] array, Function<R, @Nullable V> value) {
        int length = 0;
        for (int i = 0; i < array.length; i++) {
            array[i] = value.apply(rows.get(i));
            length = array[i] == null ? length : i + 1;
        }
        return length == array.length ? array : Arrays.copyOf(array, length);
    }
}
