/** What a runner and Rouse tell each other, and Rouse's side of that. */
@NullMarked
package dev.rouse.runner.api;

import org.jspecify.annotations.NullMarked;
