/** Manual agents, whose deliveries wait for a person to answer. */
@NullMarked
package dev.rouse.manual;

import org.jspecify.annotations.NullMarked;
