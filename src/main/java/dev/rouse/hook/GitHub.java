package dev.rouse.hook;

import dev.rouse.json.RawJson;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ResponseEntity;

/** GitHub's webhooks. They have no time, so only the delivery's id tells a request that is sent again. */
final class GitHub implements Provider {

    static final String EVENT = "X-GitHub-Event";

    private static final String SIGNATURE = "X-Hub-Signature-256";

    private final String secret;

    GitHub(String secret) {
        this.secret = secret;
    }

    @Override
    public void verify(HookRequest request, Instant now) {
        String signature = request.requireHeader(SIGNATURE);
        HookRequest.requireAmong(SIGNATURE, "sha256=" + request.hmac(secret, ""), Stream.of(signature));
    }

    @Override
    public @Nullable String eventId(HookRequest request, RawJson body) {
        return request.header("X-GitHub-Delivery");
    }

    @Override
    public Optional<ResponseEntity<?>> handshake(HookRequest request, RawJson body) {
        return "ping".equals(request.header(EVENT))
                ? Optional.of(reply(HookOutcome.of(HookOutcome.Kind.HANDSHAKE)))
                : Optional.empty();
    }
}
