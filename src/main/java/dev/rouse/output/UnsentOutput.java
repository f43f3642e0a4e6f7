package dev.rouse.output;

import dev.rouse.command.RunListener;
import dev.rouse.concurrent.MemoryBudget;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** What one attempt has printed that is not stored yet. Printing never waits here: the oldest is dropped instead. */
final class UnsentOutput {

    /** How much of an attempt's output is kept. */
    static final int KEPT_BYTES = 256 * 1024;

    // The memory of the attempt's slot covers this much.
    private static final int UNCOUNTED_BYTES = 16 * 1024;
    private static final int MOST_BYTES = KEPT_BYTES + 64 * 1024;
    // Leaves room for other uses of the memory budget.
    private static final int HEADROOM = 16;
    // Past this many, the order of the two streams is given up, so that a piece's overhead stays small beside its text.
    private static final int MOST_SMALL_PIECES = 128;

    /** @param endOffset in all that the attempt has printed */
    record Row(OutputOwner attempt, long endOffset, Piece piece) {}

    private final OutputOwner attempt;
    private final MemoryBudget.Lease memory;
    private final PieceCutter stdout = new PieceCutter(RunListener.Stream.STDOUT, this::add);
    private final PieceCutter stderr = new PieceCutter(RunListener.Stream.STDERR, this::add);
    private final Deque<Row> rows = new ArrayDeque<>();
    private final CompletableFuture<Void> closed = new CompletableFuture<>();
    private long printedBytes;
    private long storedBytes;
    private int unsentBytes;
    private boolean reserved;
    private boolean refused;
    private boolean finished;
    /** While the database is away, cutting a piece for every try would fill the memory with tiny ones. */
    private boolean retrying;

    UnsentOutput(OutputOwner attempt, MemoryBudget.Lease memory) {
        this.attempt = attempt;
        this.memory = memory;
    }

    synchronized void append(RunListener.Stream stream, String text, Instant now) {
        boolean standard = stream == RunListener.Stream.STDOUT;
        if (rows.size() < MOST_SMALL_PIECES) {
            (standard ? stderr : stdout).flush();
        }
        (standard ? stdout : stderr).append(text, now);
    }

    /** The command has exited. */
    synchronized void finish() {
        stdout.finish();
        stderr.finish();
        finished = true;
        // From here on no slot covers it.
        if (!reserved && !memory.tryReserve(2L * UNCOUNTED_BYTES, HEADROOM)) {
            rows.clear();
        }
    }

    synchronized boolean isFinished() {
        return finished;
    }

    /**
     * What to store now. That is everything, unless the command still runs and has printed more than is kept: then the
     * newest {@code share} of bytes goes first, and the rest waits, most likely to be dropped.
     */
    synchronized List<Row> next(int share) {
        if (!retrying) {
            stdout.flush();
            stderr.flush();
        }
        retrying = true;
        List<Row> next = new ArrayList<>();
        long left = finished || !floods() ? Long.MAX_VALUE : share;
        for (Iterator<Row> newest = rows.descendingIterator(); left > 0 && newest.hasNext(); ) {
            Row row = newest.next();
            next.add(row);
            left -= row.piece().length();
        }
        return next;
    }

    synchronized boolean floods() {
        return storedBytes + unsentBytes >= KEPT_BYTES && !rows.isEmpty();
    }

    /** Forgets rows that {@link #next} gave. Returns whether this was the last of a command that has exited. */
    synchronized boolean forget(List<Row> sent) {
        if (!sent.isEmpty()) {
            long newest = sent.get(0).endOffset();
            long oldest = sent.get(sent.size() - 1).endOffset();
            rows.removeIf(row -> row.endOffset() >= oldest && row.endOffset() <= newest);
            storedBytes += sent.stream().mapToLong(row -> row.piece().length()).sum();
            unsentBytes = rows.stream().mapToInt(row -> row.piece().length()).sum();
        }
        retrying = false;
        refused = false;
        if (rows.isEmpty() && reserved) {
            memory.resize(0);
            reserved = false;
        }
        return finished && rows.isEmpty();
    }

    /** Completes once nothing is left to store. */
    CompletableFuture<Void> closed() {
        return closed;
    }

    void close() {
        memory.close();
        closed.complete(null);
    }

    private void add(Piece piece) {
        printedBytes += piece.length();
        unsentBytes += piece.length();
        rows.add(new Row(attempt, printedBytes, piece));
        if (unsentBytes > UNCOUNTED_BYTES && !reserved && !refused) {
            reserved = memory.tryReserve(MOST_BYTES, HEADROOM);
            refused = !reserved;
        }
        while (rows.element().endOffset() <= printedBytes - (reserved ? KEPT_BYTES : UNCOUNTED_BYTES)) {
            unsentBytes -= rows.remove().piece().length();
        }
    }
}
