/** The processes under test, and the gauges on them. */
@NullMarked
package dev.rouse.bench.rig;

import org.jspecify.annotations.NullMarked;
