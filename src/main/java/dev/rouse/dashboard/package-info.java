/** The operator's pages, behind a login with the admin key. */
@NullMarked
package dev.rouse.dashboard;

import org.jspecify.annotations.NullMarked;
