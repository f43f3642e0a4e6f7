/** Who is calling: bearer keys become a {@code Caller}, which every service takes and checks. */
@NullMarked
package dev.rouse.access;

import org.jspecify.annotations.NullMarked;
