package dev.rouse.failure;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The {@code match} of an agent's rule.
 *
 * @param opening lower-case text that every match starts with, so that most lines need no closer look; may be empty
 */
record RulePattern(Pattern pattern, String opening) {

    private static final int MAX_CHARS = 500;

    /** Starting on a line costs about as much as reading this many of its characters. */
    private static final int LINE_COST = 8;

    private static final java.util.regex.Pattern OPENING =
            java.util.regex.Pattern.compile("[\\w :=/'\"-]{1,16}(?![?*{])");

    /** An escape, a character class, a counted repeat with its highest count, or any other character. */
    private static final java.util.regex.Pattern TOKEN = java.util.regex.Pattern.compile(
            "(?s)\\\\Q.*?(?:\\\\E|$)|\\\\[xpP]\\{[^}]*}|\\\\.|\\[\\^?]?(?:\\[:\\^?[a-z]+:]|\\\\.|[^]\\\\])*+]|\\{(?:\\d+,)?(\\d{1,9}),?}|.");

    static RulePattern compile(String match, String field) {
        if (match.isBlank() || match.length() > MAX_CHARS) {
            throw new IllegalArgumentException(
                    field + ": must have 1 to " + MAX_CHARS + " characters, not only spaces");
        }
        if (unrolledSize(match) > Rules.MAX_SIZE) {
            throw new IllegalArgumentException(field + ": is too large once its repeats are counted out (at most "
                    + Rules.MAX_SIZE + " instructions)");
        }
        try {
            var opening = OPENING.matcher(match);
            return new RulePattern(
                    Pattern.compile(match, Pattern.CASE_INSENSITIVE),
                    !match.contains("|") && opening.lookingAt()
                            ? opening.group().toLowerCase(Locale.ROOT)
                            : "");
        } catch (PatternSyntaxException e) {
            throw new IllegalArgumentException(field + ": is not an RE2 pattern: " + e.getDescription(), e);
        }
    }

    /** RE2/J writes repeats out before it can be asked for a size, so nested ones would fill the heap. */
    private static long unrolledSize(String match) {
        var outer = new ArrayDeque<Long>();
        long size = 0;
        long last = 0;
        for (var token = TOKEN.matcher(match); token.find() && size <= Rules.MAX_SIZE; ) {
            if (token.group().equals("(")) {
                outer.push(size);
            } else if (token.group().equals(")") && !outer.isEmpty()) {
                last = ++size - outer.pop();
            } else if (token.group(1) != null) {
                long more = last * Math.max(0, Long.parseLong(token.group(1)) - 1);
                size += more;
                last += more;
            } else if ("*+?".contains(token.group())) {
                size++;
                last++;
            } else {
                last = token.group().startsWith("\\Q") ? token.group().length() : 1;
                size += last;
            }
        }
        return size;
    }

    int size() {
        return pattern.programSize();
    }

    /** Reads each text from its end, and at most so many characters of it. */
    @Nullable
    String lastLineIn(List<Lines> texts, int chars, Echoes echoes) {
        for (Lines text : texts) {
            int left = chars;
            for (int i = text.lines().size() - 1; i >= 0 && left > 0; i--) {
                if (!text.lowerCase().get(i).contains(opening)) {
                    continue;
                }
                String line = text.lines().get(i);
                String part = line.length() <= left ? line : line.substring(line.length() - left);
                left -= part.length() + LINE_COST;
                if (pattern.matcher(part).find()) {
                    left -= part.length();
                    if (pattern.matcher(echoes.removeFrom(part)).find()) {
                        return line;
                    }
                }
            }
        }
        return null;
    }

    record Lines(List<String> lines, List<String> lowerCase) {

        Lines(List<String> lines) {
            this(
                    lines,
                    lines.stream().map(line -> line.toLowerCase(Locale.ROOT)).toList());
        }
    }
}
