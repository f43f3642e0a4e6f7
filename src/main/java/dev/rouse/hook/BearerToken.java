package dev.rouse.hook;

import dev.rouse.access.Credentials;
import dev.rouse.json.RawJson;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;

/** For senders that cannot sign: the secret itself, as a bearer token. */
final class BearerToken implements Provider {

    private final String secret;

    BearerToken(String secret) {
        this.secret = secret;
    }

    @Override
    public void verify(HookRequest request, Instant now) {
        String authorization = request.requireHeader(HttpHeaders.AUTHORIZATION);
        HookRequest.requireAmong(HttpHeaders.AUTHORIZATION, secret, Credentials.keyIn(authorization).stream());
    }

    @Override
    public @Nullable String eventId(HookRequest request, RawJson body) {
        return request.header("Idempotency-Key");
    }
}
