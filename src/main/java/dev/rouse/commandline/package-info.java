/** The subcommands of {@code rouse}. */
@NullMarked
package dev.rouse.commandline;

import org.jspecify.annotations.NullMarked;
