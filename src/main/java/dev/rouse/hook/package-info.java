/** Turns other services' signed webhooks into triggers and workflows. */
@NullMarked
package dev.rouse.hook;

import org.jspecify.annotations.NullMarked;
