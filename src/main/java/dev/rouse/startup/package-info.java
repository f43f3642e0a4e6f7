/** What makes the server's process quick to start, and small while it is idle. */
@NullMarked
package dev.rouse.startup;

import org.jspecify.annotations.NullMarked;
