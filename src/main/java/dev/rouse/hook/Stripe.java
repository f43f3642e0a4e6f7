package dev.rouse.hook;

import dev.rouse.json.RawJson;
import java.time.Instant;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Stripe's webhooks. The key is the whole secret as text, its "whsec_" included. */
final class Stripe implements Provider {

    private static final String SIGNATURE = "Stripe-Signature";

    private final String secret;

    Stripe(String secret) {
        this.secret = secret;
    }

    /** Schemes other than v1 are ignored, as Stripe asks. */
    @Override
    public void verify(HookRequest request, Instant now) {
        String header = request.requireHeader(SIGNATURE);
        String time = valuesOf("t=", header).findFirst().orElse("");
        HookRequest.requireRecent(SIGNATURE, time, now);
        HookRequest.requireAmong(SIGNATURE, request.hmac(secret, time + "."), valuesOf("v1=", header));
    }

    @Override
    public @Nullable String eventId(HookRequest request, RawJson body) {
        return HookBodies.texts(body, "id").get("id");
    }

    private static Stream<String> valuesOf(String prefix, String header) {
        return Stream.of(header.split(",", -1))
                .map(String::strip)
                .filter(element -> element.startsWith(prefix))
                .map(element -> element.substring(prefix.length()));
    }
}
