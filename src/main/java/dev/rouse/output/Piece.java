package dev.rouse.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rouse.command.RunListener;
import dev.rouse.failure.KnownSecrets;
import java.time.Instant;

/**
 * A stretch of one stream that can be masked by itself. That waits until it is stored, since a flood's pieces never are.
 *
 * @param utf8 not masked. It begins with {@code contextBytes} of the piece before
 */
@SuppressWarnings("ArrayRecordComponent") // Nothing changes the bytes, or compares two pieces.
record Piece(RunListener.Stream stream, Instant at, byte[] utf8, int contextBytes) {

    int length() {
        return utf8.length - contextBytes;
    }

    String masked() {
        return KnownSecrets.mask(new String(utf8, UTF_8), new String(utf8, 0, contextBytes, UTF_8).length());
    }
}
