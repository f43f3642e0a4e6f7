/** Sends a trigger or starts a workflow at the times of a crontab line or an interval. */
@NullMarked
package dev.rouse.schedule;

import org.jspecify.annotations.NullMarked;
