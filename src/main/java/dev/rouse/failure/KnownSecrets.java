package dev.rouse.failure;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.benmanes.caffeine.cache.Caffeine;
import java.net.URLEncoder;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import tools.jackson.core.io.JsonStringEncoder;

/**
 * The secrets that this process knows, masked by value wherever a recipient's text is kept. They are static, so that no
 * path to a result, an error or the log can lack them. One pass over a text finds any number of them.
 */
public final class KnownSecrets {

    /** A secret is looked up by this many of its last characters, so a shorter one is not masked. */
    private static final int ENDING_CHARS = 6;

    /** The start of a secret is recognized from this many characters on. */
    public static final int BEGINNING_CHARS = 4;

    private static final int FILTER_BITS = 18;
    private static final int MAX_RECENT = 100_000;

    /** Masking a default password such as "postgres" or "123456" would garble ordinary text, and hide nothing. */
    private static final Pattern COMMON_TEXT = Pattern.compile("[A-Za-z][a-z]{0,7}|\\d{1,7}");

    /** Rouse makes these without end, and knows them by their form. */
    private static final Pattern ISSUED =
            Pattern.compile("(?<=rouse_attempt_)[0-9a-f-]{36}_[\\w-]++|(?<=whsec_)[A-Za-z0-9+/]{43}=");

    private static final String ATTEMPT_KEY = "rouse_attempt_";
    private static final String SIGNING_SECRET = "whsec_";
    private static final List<String> ISSUED_PREFIXES = List.of(ATTEMPT_KEY, SIGNING_SECRET);
    private static final Pattern ISSUED_CHARS = Pattern.compile("[\\w+/=-]*+");
    private static final int LONGEST_ISSUED = 120;

    private static final AtomicInteger LONGEST = new AtomicInteger(LONGEST_ISSUED);

    // Each spelling is in these twice: under its ending, and under the complement of its beginning.

    private static final Map<Long, Set<String>> PERMANENT = new ConcurrentHashMap<>();
    private static final Map<Long, Set<String>> RECENT = Caffeine.newBuilder()
            .maximumSize(MAX_RECENT)
            .<Long, Set<String>>build()
            .asMap();

    private static final Set<String> OWN = ConcurrentHashMap.newKeySet();

    /** Spares nearly every position in a text the look-up in the maps. */
    private static final boolean[] MAY_END_SECRET = new boolean[1 << FILTER_BITS];

    private static final boolean[] MAY_BEGIN_SECRET = new boolean[1 << FILTER_BITS];

    private KnownSecrets() {}

    /** For the secrets of the configuration. */
    public static void keep(String secret) {
        index(secret, PERMANENT);
    }

    /** For the admin key and the database's password, which no command may inherit under any name. */
    public static void keepOwn(String secret) {
        keep(secret);
        if (isDistinctive(secret)) {
            OWN.addAll(spellings(secret));
        }
    }

    public static boolean holdsOwn(String text) {
        return OWN.stream().anyMatch(text::contains);
    }

    /** For secrets that come and go, and are added again whenever they are loaded. */
    public static void add(String secret) {
        index(secret, RECENT);
    }

    /** Replaces each secret with {@code ***}. */
    public static String mask(String text) {
        return mask(text, 0);
    }

    /** The text from an index on, masked. What comes before only shows whether that index lies within a secret. */
    public static String mask(String text, int from) {
        var secret = new BitSet(0);
        markValues(text, secret);
        if (text.contains(ATTEMPT_KEY) || text.contains(SIGNING_SECRET)) {
            ISSUED.matcher(text).results().forEach(found -> secret.set(found.start(), found.end()));
        }
        if (secret.isEmpty()) {
            return text.substring(from);
        }
        var masked = new StringBuilder();
        int copied = from;
        for (int start = secret.nextSetBit(from); start >= 0; start = secret.nextSetBit(copied)) {
            masked.append(text, copied, start).append("***");
            copied = secret.nextClearBit(start);
        }
        return masked.append(text, copied, text.length()).toString();
    }

