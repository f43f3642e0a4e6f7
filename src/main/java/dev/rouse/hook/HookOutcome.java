package dev.rouse.hook;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.rouse.source.SendError;
import dev.rouse.source.Sent;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What became of a verified request. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record HookOutcome(
        Kind outcome,
        @Nullable UUID triggerId,
        @Nullable UUID workflowId,
        @Nullable String errorCode,
        @Nullable String error) {

    public enum Kind {
        STARTED,
        REPEATED,
        IGNORED,
        HANDSHAKE,
        FAILED
    }

    static HookOutcome of(Kind kind) {
        return new HookOutcome(kind, null, null, null, null);
    }

    static HookOutcome of(Kind kind, Sent sent) {
        return new HookOutcome(kind, sent.triggerId(), sent.workflowId(), null, null);
    }

    static HookOutcome of(SendError error) {
        return new HookOutcome(Kind.FAILED, null, null, error.errorCode(), error.error());
    }
}
