package dev.rouse.pull;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.rouse.transport.Attempt;
import dev.rouse.transport.Call;
import org.jspecify.annotations.Nullable;

/** A call in a batch, with what a single claim's reply has in its headers. */
@JsonInclude(JsonInclude.Include.NON_NULL)
record ClaimedCall(
        @JsonUnwrapped Call call,
        @Nullable String traceparent,
        @Nullable String tracestate) {

    static ClaimedCall of(Attempt attempt) {
        var headers = attempt.trace().headers();
        return new ClaimedCall(attempt.call(), headers.get("traceparent"), headers.get("tracestate"));
    }
}
