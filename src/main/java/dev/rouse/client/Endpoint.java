package dev.rouse.client;

import dev.rouse.settings.LocalAddresses;
import dev.rouse.settings.Locations;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The Rouse to call, and the key to call it with. */
public record Endpoint(String url, String key) {

    /** ROUSE_URL and ROUSE_KEY, or else the Rouse that runs from the data folder and its admin key. */
    static Endpoint find(Map<String, String> environment) {
        String url = stated(environment, "ROUSE_URL");
        String key = stated(environment, "ROUSE_KEY");
        if (url != null && key != null) {
            return new Endpoint(checked(url), key);
        }
        Locations locations = Locations.of(environment);
        try {
            List<String> local = new LocalAddresses(locations.addresses()).live();
            if (url != null && !isAmong(url, local)) {
                throw new ClientFailure(
                        "ROUSE_URL is set, so set ROUSE_KEY too. The admin key in %s goes only to a Rouse that runs from that folder"
                                .formatted(locations.dataDir()));
            }
            if (local.isEmpty()) {
                throw new ClientFailure.Unavailable(
                        "No Rouse runs from %s. Start one with `rouse`, or set ROUSE_DATA_DIR, or ROUSE_URL and ROUSE_KEY"
                                .formatted(locations.dataDir()),
                        false);
            }
            return new Endpoint(local.get(0), key != null ? key : adminKey(environment, locations));
        } catch (IOException e) {
            throw new ClientFailure("%s cannot be read (%s). Run this as Rouse's user, or set ROUSE_URL and ROUSE_KEY"
                    .formatted(e.getMessage(), e.getClass().getSimpleName()));
        }
    }

    /** Whether it is the Rouse of the data folder that is meant. */
    public static boolean isLocal(Map<String, String> environment) throws IOException {
        String url = stated(environment, "ROUSE_URL");
        return url == null
                || isAmong(url, new LocalAddresses(Locations.of(environment).addresses()).live());
    }

    private static boolean isAmong(String url, List<String> local) {
        return local.contains(checked(url))
                || local.contains(checked(url).replaceFirst("://localhost(?=[:/]|$)", "://127.0.0.1"));
    }

    public Endpoint {
        // Its own message for a header that cannot be sent would quote the key.
        if (!key.chars().allMatch(character -> character >= ' ' && character != 0x7F)) {
            throw new ClientFailure("The key has a line break or another control character in it");
        }
    }

    @Override
    public String toString() {
        return url;
    }

    private static String adminKey(Map<String, String> environment, Locations locations) throws IOException {
        String stated = stated(environment, "ROUSE_ADMIN_KEY");
        try {
            return stated != null
                    ? stated
                    : Files.readString(locations.adminKey()).strip();
        } catch (NoSuchFileException e) {
            throw new ClientFailure(
                    "There is no %s, so Rouse was started with ROUSE_ADMIN_KEY. Set ROUSE_KEY to that key"
                            .formatted(locations.adminKey()));
        }
    }

    private static String checked(String url) {
        if (!url.matches("https?://(\\[[0-9a-fA-F:.]+]|[\\w.-]+)(:\\d{1,5})?(/[\\w.~%/-]*)?")) {
            throw new ClientFailure("ROUSE_URL must have the form http://127.0.0.1:8080 or https://rouse.example.com");
        }
        return url.replaceFirst("(/api/v1)?/*$", "");
    }

    private static @Nullable String stated(Map<String, String> environment, String name) {
        String value = environment.getOrDefault(name, "").strip();
        return value.isEmpty() ? null : value;
    }
}
