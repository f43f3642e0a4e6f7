/** Child processes that can be stopped as a whole tree and do not outlive the JVM. */
@NullMarked
package dev.rouse.process;

import org.jspecify.annotations.NullMarked;
