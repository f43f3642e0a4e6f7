/** What schedules and hooks share: a trigger or workflow as a template, and how they are saved and declared. */
@NullMarked
package dev.rouse.source;

import org.jspecify.annotations.NullMarked;
