package dev.rouse.codingcli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rouse.failure.Output;
import java.nio.ByteBuffer;

/** Decodes the JSON string that holds a CLI's answer as its bytes arrive, since it may be too long to keep whole. */
final class AnswerText {

    /** Where an event has the answer: under this key, inside this many objects. */
    record Field(String key, int depth) {}

    private final ByteBuffer decoded = ByteBuffer.allocate(4096);
    private final StringBuilder escaped = new StringBuilder();
    private Output output = new Output();
    private boolean afterBackslash;
    private int digitsLeft;
    private int codeUnit;

    /** Takes the next byte between the quotes. */
    void append(byte next) {
        if (digitsLeft > 0) {
            codeUnit = codeUnit << 4 | Character.digit(next, 16);
            if (--digitsLeft == 0) {
                unescape((char) codeUnit);
            }
        } else if (afterBackslash) {
            afterBackslash = false;
            int index = "bfnrt".indexOf(next);
            if (next == 'u') {
                digitsLeft = 4;
            } else {
                unescape(index < 0 ? (char) next : "\b\f\n\r\t".charAt(index));
            }
        } else if (next == '\\') {
            afterBackslash = true;
        } else {
            put(next);
        }
    }

    /** The text so far. What comes next starts another. */
    Output take() {
        flush();
        Output taken = output;
        output = new Output();
        escaped.setLength(0);
        afterBackslash = false;
        digitsLeft = 0;
        return taken;
    }

    private void unescape(char unit) {
        escaped.append(unit);
        if (!Character.isHighSurrogate(unit) || escaped.length() > 1) {
            for (byte encoded : escaped.toString().getBytes(UTF_8)) {
                put(encoded);
            }
            escaped.setLength(0);
        }
    }

    private void put(byte next) {
        if (!decoded.put(next).hasRemaining()) {
            flush();
        }
    }

    private void flush() {
        output.append(decoded.flip());
        decoded.clear();
    }
}
