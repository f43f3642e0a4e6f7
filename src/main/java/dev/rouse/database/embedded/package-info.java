/** The PostgreSQL that Rouse runs for itself, in the data folder, when no other database is configured. */
@NullMarked
package dev.rouse.database.embedded;

import org.jspecify.annotations.NullMarked;
