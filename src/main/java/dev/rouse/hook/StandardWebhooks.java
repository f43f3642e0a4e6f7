package dev.rouse.hook;

import dev.rouse.agent.SigningSecrets;
import dev.rouse.json.RawJson;
import dev.rouse.problem.Problem;
import java.time.Instant;
import java.util.Base64;
import java.util.stream.Stream;

/** The Standard Webhooks specification, which Rouse's own calls follow too. */
final class StandardWebhooks implements Provider {

    private static final String PREFIX = "whsec_";

    private final SigningSecrets secrets;

    StandardWebhooks(String secret) {
        String key = secret.startsWith(PREFIX) ? secret.substring(PREFIX.length()) : secret;
        if (!isBase64(key)) {
            throw Problem.invalid("secret", "must be whsec_ and a key in base64, as the sender shows it");
        }
        secrets = new SigningSecrets(PREFIX + key, null, null);
    }

    @Override
    public void verify(HookRequest request, Instant now) {
        String prefix = headerPrefix(request);
        String signatures = request.requireHeader(prefix + "signature");
        String id = request.requireHeader(prefix + "id");
        Instant signedAt =
                HookRequest.requireRecent(prefix + "timestamp", request.requireHeader(prefix + "timestamp"), now);
        HookRequest.requireAmong(
                prefix + "signature", secrets.sign(id, signedAt, request.body()), Stream.of(signatures.split(" ", -1)));
    }

    @Override
    public String eventId(HookRequest request, RawJson body) {
        return request.requireHeader(headerPrefix(request) + "id");
    }

    /** Svix, which sends for many services, gives the same headers its own name. */
    private static String headerPrefix(HookRequest request) {
        return request.header("webhook-signature") == null && request.header("svix-signature") != null
                ? "svix-"
                : "webhook-";
    }

    private static boolean isBase64(String key) {
        try {
            return Base64.getDecoder().decode(key).length > 0;
        } catch (IllegalArgumentException e) {
            return false;
        }
    }
}
