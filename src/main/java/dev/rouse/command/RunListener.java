package dev.rouse.command;

import dev.rouse.codingcli.Usage;
import org.jspecify.annotations.Nullable;

/** Hears of one run. The calls never overlap, but may come on different threads. */
public interface RunListener {

    enum Stream {
        STDOUT,
        STDERR
    }

    /**
     * Output as it comes, not masked. From a plain command it is any piece of the text, cut between characters. From a
     * {@code cli} it is whole readable lines, each with its line break. The command waits meanwhile.
     */
    default void output(Stream stream, String text) {}

    /**
     * The last call, however the run ended. The outcome is known to others only after it, so it may block to store
     * something.
     *
     * @param usage this run's own share, or null if nothing was reported
     */
    default void ended(@Nullable Usage usage) {}
}
