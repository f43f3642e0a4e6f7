/** What every page of the dashboard shares: the login, banners, errors, links and formats. */
@NullMarked
package dev.rouse.dashboard.page;

import org.jspecify.annotations.NullMarked;
