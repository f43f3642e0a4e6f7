/** What agents read: their inbox, their threads and the activity feed. */
@NullMarked
package dev.rouse.inbox;

import org.jspecify.annotations.NullMarked;
