package dev.rouse.command;

import java.util.List;

/**
 * The messages of a thread that a session has missed, oldest first.
 *
 * @param partial whether still older ones are left out
 */
public record History(List<Entry> entries, boolean partial) {

    public static final History NONE = new History(List.of(), false);

    /** A part that the message lacks is empty. */
    public record Entry(String from, String subject, String content, String payload, List<Handling> handlings) {}

    /** @param outcome the result, or why it failed; empty if there is neither */
    public record Handling(String to, String state, String outcome) {}
}
