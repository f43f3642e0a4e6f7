package dev.rouse.hook;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rouse.access.Secrets;
import dev.rouse.json.RawJson;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.http.ResponseEntity;

/** Slack's events, slash commands and interactions. */
final class Slack implements Provider {

    private static final String SIGNATURE = "X-Slack-Signature";
    private static final String TIME = "X-Slack-Request-Timestamp";
    private static final int LARGEST_PROBE = 256;

    private final String secret;

    Slack(String secret) {
        this.secret = secret;
    }

    @Override
    public void verify(HookRequest request, Instant now) {
        String signature = request.requireHeader(SIGNATURE);
        String time = request.requireHeader(TIME);
        HookRequest.requireRecent(TIME, time, now);
        HookRequest.requireAmong(SIGNATURE, "v0=" + request.hmac(secret, "v0:" + time + ":"), Stream.of(signature));
    }

    /** Commands and interactions have no event id. What has neither id is known by its signature. */
    @Override
    public String eventId(HookRequest request, RawJson body) {
        Map<String, String> ids = HookBodies.texts(body, "event_id", "trigger_id");
        return Optional.ofNullable(ids.get("event_id"))
                .or(() -> Optional.ofNullable(ids.get("trigger_id")))
                .orElseGet(() -> Secrets.hash(request.requireHeader(SIGNATURE)));
    }

    @Override
    public Optional<ResponseEntity<?>> handshake(HookRequest request, RawJson body) {
        Map<String, String> fields = HookBodies.texts(body, "type", "challenge");
        return "url_verification".equals(fields.get("type"))
                ? Optional.of(ResponseEntity.ok(Map.of("challenge", fields.getOrDefault("challenge", ""))))
                : Optional.empty();
    }

    /** Slack checks the certificate of a command's URL with this form. */
    @Override
    public boolean isUnsignedProbe(HookRequest request) {
        return request.body().length <= LARGEST_PROBE
                && !HookBodies.looksLikeJson(request.body())
                && ("&" + new String(request.body(), UTF_8) + "&").contains("&ssl_check=1&");
    }

    /** Slack takes any other status for a failed command, and would show a body to whoever typed it. */
    @Override
    public ResponseEntity<?> reply(HookOutcome outcome) {
        return ResponseEntity.ok().build();
    }
}
