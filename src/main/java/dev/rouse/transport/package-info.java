/** Carries one attempt to its recipient, over HTTP or as a command, and says how it went. */
@NullMarked
package dev.rouse.transport;

import org.jspecify.annotations.NullMarked;
