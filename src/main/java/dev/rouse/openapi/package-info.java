/** The OpenAPI description: shapes read from the controllers and records, words and examples from YAML beside them. */
@NullMarked
package dev.rouse.openapi;

import org.jspecify.annotations.NullMarked;
