/** What Rouse is compared with: db-scheduler behind a Spring MVC controller. */
@NullMarked
package dev.rouse.bench.peer;

import org.jspecify.annotations.NullMarked;
