package dev.rouse.failure.classifier;

import dev.rouse.failure.Category;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An agent's rules, checked and compiled. The first that holds decides. */
public final class Rules {

    public static final Rules NONE = new Rules(List.of());

    private static final int MAX_RULES = 50;

    /** RE2 may take a step for each instruction at each character. The patterns that may match share this many. */
    private static final int STEPS = 500_000;

    private final List<Compiled> rules;

    private Rules(List<Compiled> rules) {
        this.rules = rules;
    }

    private static int sizeOf(List<Compiled> rules) {
        return rules.stream()
                .map(Compiled::pattern)
                .filter(Objects::nonNull)
                .mapToInt(RulePattern::size)
                .sum();
    }

    /** Refuses a bad rule with an {@link IllegalArgumentException} that names it, its field and the cause. */
    public static Rules compile(List<Rule> rules) {
        if (rules.size() > MAX_RULES) {
            throw new IllegalArgumentException(
                    "rules: at most " + MAX_RULES + " are allowed, but there are " + rules.size());
        }
        var compiled = new ArrayList<Compiled>();
        for (Rule rule : rules) {
            compiled.add(compile(rule, "rules[" + compiled.size() + "]"));
        }
        int size = sizeOf(compiled);
        if (size > PatternLimits.MAX_SIZE) {
            throw new IllegalArgumentException(
                    "rules: the patterns together are too large (" + size + " instructions, at most "
                            + PatternLimits.MAX_SIZE + "); shorten them or lower their repeat counts");
        }
        return new Rules(List.copyOf(compiled));
    }

    private static Compiled compile(@Nullable Rule rule, String name) {
        if (rule == null || (rule.match() == null && rule.errorType() == null)) {
            throw new IllegalArgumentException(name + ": needs match or error_type");
        }
        Category category = rule.category();
        if (category == null) {
            throw new IllegalArgumentException(name + ".category: is required");
        }
        if (category == Category.INTERRUPTED || category == Category.EXPIRED || category == Category.REFUSED) {
            throw new IllegalArgumentException(name + ".category: only Rouse itself can find a delivery " + category);
        }
        if (rule.errorType() != null && rule.errorType().isBlank()) {
            throw new IllegalArgumentException(name + ".error_type: must not be blank");
        }
        RulePattern pattern = rule.match() == null ? null : RulePattern.compile(rule.match(), name + ".match");
        return new Compiled(name, pattern, rule.errorType(), category);
    }

    /** @param texts the lines of each text, in the order in which they count */
    @Nullable
    Decision decide(List<List<String>> texts, List<String> errorTypes, Finding finding, EchoFilter echoes) {
        if (rules.isEmpty()) {
            return null;
        }
        List<RulePattern.Lines> searched = texts.stream()
                .filter(lines -> !lines.isEmpty())
                .map(RulePattern.Lines::of)
                .toList();
        List<Compiled> candidates = rules.stream()
                .filter(rule -> rule.pattern() == null || rule.pattern().mayBeIn(searched))
                .toList();
        int chars = STEPS / Math.max(1, sizeOf(candidates) * searched.size());
        for (Compiled rule : candidates) {
            String errorType = rule.errorType();
            if (errorType != null && errorTypes.stream().noneMatch(errorType.strip()::equalsIgnoreCase)) {
                continue;
            }
            String line =
                    rule.pattern() == null ? finding.line() : rule.pattern().lastLineIn(searched, chars, echoes);
            if (line != null) {
                return new Decision(rule.category(), "agent:" + rule.name(), line);
            }
        }
        return null;
    }

    private record Compiled(
            String name,
            @Nullable RulePattern pattern,
            @Nullable String errorType,
            Category category) {}
}
