package dev.rouse.codingcli;

import org.jspecify.annotations.Nullable;

/**
 * A conversation that a CLI can resume.
 *
 * @param totals how much of the CLI's running count for the session has been put down to an attempt
 * @param behind whether a turn was cut off before it reported, so that the count may hold more
 */
public record Session(String id, @Nullable Usage totals, boolean behind) {}
