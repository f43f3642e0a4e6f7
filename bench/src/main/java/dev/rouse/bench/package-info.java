/** The benchmark's command line and its suites. */
@NullMarked
package dev.rouse.bench;

import org.jspecify.annotations.NullMarked;
