/** Stored triggers, the retry table, and the one operation that ends a delivery and tells its sender. */
@NullMarked
package dev.rouse.delivery;

import org.jspecify.annotations.NullMarked;
