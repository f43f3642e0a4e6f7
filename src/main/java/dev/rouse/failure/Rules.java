package dev.rouse.failure;

import java.util.List;

/** An agent's rules, checked and compiled. */
public final class Rules {

    public static final Rules NONE = new Rules(List.of());

    final List<Rule> rules;

    private Rules(List<Rule> rules) {
        this.rules = rules;
    }

    public static Rules compile(List<Rule> rules) {
        return new Rules(List.copyOf(rules));
    }
}
