package dev.rouse.failure;

/**
 * A category and the grounds for it.
 *
 * @param line the recipient's own words; empty where it printed nothing
 */
record Decision(Category category, String rule, String line) {}
