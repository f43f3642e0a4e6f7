/** The runner: serves a pull agent by running a command on this machine. It starts no Spring. */
@NullMarked
package dev.rouse.runner;

import org.jspecify.annotations.NullMarked;
