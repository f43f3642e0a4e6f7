/** Live output: what commands print, masked and stored while they run, for any node to show. */
@NullMarked
package dev.rouse.output;

import org.jspecify.annotations.NullMarked;
