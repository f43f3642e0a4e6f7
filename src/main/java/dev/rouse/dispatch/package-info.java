/** Decides what starts when and where. One node owns an agent, and one thread on that node keeps its limits. */
@NullMarked
package dev.rouse.dispatch;

import org.jspecify.annotations.NullMarked;
