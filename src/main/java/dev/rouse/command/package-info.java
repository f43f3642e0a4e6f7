/** Runs a command or a coding CLI for one call, and reads its output. It needs no Spring and no database. */
@NullMarked
package dev.rouse.command;

import org.jspecify.annotations.NullMarked;
