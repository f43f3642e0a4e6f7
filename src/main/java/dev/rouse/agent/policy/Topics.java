package dev.rouse.agent.policy;

import dev.rouse.json.Checks;
import dev.rouse.problem.Problem;
import dev.rouse.problem.Texts;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a topic and a pattern of topics must be. They match in any letter case, and {@code *} stands for any characters. */
public final class Topics {

    private static final int MAX_PATTERNS = 1_000;
    public static final Pattern TOPIC = Pattern.compile("[A-Za-z0-9._:/-]{1,200}");
    public static final String CHARACTERS = "1 to 200 of A-Z a-z 0-9 . _ - : /";
    private static final Pattern PATTERN = Pattern.compile("[A-Za-z0-9._:/*-]{1,200}");

    private Topics() {}

    public static void check(@Nullable String topic) {
        if (topic != null && !TOPIC.matcher(topic).matches()) {
            throw Problem.invalid("topic", Texts.quote(topic) + " must be " + CHARACTERS);
        }
    }

    public static void checkPatterns(@Nullable List<String> patterns) {
        if (patterns == null) {
            return;
        }
        Checks.noNulls("subscribes", patterns);
        Checks.count("subscribes", patterns.size(), MAX_PATTERNS, "entries");
        for (String pattern : patterns) {
            if (!PATTERN.matcher(pattern).matches()) {
                throw Problem.invalid(
                        "subscribes",
                        "%s must be %s, with * for any characters as in \"invoice.*\""
                                .formatted(Texts.quote(pattern), CHARACTERS));
            }
        }
    }
}
