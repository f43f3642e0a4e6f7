/** What coding CLIs report of their tokens and cost, and the budgets that this is held to. */
@NullMarked
package dev.rouse.usage;

import org.jspecify.annotations.NullMarked;
