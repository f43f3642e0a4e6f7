/** Reads rouse.yaml and the rouse.* settings as strictly as the API reads a request. */
@NullMarked
package dev.rouse.settings;

import org.jspecify.annotations.NullMarked;
