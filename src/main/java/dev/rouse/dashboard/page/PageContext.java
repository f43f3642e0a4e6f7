package dev.rouse.dashboard.page;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.web.util.UriComponentsBuilder;

/**
 * The request data that every template gets.
 *
 * @param url the page's own path and query
 * @param banner the outcome of the last action
 * @param keyFile where the admin key is kept, unless the environment gave it
 */
public record PageContext(
        String url,
        Instant now,
        String csrf,
        Banners.@Nullable Shown banner,
        @Nullable String keyFile) {

    public String path() {
        return url.split("\\?", 2)[0];
    }

    public boolean isFirstPage() {
        return url.equals(pageAt(null));
    }

    /** The same list from a cursor on, or from its start. */
    public String pageAt(@Nullable String cursor) {
        return UriComponentsBuilder.fromUriString(url)
                .replaceQueryParam("cursor", cursor == null ? List.of() : List.of(cursor))
                .build()
                .toUriString();
    }
}
