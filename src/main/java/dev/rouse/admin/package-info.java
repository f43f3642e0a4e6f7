/** What the operator does: manage agents, watch and mend pending retries, and try the classifier. */
@NullMarked
package dev.rouse.admin;

import org.jspecify.annotations.NullMarked;
