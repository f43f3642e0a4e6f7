package dev.rouse.dashboard.page;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rouse.access.Secrets;
import dev.rouse.agent.Agents;
import dev.rouse.agent.hold.Hold;
import dev.rouse.database.DatabaseClock;
import dev.rouse.delivery.api.DeliverySearch;
import dev.rouse.delivery.api.DeliveryView;
import dev.rouse.json.Json;
import dev.rouse.problem.Problem;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import tools.jackson.core.JacksonException;

/**
 * Carries a banner from an action to the next page, on any node, in a cookie. A page that refreshes itself sends its own
 * banner in a header, and so never takes the one that is meant for another request.
 */
@Component
public class Banners {

    private static final String COOKIE = "rouse_banner";
    private static final String HEADER = "Rouse-Banner";

    /**
     * @param encoded what the page sends back when it refreshes
     * @param state that of its delivery or agent now
     */
    public record Shown(
            Banner banner,
            String encoded,
            @Nullable Enum<?> state,
            @Nullable String reason) {}

    private final DeliverySearch deliveries;
    private final Agents agents;
    private final DatabaseClock clock;

    Banners(DeliverySearch deliveries, Agents agents, DatabaseClock clock) {
        this.deliveries = deliveries;
        this.agents = agents;
        this.clock = clock;
    }

    static void leave(Banner banner, HttpServletRequest request, HttpServletResponse response) {
        Cookies.write(
                request, response, COOKIE, Secrets.urlSafe(Json.write(banner).getBytes(UTF_8)));
    }

    @Nullable
    Shown take(HttpServletRequest request, HttpServletResponse response) {
        String encoded = request.getHeader(HEADER);
        if (encoded == null) {
            encoded = Cookies.read(request, COOKIE).orElse("");
            if (!encoded.isEmpty()) {
                Cookies.write(request, response, COOKIE, null);
            }
        }
        Banner banner = decode(encoded);
        return banner == null ? null : withState(banner, encoded);
    }

    private Shown withState(Banner banner, String encoded) {
        UUID id = banner.deliveryId();
        DeliveryView delivery =
                id == null ? null : deliveries.byIds(List.of(id)).get(id);
        if (delivery != null) {
            return new Shown(banner, encoded, delivery.state(), Formats.obstacle(delivery));
        }
        Hold.State state = Optional.ofNullable(banner.agent())
                .flatMap(agents::find)
                .map(agent -> agent.hold().status(clock.instant()).state())
                .orElse(null);
        return new Shown(banner, encoded, state, null);
    }

    private static @Nullable Banner decode(String encoded) {
        try {
            return encoded.isEmpty()
                    ? null
                    : Json.MAPPER.readValue(Base64.getUrlDecoder().decode(encoded), Banner.class);
        } catch (IllegalArgumentException | JacksonException | Problem damaged) {
            return null;
        }
    }
}
