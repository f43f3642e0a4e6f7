/** Standard input and output, with tables, and text that cannot send terminal codes. */
@NullMarked
package dev.rouse.commandline.terminal;

import org.jspecify.annotations.NullMarked;
