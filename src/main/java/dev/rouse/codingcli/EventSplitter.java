package dev.rouse.codingcli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rouse.failure.Output;
import dev.rouse.failure.SafeText;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Splits a stream, as it arrives, into JSON objects and lines of text. An object starts a line and may go on over
 * indented lines. A JSON parser cannot do this alone: it stops at the first text, and holds each string whole, while
 * one event may carry a file of any size.
 */
final class EventSplitter {

    /** Of a longer string or line, only the start is read. */
    private static final int TEXT_BYTES = 8 * 1024;

    /** An object that is larger even with its strings shortened is passed over. */
    private static final int EVENT_BYTES = 256 * 1024;

    /** The limit for strings once an object has used half of its room. */
    private static final int SHORT_TEXT_BYTES = 200;

    private static final int LONGEST_WORD = 200;
    private static final int UNICODE_ESCAPE_DIGITS = 4;

    private final boolean inLists;
    private final Consumer<JsonNode> events;
    private final Consumer<String> lines;

    private final AnswerText.@Nullable Field answerField;
    private final AnswerText answer = new AnswerText();

    private byte[] pending = new byte[256];
    private int length;

    /** The open braces of the pending object; zero while text is pending. */
    private int depth;

    private boolean inString;
    private int stringBytes;
    private boolean afterBackslash;
    private int digitsLeft;
    private boolean skipping;
    private boolean inAnswer;

    /** @param inLists whether the objects of a JSON list on one line count too */
    EventSplitter(boolean inLists, Consumer<JsonNode> events, Consumer<String> lines) {
        this(inLists, null, events, lines);
    }

    EventSplitter(
            boolean inLists,
            AnswerText.@Nullable Field answerField,
            Consumer<JsonNode> events,
            Consumer<String> lines) {
        this.answerField = answerField;
        this.inLists = inLists;
        this.events = events;
        this.lines = lines;
    }

    static @Nullable JsonNode parse(String object) {
        try {
            return object.startsWith("{") ? JsonMapper.shared().readTree(object) : null;
        } catch (JacksonException notJson) {
            return null;
        }
    }

    void append(byte[] bytes, int offset, int count) {
        for (int i = offset; i < offset + count; i++) {
            if (inString) {
                readInString(bytes[i]);
            } else if (depth > 0) {
                readInObject(bytes[i]);
            } else {
                readInText(bytes[i]);
            }
        }
    }

    /** The answer field of the event that is being handed over, not shortened but for the limit of an {@link Output}. */
    Output takeAnswer() {
        return answer.take();
    }

    /** Hands over a last line that has no line break. */
    void finish() {
        endLine();
    }

    private void readInText(byte next) {
        if (next == '\n') {
            endLine();
        } else if (next == '{' && length <= 4 && isSeparator(text())) {
            length = 0;
            depth = 1;
            dropAnswer();
            keep(next);
        } else if (length < TEXT_BYTES) {
            keep(next);
        }
    }

    private void readInObject(byte next) {
        if (pending[length - 1] == '\n' && next > ' ' && next != '}' && next != '"') {
            endLine();
            readInText(next);
            return;
        }
        inAnswer = next == '"' && followsAnswerKey();
        if (inAnswer) {
            dropAnswer();
        }
        keep(next);
        if (next == '"') {
            inString = true;
            stringBytes = 0;
        } else if (next == '{') {
            depth++;
        } else if (next == '}' && --depth == 0) {
            endObject();
        }
    }

    private void readInString(byte next) {
        if (next == '\n') {
            endLine();
            return;
        }
        if (inAnswer && (afterBackslash || next != '"')) {
            answer.append(next);
        }
        if (afterBackslash) {
            afterBackslash = false;
            digitsLeft = next == 'u' ? UNICODE_ESCAPE_DIGITS : 0;
        } else if (next == '"') {
            if (skipping) {
                dropCutWord();
                " (...)".chars().forEach(mark -> keep((byte) mark));
            }
            inString = false;
            skipping = false;
        } else if (digitsLeft > 0) {
            digitsLeft--;
        } else {
            afterBackslash = next == '\\';
            skipping = skipping || stringBytes >= (length < EVENT_BYTES / 2 ? TEXT_BYTES : SHORT_TEXT_BYTES);
        }
        if (!skipping) {
            stringBytes++;
            keep(next);
        }
    }

    private boolean followsAnswerKey() {
        if (answerField == null || depth != answerField.depth()) {
            return false;
        }
        int from = Math.max(0, length - answerField.key().length() - 4);
        return new String(pending, from, length - from, UTF_8)
                .stripTrailing()
                .endsWith('"' + answerField.key() + "\":");
    }

    private void dropAnswer() {
        if (answerField != null) {
            var unused = answer.take();
        }
    }

    /** Half of a secret would not be masked. */
    private void dropCutWord() {
        for (int back = 1; back < Math.min(stringBytes, LONGEST_WORD); back++) {
            if (pending[length - back] == ' ') {
                length -= back;
                return;
            }
        }
    }

    private void endObject() {
        JsonNode event =
                length < EVENT_BYTES ? parse(text()) : JsonMapper.shared().createObjectNode();
        if (event == null) {
            endLine();
        } else {
            length = 0;
            events.accept(event);
        }
    }

    private void endLine() {
        String line = SafeText.withoutTerminalCodes(text()).strip();
        length = 0;
        depth = 0;
        inString = afterBackslash = skipping = false;
        digitsLeft = 0;
        if (!isSeparator(line)) {
            lines.accept(line);
        }
    }

    private boolean isSeparator(String text) {
        return switch (text) {
            case "", "\uFEFF" -> true;
            case "[", ",", "]" -> inLists;
            default -> false;
        };
    }

    private String text() {
        return new String(pending, 0, length, UTF_8);
    }

    /** Once the buffer is full, only its last byte changes. */
    private void keep(byte next) {
        if (length == pending.length && length < EVENT_BYTES) {
            pending = Arrays.copyOf(pending, 2 * length);
        }
        length = Math.min(length + 1, EVENT_BYTES);
        pending[length - 1] = next;
    }
}
