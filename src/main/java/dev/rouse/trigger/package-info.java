/** Intake: checks a sender's triggers, recognizes repeats, and answers once they are committed. */
@NullMarked
package dev.rouse.trigger;

import org.jspecify.annotations.NullMarked;
