package dev.rouse.hook;

import dev.rouse.json.RawJson;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;

/** How one kind of sender signs its requests, names its events and tries out a new URL. */
interface Provider {

    /** Refuses with a 401. Whatever the headers alone can show is checked before the body is hashed. */
    void verify(HookRequest request, Instant now);

    /** What stays the same when the event is sent again. */
    @Nullable
    String eventId(HookRequest request, RawJson body);

    /** The reply to a verified request that only tries out the URL. */
    default Optional<ResponseEntity<?>> handshake(HookRequest request, RawJson body) {
        return Optional.empty();
    }

    /** Whether this is a check of the URL that the sender does not sign. It gets an empty 200. */
    default boolean isUnsignedProbe(HookRequest request) {
        return false;
    }

    default ResponseEntity<?> reply(HookOutcome outcome) {
        return ResponseEntity.status(
                        outcome.outcome() == HookOutcome.Kind.STARTED ? HttpStatus.ACCEPTED : HttpStatus.OK)
                .body(outcome);
    }
}
