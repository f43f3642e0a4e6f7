/** The conventions that every endpoint shares: JSON, durations, problems, limits, paging and waits. */
@NullMarked
package dev.rouse.api;

import org.jspecify.annotations.NullMarked;
