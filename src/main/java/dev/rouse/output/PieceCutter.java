package dev.rouse.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rouse.command.RunListener;
import dev.rouse.failure.KnownSecrets;
import java.time.Instant;
import java.util.function.Consumer;

/** Cuts one stream into pieces: at the ends of lines where it can, and never within a character or a secret. */
final class PieceCutter {

    static final int PIECE_CHARS = 4_096;

    // Covers what an earlier piece may have of a secret or its prefix, too little to be recognized there.
    private static final int CONTEXT_CHARS = 16;

    private final RunListener.Stream stream;
    private final Consumer<Piece> pieces;
    /** The context, and then what has not been cut off yet. */
    private final StringBuilder open = new StringBuilder();

    private int context;
    private Instant since = Instant.EPOCH;
    private Instant latest = Instant.EPOCH;

    PieceCutter(RunListener.Stream stream, Consumer<Piece> pieces) {
        this.stream = stream;
        this.pieces = pieces;
    }

    void append(String text, Instant now) {
        since = open.length() == context ? now : since;
        latest = now;
        for (int from = 0; from < text.length(); from += PIECE_CHARS) {
            // A substring is appended in bulk, and a range character by character.
            String part = text.substring(from, Math.min(text.length(), from + PIECE_CHARS));
            open.append(part);
            if (open.length() - context >= PIECE_CHARS) {
                String all = open.toString();
                int limit = all.length() - KnownSecrets.BEGINNING_CHARS;
                int lineEnd = all.lastIndexOf('\n', limit - 1) + 1;
                cut(all, KnownSecrets.safeCut(all, lineEnd > limit - PIECE_CHARS / 2 ? lineEnd : limit));
            }
        }
    }

    /** Cuts off all that has come, except what may be the start of a secret. */
    void flush() {
        if (open.length() > context) {
            String all = open.toString();
            cut(all, KnownSecrets.safeCut(all, all.length()));
        }
    }

    void finish() {
        cut(open.toString(), open.length());
    }

    private void cut(String all, int index) {
        int end = betweenCharacters(all, index);
        if (end > context) {
            pieces.accept(new Piece(
                    stream,
                    since,
                    all.substring(0, end).getBytes(UTF_8),
                    all.substring(0, context).getBytes(UTF_8).length));
            int kept = betweenCharacters(all, Math.max(0, end - CONTEXT_CHARS));
            open.delete(0, kept);
            context = end - kept;
            since = latest;
        }
    }

    private static int betweenCharacters(String text, int index) {
        return index > 0 && index < text.length() && Character.isLowSurrogate(text.charAt(index)) ? index - 1 : index;
    }
}
