/** Finds a Rouse and calls its REST API. It starts no Spring, since a subcommand must answer at once. */
@NullMarked
package dev.rouse.client;

import org.jspecify.annotations.NullMarked;