    /**
     * Where to cut a text that may go on, so that the parts can be masked one by one: at {@code wanted}, or else at the
     * start of a secret that does or may reach past it.
     */
    public static int safeCut(String text, int wanted) {
        int cut = wanted;
        int nearby = Math.max(0, wanted - LONGEST_ISSUED);
        for (String prefix : ISSUED_PREFIXES) {
            for (int start = text.indexOf(prefix, nearby);
                    start >= 0 && start < cut;
                    start = text.indexOf(prefix, start + 1)) {
                cut = ISSUED_CHARS.matcher(text).region(start, wanted).matches() ? start : cut;
            }
        }
        for (int start = Math.max(0, wanted - LONGEST.get());
                start < cut && start + BEGINNING_CHARS <= text.length();
                start++) {
            long beginning = beginning(text, start);
            if (MAY_BEGIN_SECRET[slot(beginning)]
                    && (reachesPast(PERMANENT.getOrDefault(beginning, Set.of()), text, start, wanted)
                            || reachesPast(RECENT.getOrDefault(beginning, Set.of()), text, start, wanted))) {
                return start;
            }
        }
        return cut;
    }

    private static boolean isDistinctive(String secret) {
        return secret.length() >= ENDING_CHARS && !COMMON_TEXT.matcher(secret).matches();
    }

    private static Set<String> spellings(String secret) {
        String slashesEscaped = inJson(secret).replace("/", "\\/");
        // A result that is text may quote JSON, and is itself kept as JSON. Gson escapes "=", and .NET "+".
        return Set.copyOf(List.of(
                secret,
                inJson(secret),
                inJson(inJson(secret)),
                slashesEscaped,
                inJson(slashesEscaped),
                inJson(secret).replace("=", "\\u003d"),
                inJson(secret).replace("+", "\\u002B"),
                URLEncoder.encode(secret, UTF_8)));
    }

    private static void index(String secret, Map<Long, Set<String>> index) {
        if (!isDistinctive(secret)) {
            return;
        }
        for (String spelling : spellings(secret)) {
            long ending = 0;
            for (int i = spelling.length() - ENDING_CHARS; i < spelling.length(); i++) {
                ending = shiftIn(ending, spelling.charAt(i));
            }
            long beginning = beginning(spelling, 0);
            for (long key : List.of(ending, beginning)) {
                index.computeIfAbsent(key, absent -> ConcurrentHashMap.newKeySet(1))
                        .add(spelling);
            }
            MAY_END_SECRET[slot(ending)] = true;
            MAY_BEGIN_SECRET[slot(beginning)] = true;
            LONGEST.accumulateAndGet(spelling.length(), Math::max);
        }
    }

    private static String inJson(String text) {
        var escaped = new StringBuilder();
        JsonStringEncoder.getInstance().quoteAsString(text, escaped);
        return escaped.toString();
    }

    private static void markValues(String text, BitSet secret) {
        long ending = 0;
        for (int end = 1; end <= text.length(); end++) {
            ending = shiftIn(ending, text.charAt(end - 1));
            if (MAY_END_SECRET[slot(ending)]) {
                mark(PERMANENT.getOrDefault(ending, Set.of()), text, end, secret);
                mark(RECENT.getOrDefault(ending, Set.of()), text, end, secret);
            }
        }
    }

    private static boolean reachesPast(Set<String> candidates, String text, int start, int index) {
        return candidates.stream()
                .anyMatch(candidate -> start + candidate.length() > index
                        && text.regionMatches(
                                start, candidate, 0, Math.min(candidate.length(), text.length() - start)));
    }

    private static long beginning(String text, int start) {
        long chars = 0;
        for (int i = start; i < start + BEGINNING_CHARS; i++) {
            chars = shiftIn(chars, text.charAt(i));
        }
        return ~chars;
    }

    private static void mark(Set<String> candidates, String text, int end, BitSet secret) {
        for (String candidate : candidates) {
            if (text.startsWith(candidate, end - candidate.length())) {
                secret.set(end - candidate.length(), end);
            }
        }
    }

    private static long shiftIn(long ending, char next) {
        return ((ending << 8) | (next & 0xFF)) & ((1L << (8 * ENDING_CHARS)) - 1);
    }

    private static int slot(long ending) {
        return (int) ((ending * 0x9E3779B97F4A7C15L) >>> (Long.SIZE - FILTER_BITS));
    }
}
