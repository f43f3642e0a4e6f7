package dev.rouse.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rouse.process.Sink;
import java.util.Arrays;
import java.util.function.Consumer;

/** Turns a stream's bytes into text as they come, holding back a character that is not yet whole. */
final class TextSink implements Sink {

    private static final int LONGEST_LINE = 16 * 1024;

    private final Consumer<String> texts;
    private final boolean wholeLines;
    private byte[] held = {};

    /** @param wholeLines whether to hold back an unfinished line too, up to a limit */
    TextSink(boolean wholeLines, Consumer<String> texts) {
        this.wholeLines = wholeLines;
        this.texts = texts;
    }

    @Override
    public void append(byte[] bytes, int offset, int length) {
        byte[] all = Arrays.copyOf(held, held.length + length);
        System.arraycopy(bytes, offset, all, held.length, length);
        int end = wholeLines ? endOfLines(all) : endOfCharacters(all);
        held = Arrays.copyOfRange(all, end, all.length);
        pass(new String(all, 0, end, UTF_8));
    }

    void finish() {
        pass(new String(held, UTF_8));
        held = new byte[0];
    }

    private void pass(String text) {
        if (!text.isEmpty()) {
            texts.accept(wholeLines && !text.endsWith("\n") ? text + "\n" : text);
        }
    }

    private static int endOfLines(byte[] bytes) {
        int end = bytes.length;
        while (end > 0 && bytes[end - 1] != '\n') {
            end--;
        }
        return bytes.length - end > LONGEST_LINE ? endOfCharacters(bytes) : end;
    }

    private static int endOfCharacters(byte[] bytes) {
        for (int back = 1; back <= Math.min(3, bytes.length); back++) {
            // The leading ones of a character's first byte give its length.
            int ones = Integer.numberOfLeadingZeros(~bytes[bytes.length - back] & 0xFF) - 24;
            if (ones != 1) {
                return ones > back ? bytes.length - back : bytes.length;
            }
        }
        return bytes.length;
    }
}
