package dev.rouse.delivery;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.rouse.agent.policy.PolicyOverrides;
import dev.rouse.json.Json;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How the sender wants a trigger delivered.
 *
 * @param topic what it was published to, if the sender named no recipients
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record DeliveryOptions(
        boolean wake,
        @Nullable Instant notBefore,
        @JsonProperty("wishes") PolicyOverrides overrides,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean reply,
        @Nullable String topic) {

    public static final DeliveryOptions USUAL = new DeliveryOptions(true, null, PolicyOverrides.NONE);
    public static final DeliveryOptions INBOX_ONLY = new DeliveryOptions(false, null, PolicyOverrides.NONE);

    /** With no reply and no topic. */
    public DeliveryOptions(boolean wake, @Nullable Instant notBefore, PolicyOverrides overrides) {
        this(wake, notBefore, overrides, false, null);
    }

    public @Nullable String stored() {
        return equals(USUAL) ? null : Json.write(this);
    }

    static DeliveryOptions ofStored(@Nullable String stored) {
        return stored == null ? USUAL : Json.read(stored, DeliveryOptions.class);
    }
}
