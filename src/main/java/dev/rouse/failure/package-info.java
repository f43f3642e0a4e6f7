/** Reads what a failed attempt left behind and says what kind of failure it was. Pure: no I/O and no clock. */
@NullMarked
package dev.rouse.failure;

import org.jspecify.annotations.NullMarked;
