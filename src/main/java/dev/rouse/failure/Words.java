package dev.rouse.failure;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * A line as lower-case words, so that {@code RateLimitError}, {@code rate_limit_error} and "Rate limit error" read the
 * same. Addresses, file names and flags are left out: a {@code --timeout} says nothing of what went wrong.
 */
final class Words {

    private static final Pattern NAMES = Pattern.compile("""
            \\\\[nrt]
            | (?<![\\w./-]) (?: [a-z]++://[^\\s"'\\\\]*+ | --[a-z][\\w-]*+ | \\.{0,2}/[\\w./@-]++
                              | [\\w./-]++(?<=\\.(?:py|js|ts|go|rs|rb|md|sh|java)) )
            """, Pattern.COMMENTS);

    private final String line;
    private final List<Word> words = new ArrayList<>();

    Words(String line) {
        this.line = line;
        var names = NAMES.matcher(line);
        int from = 0;
        while (names.find()) {
            split(from, names.start());
            from = names.end();
        }
        split(from, line.length());
    }

    int size() {
        return words.size();
    }

    /** Empty beyond either end. */
    String get(int index) {
        return index < 0 || index >= words.size() ? "" : words.get(index).text();
    }

    int start(int index) {
        return words.get(index).start();
    }

    int end(int index) {
        return words.get(index).end();
    }

    /** The character at an offset in the line; a space beyond either end. */
    char charAt(int offset) {
        return offset < 0 || offset >= line.length() ? ' ' : line.charAt(offset);
    }

    private void split(int from, int to) {
        int i = from;
        while (i < to) {
            int start = i++;
            if (Character.isLetterOrDigit(line.charAt(start))) {
                while (i < to && continuesWord(i)) {
                    i++;
                }
                String text = line.substring(start, i).toLowerCase(Locale.ROOT);
                words.add(new Word(text.replace("'", "").replace("’", ""), start, i));
            }
        }
    }

    private boolean continuesWord(int offset) {
        char before = line.charAt(offset - 1);
        char here = line.charAt(offset);
        if (Character.isDigit(before) || Character.isDigit(here)) {
            return Character.isDigit(before) && Character.isDigit(here);
        }
        if (here == '\'' || here == '’') {
            return Character.isLowerCase(charAt(offset + 1));
        }
        if (Character.isUpperCase(here)) {
            boolean endsAcronym =
                    Character.isUpperCase(charAt(offset - 2)) && Character.isLowerCase(charAt(offset + 1));
            return Character.isUpperCase(before) && !endsAcronym;
        }
        return Character.isLetter(here);
    }

    private record Word(String text, int start, int end) {}
}
