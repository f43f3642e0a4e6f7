/** Task graphs, whose agent tasks are ordinary deliveries. */
@NullMarked
package dev.rouse.workflow;

import org.jspecify.annotations.NullMarked;
