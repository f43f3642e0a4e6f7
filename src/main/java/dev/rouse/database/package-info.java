/** The connection to PostgreSQL, and what all features need of it: its clock, signals, retries and background chores. */
@NullMarked
package dev.rouse.database;

import org.jspecify.annotations.NullMarked;
