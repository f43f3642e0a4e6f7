package dev.rouse.commandline.terminal;

import java.util.regex.Pattern;

/** Keeps users' text from moving the cursor, changing the title or reordering what is shown. */
public final class TerminalText {

    private static final Pattern COLOR = Pattern.compile("\\e\\[[0-9;]{0,32}+m");
    private static final Pattern CONTROL =
            Pattern.compile("[\\p{Cc}\\u2028\\u2029\\u202A-\\u202E\\u2066-\\u2069&&[^\\n\\t]]");
    private static final Pattern BREAKS = Pattern.compile("[\\n\\t]+");

    private TerminalText() {}

    /** Colors are dropped, and other control characters are spelt out. */
    static String block(String text) {
        return spelledOut(
                COLOR.matcher(text).replaceAll("").replace("\r\n", "\n").replace('\r', '\n'));
    }

    /** At most this many characters, on one line. */
    public static String line(String text, int limit) {
        String line = BREAKS.matcher(block(text)).replaceAll(" ").strip();
        return line.codePointCount(0, line.length()) <= limit
                ? line
                : line.substring(0, line.offsetByCodePoints(0, limit - 1)) + "…";
    }

    /** The spelling is JSON's own, so JSON keeps its meaning. */
    static String spelledOut(String text) {
        return CONTROL.matcher(text)
                .replaceAll(found -> "\\\\u%04x".formatted((int) found.group().charAt(0)));
    }
}
