package dev.rouse.trigger;

import dev.rouse.access.Caller;
import dev.rouse.delivery.TraceContext;
import dev.rouse.json.Checks;
import org.jspecify.annotations.Nullable;

/**
 * Who sends a request, and the headers that came with it.
 *
 * @param byTool it is a call of an MCP tool
 */
public record SendContext(Caller caller, @Nullable String idempotencyKey, TraceContext trace, boolean byTool) {

    public SendContext {
        if (idempotencyKey != null
                && idempotencyKey.length() >= 2
                && idempotencyKey.startsWith("\"")
                && idempotencyKey.endsWith("\"")) {
            idempotencyKey =
                    idempotencyKey.substring(1, idempotencyKey.length() - 1).replaceAll("\\\\([\"\\\\])", "$1");
        }
        Checks.label("Idempotency-Key", idempotencyKey);
    }

    public SendContext(Caller caller, @Nullable String idempotencyKey, TraceContext trace) {
        this(caller, idempotencyKey, trace, false);
    }

    public static SendContext by(Caller caller) {
        return new SendContext(caller, null, TraceContext.NONE);
    }
}
