/** The sessions of coding CLIs: which one a thread continues, and what it has missed. */
@NullMarked
package dev.rouse.session;

import org.jspecify.annotations.NullMarked;
