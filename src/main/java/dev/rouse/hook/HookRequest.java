package dev.rouse.hook;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rouse.access.Secrets;
import dev.rouse.problem.Problem;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.stream.Stream;
import org.eclipse.jetty.http.HttpFields;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;

/**
 * A request to a hook, as it arrived. Nothing in it is parsed before its signature has been checked.
 *
 * @param headers looked up in any letter case
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared, and a copy of 8 MiB would be a waste.
record HookRequest(HttpFields headers, byte[] body) {

    private static final Duration TOLERANCE = Duration.ofMinutes(5);

    @Nullable
    String header(String name) {
        return headers.get(name);
    }

    String requireHeader(String name) {
        String value = header(name);
        if (value == null) {
            throw unauthorized(name, "is missing");
        }
        return value;
    }

    /** Refuses a request that was signed too long ago, or ahead, so that a copy of it is soon useless. */
    static Instant requireRecent(String header, String seconds, Instant now) {
        try {
            Instant signedAt = Instant.ofEpochSecond(Long.parseLong(seconds));
            if (Duration.between(signedAt, now).abs().compareTo(TOLERANCE) <= 0) {
                return signedAt;
            }
        } catch (NumberFormatException | DateTimeException e) {
            throw unauthorized(header, "has no time in seconds");
        }
        throw unauthorized(header, "its time is more than 5 minutes from Rouse's");
    }

    /** A sender that is changing its secret signs with both. */
    static void requireAmong(String header, String expected, Stream<String> presented) {
        if (presented.noneMatch(signature -> Secrets.same(signature, expected))) {
            throw unauthorized(header, "does not match the hook's secret");
        }
    }

    /** The HMAC-SHA256 of a prefix and the body, in hexadecimal. */
    String hmac(String secret, String prefix) {
        return HexFormat.of().formatHex(Secrets.hmac(secret.getBytes(UTF_8), prefix.getBytes(UTF_8), body));
    }

    private static Problem unauthorized(String header, String reason) {
        return new Problem(HttpStatus.UNAUTHORIZED, "unauthorized", reason).in(header);
    }
}
