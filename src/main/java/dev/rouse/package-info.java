/** Rouse stores triggers, delivers them to agents, retries what failed in passing and reports what it gave up. */
@NullMarked
package dev.rouse;

import org.jspecify.annotations.NullMarked;
