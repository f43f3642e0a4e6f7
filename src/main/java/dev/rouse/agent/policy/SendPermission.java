package dev.rouse.agent.policy;

import dev.rouse.json.Checks;
import dev.rouse.problem.Problem;
import dev.rouse.problem.Texts;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.util.PatternMatchUtils;

/** Whom a key may send to: names, in which {@code *} stands for any characters. */
public record SendPermission(List<String> patterns) {

    public static final SendPermission EVERYONE = new SendPermission(List.of("*"));

    private static final String FIELD = "may_send_to";
    private static final int MAX_PATTERNS = 1_000;
    private static final Pattern FORM = Pattern.compile("[a-z0-9._*-]{1,64}");

    /** Checks what a user has stated, and returns it as it is stored. */
    public static @Nullable List<String> normalize(@Nullable List<String> typed) {
        if (typed == null) {
            return null;
        }
        Checks.noNulls(FIELD, typed);
        Checks.count(FIELD, typed.size(), MAX_PATTERNS, "entries");
        List<String> patterns = typed.stream()
                .map(pattern -> pattern.strip().toLowerCase(Locale.ROOT))
                .toList();
        for (String pattern : patterns) {
            if (!FORM.matcher(pattern).matches()) {
                throw Problem.invalid(
                        FIELD, Texts.quote(pattern) + " must be a name, or a pattern with * such as \"team-*\"");
            }
        }
        return patterns;
    }

    public boolean coversEveryone() {
        return patterns.contains("*");
    }

    /** The refusal does not say whether the agent exists. */
    public void require(String name) {
        if (!coversEveryone() && patterns.stream().noneMatch(pattern -> PatternMatchUtils.simpleMatch(pattern, name))) {
            throw Problem.forbidden("may_send_to does not let this key send to " + Texts.quote(name));
        }
    }

    public void requireAnyone() {
        if (patterns.isEmpty()) {
            throw Problem.forbidden("may_send_to is empty, so this key may only receive");
        }
    }

    /** The patterns as SQL's LIKE reads them. */
    public String[] asLikePatterns() {
        return patterns.stream().map(SendPermission::asLikePattern).toArray(String[]::new);
    }

    public static String asLikePattern(String pattern) {
        return pattern.replace("_", "\\_").replace('*', '%');
    }
}
