/** The rouse_* metrics. No label names an agent or a thread, so the number of series is fixed. */
@NullMarked
package dev.rouse.metrics;

import org.jspecify.annotations.NullMarked;
