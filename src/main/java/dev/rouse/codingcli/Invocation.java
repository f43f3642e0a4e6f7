package dev.rouse.codingcli;

import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * How a CLI is started for one turn.
 *
 * @param environment the variables to add
 * @param input its standard input
 */
public record Invocation(
        List<String> arguments,
        Map<String, String> environment,
        String input,
        @Nullable Home home) {

    /**
     * A stand-in for the user's home folder, for a CLI that takes a setting from nowhere else. Paths are relative to it.
     *
     * @param variable tells the CLI where its home is
     * @param files the files that differ, each made from the user's own text or from an empty one
     * @param folders where the CLI keeps what must last, even if Rouse is killed
     */
    public record Home(String variable, Map<String, UnaryOperator<String>> files, List<String> folders) {}
}
