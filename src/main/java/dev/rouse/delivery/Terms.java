package dev.rouse.delivery;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.rouse.agent.Wishes;
import dev.rouse.api.Json;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** How the sender wants a trigger delivered. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Terms(boolean wake, @Nullable Instant notBefore, Wishes wishes) {

    public static final Terms USUAL = new Terms(true, null, Wishes.NONE);
    public static final Terms INBOX_ONLY = new Terms(false, null, Wishes.NONE);

    @Nullable
    String stored() {
        return equals(USUAL) ? null : Json.write(this);
    }

    static Terms ofStored(@Nullable String stored) {
        return stored == null ? USUAL : Json.read(stored, Terms.class);
    }
}
